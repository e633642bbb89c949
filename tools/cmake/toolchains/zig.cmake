# A toolchain file: zig's clang and C libraries, for the target in MIXDOWN_ZIG_TARGET. tools/package installs them.
include(${CMAKE_CURRENT_LIST_DIR}/../Cache.cmake)
set(toolchain ${mixdown_cache}/zig)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MIXDOWN_ZIG_TARGET MIXDOWN_ZIG_TOOLS)

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${MIXDOWN_ZIG_TARGET})
if(MIXDOWN_ZIG_TARGET MATCHES macos)
    set(CMAKE_SYSTEM_NAME Darwin)
    set(CMAKE_INSTALL_NAME_TOOL false) # Only a shared library would need it.
else()
    set(CMAKE_SYSTEM_NAME Linux)
endif()

# CMake wants each tool to be a program of its own. Left to itself, zig adds debug information and a sanitizer.
set(MIXDOWN_ZIG_TOOLS ${CMAKE_BINARY_DIR}/zig CACHE INTERNAL "")
function(mixdown_zig_tool variable tool options)
    file(CONFIGURE OUTPUT ${MIXDOWN_ZIG_TOOLS}/${tool} CONTENT [[
#!/bin/sh
exec '@toolchain@/bin/zig' @tool@ @options@ "$@"
]] @ONLY)
    file(CHMOD ${MIXDOWN_ZIG_TOOLS}/${tool} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(${variable} ${MIXDOWN_ZIG_TOOLS}/${tool} CACHE FILEPATH "")
endfunction()
mixdown_zig_tool(CMAKE_C_COMPILER cc "-target ${MIXDOWN_ZIG_TARGET} -O2 -g0")
mixdown_zig_tool(CMAKE_CXX_COMPILER c++ "-target ${MIXDOWN_ZIG_TARGET} -O2 -g0")
mixdown_zig_tool(CMAKE_AR ar "")
mixdown_zig_tool(CMAKE_RANLIB ranlib "")

set(CMAKE_FIND_ROOT_PATH ${MIXDOWN_ZIG_TOOLS})
include(${CMAKE_CURRENT_LIST_DIR}/find-nothing.cmake)
set(MIXDOWN_HIGHWAY_HEADERS ${toolchain}/include/hwy)
set(MIXDOWN_RUNTIME_NOTICES ${toolchain}/lib/zig/libcxx/LICENSE.TXT=libc++)
if(MIXDOWN_ZIG_TARGET MATCHES musl)
    list(APPEND MIXDOWN_RUNTIME_NOTICES ${toolchain}/lib/zig/libc/musl/COPYRIGHT=musl)
endif()
