# A toolchain file: Emscripten, with SIMD, threads and WebAssembly's own exceptions. tools/package installs it.
include(${CMAKE_CURRENT_LIST_DIR}/../Cache.cmake)
set(toolchain ${mixdown_cache}/emscripten)
file(GLOB emscripten ${toolchain}/lib/emscripten-*)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_SYSTEM_PROCESSOR wasm32)

set(CMAKE_C_FLAGS_INIT "-msimd128 -pthread")
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -pthread -fwasm-exceptions")
set(MIXDOWN_HIGHWAY_HEADERS ${toolchain}/include/hwy)
set(MIXDOWN_RUNTIME_NOTICES ${emscripten}/LICENSE=emscripten ${emscripten}/system/lib/libcxx/LICENSE.TXT=libc++
    ${emscripten}/system/lib/libc/musl/COPYRIGHT=musl)
