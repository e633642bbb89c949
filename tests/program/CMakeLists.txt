# Tests of the build as a whole: its goldens, its object code, its manual and its installation.

# add_goldens(NAME SIMD SPEED): the goldens of scenes/ on one SIMD target. SPEED is THREADS:BLOCK.
function(add_goldens name simd speed)
    string(REPLACE : ";" speed ${speed})
    list(POP_FRONT speed threads block)
    set(test goldens.${name}.threads${threads}.block${block})
    add_test(NAME ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND mixdown golden check scenes --simd ${simd} --threads ${threads} --block ${block})
    set_tests_properties(${test} PROPERTIES ${ARGN})
endfunction()

# Each CPU takes another speed first. Its other speeds carry the label "sweep", so that a slow build can leave them out.
set(speeds 2:16384 1:1000 3:4099 8:61)
macro(add_goldens_at_each_speed name simd)
    set(label first)
    foreach(speed IN LISTS speeds)
        add_goldens(${name} ${simd} ${speed} LABELS ${label} ${ARGN})
        set(label sweep)
    endforeach()
    list(POP_FRONT speeds used)
    list(APPEND speeds ${used})
endmacro()

if(CMAKE_CROSSCOMPILING_EMULATOR)
    add_goldens_at_each_speed(neon neon ENVIRONMENT QEMU_CPU=cortex-a72)
    foreach(bits IN ITEMS 256 128 384 512 2048)
        math(EXPR bytes "${bits} / 8")
        add_goldens_at_each_speed(sve${bits} sve ENVIRONMENT QEMU_CPU=max,pauth=off,sve-default-vector-length=${bytes})
    endforeach()
else()
    set(simd_targets ${MIXDOWN_SIMD})
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
        list(FILTER simd_targets INCLUDE REGEX "neon|sve")
    else()
        list(FILTER simd_targets EXCLUDE REGEX "neon|sve")
    endif()
    foreach(simd IN LISTS simd_targets)
        add_goldens_at_each_speed(${simd} ${simd} SKIP_REGULAR_EXPRESSION "this CPU has no")
    endforeach()
endif()
add_goldens_at_each_speed(scalar scalar)

add_test(NAME encoded_bytes WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/encoded_bytes.sh ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:mixdown>)

if(MIXDOWN_SANITIZE)
    return()
endif()

# Every layer that works out a sample, or a value that reaches one. The audio layer holds libvorbis.
set(exact_layers base kernels dsp effects mastering mixer audio_codecs audio_clips audio_analysis audio_prepare
    audio_library scene_format scene_time scene_import scene_score scene_compile)
list(TRANSFORM exact_layers REPLACE ".+" "$<TARGET_FILE:mixdown_\\0>")
add_library(unportable STATIC unportable.cpp)
foreach(kind IN ITEMS fused libm)
    set(check ${PROJECT_SOURCE_DIR}/tools/check-arithmetic ${kind} ${CMAKE_CXX_COMPILER} ${CMAKE_OBJDUMP})
    add_test(NAME arithmetic.${kind} COMMAND ${check} ${exact_layers})
    add_test(NAME arithmetic.${kind}.can_fail COMMAND ${check} $<TARGET_FILE:unportable>)
    set_tests_properties(arithmetic.${kind}.can_fail PROPERTIES PASS_REGULAR_EXPRESSION "These give other bits")
endforeach()

if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_executable(list_options ${PROJECT_SOURCE_DIR}/tools/options/list_options.cpp)
target_link_libraries(list_options PRIVATE mixdown_jobs)
target_compile_options(list_options PRIVATE -O0)
set(generate ${MIXDOWN_PYTHON} ${PROJECT_SOURCE_DIR}/tools/options/generate.py $<TARGET_FILE:list_options>)
add_custom_target(generate_options COMMAND ${generate} DEPENDS list_options)
add_test(NAME options COMMAND ${generate} --check)

add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:mixdown> ${PROJECT_BINARY_DIR}/mixdown.1)
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror")
