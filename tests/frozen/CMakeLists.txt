# A program that was written for a release still compiles and links with today's library.
file(GLOB programs CONFIGURE_DEPENDS */program.cpp)
foreach(source IN LISTS programs)
    string(REGEX REPLACE ".*/([0-9]+)/program.cpp" "frozen_\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE mixdown_api mixdown_flags)
    target_compile_options(${name} PRIVATE -O0)
endforeach()
