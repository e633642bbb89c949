# libmixdown: the public API, with every layer below it inside and hidden.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mixdown_api SHARED ${sources})
add_library(mixdown::mixdown ALIAS mixdown_api)
target_include_directories(mixdown_api PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(mixdown_api PUBLIC cxx_std_20)
target_link_libraries(mixdown_api PRIVATE mixdown_jobs)
target_link_options(mixdown_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(mixdown_api PROPERTIES
    OUTPUT_NAME mixdown EXPORT_NAME mixdown VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

if("api" IN_LIST MIXDOWN_UNOPTIMISED)
    target_compile_options(mixdown_api PRIVATE -O0)
endif()

# The benchmark of the callback is built only when it is asked for.
add_executable(bench_callback EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/bench/callback.cpp)
target_link_libraries(bench_callback PRIVATE mixdown_api mixdown_flags)
set_target_properties(bench_callback PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
