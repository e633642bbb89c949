# A toolchain file: Debian's cross compiler, arm64 libraries unpacked in the build folder, and qemu-user to run the result.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(MIXDOWN_ARM64_ROOT ${CMAKE_BINARY_DIR}/arm64 CACHE PATH "Where the arm64 libraries are, or will be, unpacked")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MIXDOWN_ARM64_ROOT)
if(NOT EXISTS ${MIXDOWN_ARM64_ROOT})
    message(STATUS "Fetching arm64 libraries")
    execute_process(COMMAND sh ${CMAKE_CURRENT_LIST_DIR}/../fetch-arm64.sh ${MIXDOWN_ARM64_ROOT}
        RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
        message(FATAL_ERROR "Cannot fetch the arm64 libraries:\n${log}")
    endif()
endif()

set(CMAKE_SYSROOT ${MIXDOWN_ARM64_ROOT})
include(${CMAKE_CURRENT_LIST_DIR}/find-nothing.cmake)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT})
