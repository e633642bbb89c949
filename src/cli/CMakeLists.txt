mixdown_layer(cli USES mixdown_jobs)
target_link_libraries(mixdown_cli PRIVATE mixdown_cli11)
target_compile_definitions(mixdown_cli PRIVATE MIXDOWN_VERSION="${PROJECT_VERSION}")
# Each command includes CLI11, which takes far longer to compile than the command does.
set_target_properties(mixdown_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(mixdown program/main.cpp)
target_link_libraries(mixdown PRIVATE mixdown_cli)
set_target_properties(mixdown PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT MIXDOWN_SANITIZE AND NOT MIXDOWN_PACKAGE)
    # Loading libstdc++ costs every run half a millisecond. libgcc stays shared: exceptions from the device's module
    # need one unwinder.
    target_link_options(mixdown PRIVATE -static-libstdc++)
endif()
