# Installs in `folder` the licence of each library that is compiled in. A notice is written FILE=NAME.
function(mixdown_install_notices folder)
    get_property(notices GLOBAL PROPERTY MIXDOWN_NOTICES)
    foreach(library IN ITEMS libcli11 libfast-float libfmt libhwy libutfcpp nlohmann-json3)
        list(APPEND notices /usr/share/doc/${library}-dev/copyright=${library})
    endforeach()
    foreach(notice IN LISTS notices ARGN)
        string(REGEX MATCH "(.*)=(.*)" whole "${notice}")
        # Another distribution keeps them elsewhere, but a package for others is made on Debian and must have them.
        if(MIXDOWN_PACKAGE OR EXISTS ${CMAKE_MATCH_1})
            install(FILES ${CMAKE_MATCH_1} DESTINATION ${folder} RENAME ${CMAKE_MATCH_2})
        endif()
    endforeach()
endfunction()
