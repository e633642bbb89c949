# Installs in `folder` the licence of each library that is compiled in. A notice is written FILE=NAME.
function(mixdown_install_notices folder)
    get_property(notices GLOBAL PROPERTY MIXDOWN_NOTICES)
    foreach(notice IN LISTS notices ARGN)
        string(REGEX MATCH "(.*)=(.*)" whole "${notice}")
        install(FILES ${CMAKE_MATCH_1} DESTINATION ${folder} RENAME ${CMAKE_MATCH_2})
    endforeach()
endfunction()
