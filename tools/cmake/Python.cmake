# The Python package, laid out in python/ of the build folder: for the wheel, and for the tests of a native build.
set(python_package ${PROJECT_BINARY_DIR}/python/mixdown)
find_program(MIXDOWN_PYTHON python3 HINTS /usr/bin REQUIRED)

file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(mixdown-engine MODULE ${PROJECT_BINARY_DIR}/nothing.cpp)
target_link_libraries(mixdown-engine PRIVATE -Wl,--whole-archive mixdown_bindings_c -Wl,--no-whole-archive)
# The host may have a C++ library, a libsndfile and a libFLAC of its own.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: mixdown_job_*; local: *; };")
target_link_options(mixdown-engine PRIVATE -s -Wl,--version-script,${PROJECT_BINARY_DIR}/exports.map)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # A Python from conda brings an older one than the system's compiler needs.
    target_link_options(mixdown-engine PRIVATE -static-libstdc++)
endif()
set_target_properties(mixdown-engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${python_package})

file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/bindings/python/mixdown/*.py*
    ${PROJECT_SOURCE_DIR}/src/bindings/python/mixdown/py.typed)
set(scene_types ${PROJECT_SOURCE_DIR}/tools/packaging/scene_types.py)
add_custom_command(OUTPUT ${python_package}/scene.py
    COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${python_package}
    COMMAND $<TARGET_FILE:mixdown> schema | ${MIXDOWN_PYTHON} ${scene_types} python > ${python_package}/scene.py
    DEPENDS mixdown mixdown-engine ${modules} ${scene_types})
add_custom_target(python_package ALL DEPENDS ${python_package}/scene.py)
