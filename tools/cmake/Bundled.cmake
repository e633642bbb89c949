# The pinned libraries, under the names that Libraries.cmake gives the system's. They serve every package, and a system
# whose own are missing or too old. Their own build files would spend minutes on probing a cross compiler, for answers
# that are the same on all our platforms.
include(Fixes)
include(Sources)

function(mixdown_note_licence file name)
    set_property(GLOBAL APPEND PROPERTY MIXDOWN_NOTICES ${file}=${name})
endfunction()

# A library that is all headers, as `target`.
function(mixdown_bundle_headers target package headers licence)
    mixdown_pinned_source(root ${package})
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${root}/${headers})
    mixdown_note_licence(${root}/${licence} ${package})
endfunction()
mixdown_bundle_headers(mixdown_cli11 cli11 include LICENSE)
mixdown_bundle_headers(mixdown_fast_float fast_float include LICENSE-MIT)
mixdown_bundle_headers(mixdown_fmt_headers fmt include LICENSE.rst)
mixdown_bundle_headers(mixdown_highway highway . LICENSE)
mixdown_bundle_headers(mixdown_json json include LICENSE.MIT)
mixdown_bundle_headers(mixdown_utfcpp utfcpp source LICENSE)
set(fmt_VERSION_MAJOR 9)
if(MIXDOWN_HIGHWAY_HEADERS)
    # A toolchain's own is as new as its compiler needs. A link keeps its other headers out.
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/highway)
    file(CREATE_LINK ${MIXDOWN_HIGHWAY_HEADERS} ${PROJECT_BINARY_DIR}/highway/hwy SYMBOLIC)
    target_include_directories(mixdown_highway SYSTEM BEFORE INTERFACE ${PROJECT_BINARY_DIR}/highway)
endif()

