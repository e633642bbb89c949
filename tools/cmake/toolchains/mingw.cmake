# A toolchain file: Debian's MinGW-w64, which is patched to keep AVX's stack aligned. Other builds of g++ are not.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
include(${CMAKE_CURRENT_LIST_DIR}/find-nothing.cmake)
set(MIXDOWN_RUNTIME_NOTICES /usr/share/doc/mingw-w64-common/copyright=mingw-w64
    /usr/share/doc/gcc-mingw-w64-base/copyright=gcc)
