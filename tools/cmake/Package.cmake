# How a self-contained package is linked, and what `cmake --install` lays out for tools/package, pip or npm to archive.
include(Notices)

set(packaging ${PROJECT_SOURCE_DIR}/tools/packaging)
file(WRITE ${PROJECT_BINARY_DIR}/version ${PROJECT_VERSION})
set(home .)

if(MIXDOWN_PACKAGE STREQUAL npm)
    include(JavaScript)
elseif(MIXDOWN_PACKAGE STREQUAL wheel)
    include(Python)
    set(home mixdown)
    install(DIRECTORY ${python_package} DESTINATION . PATTERN __pycache__ EXCLUDE)
    install(TARGETS mixdown DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
    install(TARGETS mixdown DESTINATION .)
endif()

if(NOT EMSCRIPTEN)
    target_link_options(mixdown PRIVATE -s)
endif()
if(WIN32)
    # The stack is as large as on Linux, and no time stamp makes one build differ from the next.
    target_link_options(mixdown PRIVATE -static LINKER:--stack,0x800000,--no-insert-timestamp)
endif()

install(FILES README.md DESTINATION ${home})
install(DIRECTORY docs DESTINATION ${home})
install(FILES ${packaging}/licenses.md DESTINATION ${home}/licenses RENAME README.md)
mixdown_install_notices(${home}/licenses LICENSE=mixdown ${MIXDOWN_RUNTIME_NOTICES})

# The LGPL asks for the libraries' source, and for the means to link the program again.
foreach(package IN ITEMS lame libsndfile mpg123)
    mixdown_pinned_tarball(tarball ${package})
    install(FILES ${tarball} DESTINATION ${home}/licenses/source)
endforeach()
set(own_source ${PROJECT_BINARY_DIR}/mixdown-${PROJECT_VERSION}.zip)
add_custom_target(own_source ALL WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${own_source} --format=zip
        CMakeLists.txt CMakePresets.json LICENSE README.md docs include package.json pyproject.toml src tools)
install(FILES ${own_source} DESTINATION ${home}/licenses/source)
