cmake_minimum_required(VERSION 3.22)
project(mixdown VERSION 1.0.0 DESCRIPTION "A bit-exact audio timeline renderer" LANGUAGES C CXX)

# The number of the library's interface, as in mixdown::v1. It changes only if a program built on it would break.
set(MIXDOWN_ABI 1)

option(MIXDOWN_TESTS "Build the tests" ON)
option(MIXDOWN_RTAUDIO "Build the module that plays on sound devices; without it only the null device exists" ON)
option(MIXDOWN_WERROR "Treat compiler warnings as errors" OFF)
set(MIXDOWN_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
set(MIXDOWN_SIMD avx512 avx2 sse4 ssse3 sve neon CACHE STRING "SIMD targets to compile besides scalar, where they apply")
set(MIXDOWN_UNOPTIMISED "" CACHE STRING "Layers to compile at -O0, where the build's time matters more than the run's")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(GNUInstallDirs)
include(Flags)
include(Layers)

find_package(Threads REQUIRED)
include(Libraries)

# From the bottom up: a layer can include only those that come before it.
set(MIXDOWN_LAYERS base platform kernels dsp effects mixer audio scene live render report golden facade api cli)
foreach(layer IN LISTS MIXDOWN_LAYERS)
    add_subdirectory(src/${layer})
endforeach()
include(Install)

if(MIXDOWN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