# Compiles the package `name` as mixdown_NAME. SOURCES are patterns, and SETTINGS go into its config.h as NAME=VALUE, or
# NAME for 1.
function(mixdown_bundle name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "EXCEPT;LICENCE" "SOURCES;INCLUDES;SETTINGS")
    mixdown_pinned_source(root ${name})
    mixdown_note_licence(${root}/${library_LICENCE} ${name})
    list(TRANSFORM library_SOURCES PREPEND ${root}/)
    list(TRANSFORM library_INCLUDES PREPEND ${root}/)
    file(GLOB sources ${library_SOURCES})
    if(library_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "/(${library_EXCEPT})\\.c$")
    endif()

    list(TRANSFORM library_SETTINGS REPLACE "^([^=]+)$" "\\1=1")
    list(TRANSFORM library_SETTINGS REPLACE "^([^=]+)=(.*)" "#undef \\1\n#define \\1 \\2\n")
    string(JOIN "" config "#define PACKAGE_VERSION \"${root_version}\"\n" ${library_SETTINGS})
    file(CONFIGURE OUTPUT ${root}/made/config.h CONTENT "${config}" @ONLY)

    add_library(mixdown_${name} STATIC ${sources})
    set_target_properties(mixdown_${name} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(mixdown_${name} PRIVATE ${root}/made ${library_INCLUDES})
    target_include_directories(mixdown_${name} SYSTEM PUBLIC ${root}/include)
    target_compile_definitions(mixdown_${name} PRIVATE HAVE_CONFIG_H)
    target_compile_options(mixdown_${name} PRIVATE -w ${MIXDOWN_STRICT_FLOAT} -O2 -fwrapv -ffunction-sections
        -fdata-sections)
endfunction()

function(mixdown_write_ogg_types)
    foreach(bits IN ITEMS 16 32 64)
        set(SIZE${bits} int${bits}_t)
        set(USIZE${bits} uint${bits}_t)
    endforeach()
    foreach(header IN ITEMS INTTYPES STDINT SYS_TYPES)
        set(INCLUDE_${header}_H 1)
    endforeach()
    mixdown_pinned_source(root libogg)
    configure_file(${root}/include/ogg/config_types.h.in ${root}/include/ogg/config_types.h @ONLY)
endfunction()
mixdown_write_ogg_types()
mixdown_bundle(libogg LICENCE COPYING SOURCES src/*.c)

set(flac_settings CPU_IS_BIG_ENDIAN=0 WORDS_BIGENDIAN=0 ENABLE_64_BIT_WORDS FLAC__HAS_OGG HAVE_BSWAP16 HAVE_BSWAP32
    HAVE_FSEEKO HAVE_INTTYPES_H HAVE_LROUND HAVE_STDINT_H _GNU_SOURCE _FILE_OFFSET_BITS=64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND flac_settings FLAC__CPU_X86_64 FLAC__HAS_X86INTRIN FLAC__USE_AVX HAVE_CPUID_H)
else()
    list(APPEND flac_settings FLAC__NO_ASM FLAC__HAS_X86INTRIN=0)
endif()
if(WIN32)
    set(flac_for_windows src/share/win_utf8_io/*.c)
endif()
mixdown_bundle(flac LICENCE COPYING.Xiph SOURCES src/libFLAC/*.c ${flac_for_windows}
    INCLUDES src/libFLAC/include SETTINGS ${flac_settings})
target_compile_definitions(mixdown_flac PUBLIC FLAC__NO_DLL)
target_link_libraries(mixdown_flac PRIVATE mixdown_libogg)

# Without its lossy codecs and FLAC, which we decode ourselves.
string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Windows on_windows)
math(EXPR on_posix "1 - ${on_windows}")
mixdown_pinned_source(sndfile libsndfile)
mixdown_fix_sndfile(${sndfile})
mixdown_bundle(libsndfile LICENCE COPYING SOURCES src/*.c src/ALAC/*.c src/G72x/*.c src/GSM610/*.c
    EXCEPT "test_[^/]*|[^/]*_test|new" INCLUDES src
    SETTINGS [[PACKAGE_NAME="libsndfile"]] COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN CPU_IS_BIG_ENDIAN=0 CPU_CLIPS_NEGATIVE=0
        CPU_CLIPS_POSITIVE=0 HAVE_DECL_S_IRGRP HAVE_FSYNC=${on_posix} HAVE_FTRUNCATE=${on_posix} HAVE_GETTIMEOFDAY
        HAVE_GMTIME HAVE_INTTYPES_H HAVE_LRINT HAVE_LRINTF HAVE_STDBOOL_H HAVE_STDINT_H HAVE_SYS_TIME_H HAVE_SYS_TYPES_H
        HAVE_UNISTD_H OS_IS_WIN32=${on_windows} USE_WINDOWS_API=${on_windows} SIZEOF_INT64_T=8 SIZEOF_OFF_T=8
        SIZEOF_LONG=__SIZEOF_LONG__ SIZEOF_WCHAR_T=__SIZEOF_WCHAR_T__ ENABLE_EXPERIMENTAL_CODE=0
        HAVE_EXTERNAL_XIPH_LIBS=0 HAVE_MPEG=0)

# For SHA-256: OpenSSL is a very large build for one hash. Its local-link.h is kept out, as macOS has no aliases.
mixdown_bundle(libmd LICENCE COPYING SOURCES src/sha2.c
    SETTINGS LIBMD_LOCAL_LINK_H SHA2_UNROLL_TRANSFORM LITTLE_ENDIAN=1234 BIG_ENDIAN=4321 BYTE_ORDER=1234)

add_library(mixdown_ogg ALIAS mixdown_libogg)
add_library(mixdown_codec_libraries INTERFACE)
target_link_libraries(mixdown_codec_libraries INTERFACE mixdown_libsndfile mixdown_flac mixdown_libogg)
add_library(mixdown_sha256 INTERFACE)
target_link_libraries(mixdown_sha256 INTERFACE mixdown_libmd)
target_compile_definitions(mixdown_sha256 INTERFACE MIXDOWN_BUNDLED)

if(WIN32)
    mixdown_pinned_source(rtaudio rtaudio)
    mixdown_bundle(rtaudio LICENCE LICENSE SOURCES RtAudio.cpp)
    target_compile_definitions(mixdown_rtaudio PRIVATE __WINDOWS_WASAPI__)
    target_include_directories(mixdown_rtaudio SYSTEM PUBLIC ${rtaudio})
    target_link_libraries(mixdown_rtaudio PRIVATE ksuser mfplat mfuuid ole32 winmm wmcodecdspuuid)
endif()
