# A libFuzzer program, fuzz_NAME, for each NAME.cpp here. The preset "fuzz" instruments the whole build for them;
# "sanitizers" only runs each over its seeds.
option(MIXDOWN_FUZZ "Build the libFuzzer targets" OFF)
if(NOT MIXDOWN_FUZZ)
    return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "MIXDOWN_FUZZ needs clang")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    # A program that is named after a layer gets that layer; the rest get the scene's.
    target_link_libraries(fuzz_${name} PRIVATE $<IF:$<TARGET_EXISTS:mixdown_${name}>,mixdown_${name},mixdown_scene>)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    if(NOT seeds)
        message(FATAL_ERROR "fuzz_${name} has no seeds")
    endif()
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${seeds})
endforeach()
