# libvorbis, compiled with our floating-point rules. Distributions build it with fast-math and fused multiply-adds,
# so that their builds decode one file to different samples.

option(MIXDOWN_SYSTEM_VORBIS "Use the system's libvorbis; Ogg Vorbis input is then not portable" OFF)
set(MIXDOWN_VORBIS_TARBALL "$ENV{MIXDOWN_VORBIS_TARBALL}" CACHE FILEPATH
    "A copy of libvorbis-1.3.7.tar.gz, for a build that must not download it")

set(vorbis_release libvorbis-1.3.7)
set(vorbis_sha256 0e982409a9c3fc82ee06e08205b1355e5c6aa4c36bca58146ef399621b0ce5ab)
set(vorbis_url https://downloads.xiph.org/releases/vorbis/${vorbis_release}.tar.gz)

# Sets `result` to the first of the files that is the pinned tarball, or to nothing.
function(mixdown_find_pinned_vorbis result)
    set(${result} "" PARENT_SCOPE)
    foreach(candidate IN LISTS ARGN)
        if(EXISTS "${candidate}")
            file(SHA256 "${candidate}" sha256)
            if(sha256 STREQUAL vorbis_sha256)
                set(${result} "${candidate}" PARENT_SCOPE)
                return()
            endif()
        endif()
    endforeach()
endfunction()

# Downloads into the empty folder `work`: through apt where there is one, else from upstream.
function(mixdown_download_vorbis result work)
    message(STATUS "Fetching ${vorbis_release}")
    execute_process(COMMAND sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch-vorbis.sh ${work}
        OUTPUT_VARIABLE apt_log ERROR_VARIABLE apt_log TIMEOUT 300)
    file(GLOB from_apt ${work}/libvorbis_*.orig.tar.gz)
    mixdown_find_pinned_vorbis(tarball ${from_apt})
    if(NOT tarball)
        file(DOWNLOAD ${vorbis_url} ${work}/upstream.tar.gz STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
        mixdown_find_pinned_vorbis(tarball ${work}/upstream.tar.gz)
    endif()
    if(NOT tarball)
        message(FATAL_ERROR "Cannot fetch ${vorbis_release}.tar.gz with SHA-256 ${vorbis_sha256}. "
            "Name a copy with -DMIXDOWN_VORBIS_TARBALL=FILE, or use -DMIXDOWN_SYSTEM_VORBIS=ON.\n"
            "apt: ${apt_log}\n${vorbis_url}: ${status}")
    endif()
    set(${result} ${tarball} PARENT_SCOPE)
endfunction()

# Unpacks the source into `folder`, from the tarball that the user names, the user's cache or the network.
function(mixdown_unpack_vorbis folder)
    set(cache "$ENV{XDG_CACHE_HOME}")
    if(NOT cache)
        set(cache "$ENV{HOME}/.cache")
    endif()
    set(cached ${cache}/mixdown/${vorbis_release}.tar.gz)
    set(work ${folder}.partial)
    file(REMOVE_RECURSE ${work})
    file(MAKE_DIRECTORY ${work})

    if(MIXDOWN_VORBIS_TARBALL)
        mixdown_find_pinned_vorbis(tarball ${MIXDOWN_VORBIS_TARBALL})
        if(NOT tarball)
            message(FATAL_ERROR "${MIXDOWN_VORBIS_TARBALL} is missing, or its SHA-256 is not ${vorbis_sha256}")
        endif()
    else()
        mixdown_find_pinned_vorbis(tarball ${cached})
        if(NOT tarball)
            mixdown_download_vorbis(tarball ${work})
            # A cache that cannot be written only costs the next build folder a download.
            execute_process(COMMAND ${CMAKE_COMMAND} -E copy_if_different ${tarball} ${cached} ERROR_QUIET)
        endif()
    endif()
    file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${work}
        PATTERNS ${vorbis_release}/lib ${vorbis_release}/include ${vorbis_release}/COPYING)
    file(RENAME ${work}/${vorbis_release} ${folder})
    file(REMOVE_RECURSE ${work})
endfunction()

# Gives the static library `target` libvorbis, vorbisfile and vorbisenc. `prelude` is read before each of their sources.
function(mixdown_add_vorbis target prelude)
    pkg_check_modules(ogg REQUIRED IMPORTED_TARGET GLOBAL ogg)
    target_link_libraries(${target} PUBLIC PkgConfig::ogg)
    target_compile_definitions(${target} PRIVATE MIXDOWN_SYSTEM_VORBIS=$<BOOL:${MIXDOWN_SYSTEM_VORBIS}>)
    if(MIXDOWN_SYSTEM_VORBIS)
        pkg_check_modules(vorbis REQUIRED IMPORTED_TARGET GLOBAL vorbisfile vorbisenc vorbis)
        target_link_libraries(${target} PUBLIC PkgConfig::vorbis)
        return()
    endif()

    set(root ${PROJECT_BINARY_DIR}/${vorbis_release})
    if(NOT EXISTS ${root})
        mixdown_unpack_vorbis(${root})
    endif()
    install(FILES ${root}/COPYING DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME libvorbis)
    set(sources analysis bitrate block codebook envelope floor0 floor1 info lookup lpc lsp mapping0 mdct psy registry
        res0 sharedbook smallft synthesis vorbisenc vorbisfile window)
    list(TRANSFORM sources REPLACE ".+" "${root}/lib/\\0.c")
    add_library(mixdown_vorbis OBJECT ${sources})
    # Hidden, so that neither a program nor a shared library offers these symbols to libsndfile.
    set_target_properties(mixdown_vorbis PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(mixdown_vorbis PRIVATE ${root}/include ${root}/lib)
    target_link_libraries(mixdown_vorbis PRIVATE PkgConfig::ogg)
    target_compile_definitions(mixdown_vorbis PRIVATE HAVE_ALLOCA_H)
    # It shifts negative numbers and into the sign bit, which the sanitizer would report.
    target_compile_options(mixdown_vorbis PRIVATE
        -w -O3 ${MIXDOWN_STRICT_FLOAT} -fwrapv -fno-sanitize=undefined "SHELL:-include \"${prelude}\"")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        # With no fused instruction to choose, the vectoriser is safe.
        target_compile_options(mixdown_vorbis PRIVATE -mno-avx -ftree-vectorize)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:mixdown_vorbis>)
    target_include_directories(${target} SYSTEM PUBLIC ${root}/include)
endfunction()
