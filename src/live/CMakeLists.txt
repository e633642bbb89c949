mixdown_layer(live USES mixdown_scene Threads::Threads)

if(MIXDOWN_PACKAGE AND WIN32)
    target_sources(mixdown_live PRIVATE backends/linked.cpp rtaudio/backend.cpp)
    target_link_libraries(mixdown_live PRIVATE mixdown_rtaudio)
    return()
elseif(MIXDOWN_PACKAGE)
    target_sources(mixdown_live PRIVATE backends/none.cpp)
    return()
endif()

# The module is looked for beside the program or the library, and in LIBDIR/mixdown once they are installed.
target_sources(mixdown_live PRIVATE backends/module.cpp)
file(RELATIVE_PATH modules_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/mixdown)
target_compile_definitions(mixdown_live PRIVATE
    MIXDOWN_BACKEND_MODULE="mixdown-rtaudio${CMAKE_SHARED_MODULE_SUFFIX}"
    MIXDOWN_MODULES_FROM_PROGRAM="${modules_from_program}")

if(MIXDOWN_RTAUDIO)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(rtaudio REQUIRED IMPORTED_TARGET rtaudio>=5.2)
    add_library(mixdown_rtaudio MODULE rtaudio/backend.cpp)
    target_include_directories(mixdown_rtaudio PRIVATE $<TARGET_PROPERTY:mixdown_live,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(mixdown_rtaudio PRIVATE mixdown_platform PkgConfig::rtaudio)
    set_target_properties(mixdown_rtaudio PROPERTIES
        PREFIX "" OUTPUT_NAME mixdown-rtaudio LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(mixdown_live mixdown_rtaudio)
endif()
