find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC mixdown_kernels Catch2::Catch2WithMain)

# A program for each layer, test_LAYER, from the sources in tests/LAYER.
foreach(layer IN LISTS MIXDOWN_LAYERS ITEMS api)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    if(NOT sources OR NOT TARGET mixdown_${layer})
        continue()
    endif()
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE mixdown_${layer} test_support)
    # Assertions expand to much code that runs once; optimising it costs more time than it saves.
    target_compile_options(test_${layer} PRIVATE -O0)
    add_test(NAME ${layer} COMMAND test_${layer})
    include(${layer}/extras.cmake OPTIONAL)
endforeach()
target_compile_options(test_support PRIVATE -O1)

# The tests in Python run the program as a user does. Debian's interpreter is the one that has Debian's packages.
if(NOT CMAKE_CROSSCOMPILING)
    find_program(MIXDOWN_PYTHON python3 HINTS /usr/bin REQUIRED)
    string(COMPARE NOTEQUAL "${MIXDOWN_SANITIZE}" "" sanitized)
    file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py frozen/test_*.py)
    # As one test, so that each browser starts once.
    list(APPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/browser)
    if(TARGET python_package)
        list(APPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/packages/test_python.py)
    endif()
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE ".*/(test_)?([^.]+)(\\.py)?$" "program.\\2" name ${script})
        add_test(NAME ${name} COMMAND ${MIXDOWN_PYTHON} -B -m pytest -q ${script} --basetemp=${name})
        set_property(TEST ${name} PROPERTY ENVIRONMENT "MIXDOWN='$<TARGET_FILE:mixdown>'" MIXDOWN_SANITIZED=${sanitized})
    endforeach()
    add_subdirectory(frozen)
endif()

# No test may find the sound servers or the cards of whoever runs it.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
    PULSE_SERVER=unix:${CMAKE_CURRENT_BINARY_DIR}/no-server JACK_DEFAULT_SERVER=mixdown-no-server ALSA_CONFIG_PATH=/dev/null)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
    "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt':print_suppressions=0")

add_subdirectory(program)
add_subdirectory(fuzz)
