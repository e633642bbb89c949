if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_test(NAME api.exports COMMAND ${CMAKE_CURRENT_LIST_DIR}/exports.sh ${CMAKE_NM} $<TARGET_FILE:mixdown_api>)

# The example is a project of its own. It finds the library in the build tree as it would an installed one.
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
export(TARGETS mixdown_api NAMESPACE mixdown:: FILE ${package}/mixdown-config.cmake)
set(example_flags "-Wall -Wextra -Wpedantic -Werror")
if(MIXDOWN_SANITIZE)
    string(APPEND example_flags " -fsanitize=${MIXDOWN_SANITIZE}")
endif()
add_test(NAME api.example COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${PROJECT_SOURCE_DIR}/tools/example ${CMAKE_CURRENT_BINARY_DIR}/example
    --build-generator ${CMAKE_GENERATOR}
    --build-options -Dmixdown_DIR=${package} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${example_flags}
    --test-command example null)
