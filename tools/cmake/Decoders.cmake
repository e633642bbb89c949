# libvorbis, libopus, libmpg123 and LAME, compiled with our floating-point rules. Distributions build them with fast-math,
# fused multiply-adds or code for particular processors, so that their builds decode one file to different samples.
include(Fixes)
include(Sources)

option(MIXDOWN_SYSTEM_DECODERS "Use only the system's Vorbis, Opus and MP3 decoders, which are not portable" OFF)

# Compiles the SOURCES, which are names without ".c" under `root`, into the static library `target`.
# Their symbols are hidden, so they do not clash with the system's copies that libsndfile loads.
function(mixdown_add_decoder target name root)
    cmake_parse_arguments(PARSE_ARGV 3 decoder "" "" "SOURCES;INCLUDES;DEFINITIONS")
    list(TRANSFORM decoder_SOURCES REPLACE ".+" "${root}/\\0.c")
    list(TRANSFORM decoder_INCLUDES PREPEND ${root}/)
    add_library(mixdown_${name} OBJECT ${decoder_SOURCES})
    set_target_properties(mixdown_${name} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(mixdown_${name} PRIVATE ${decoder_INCLUDES})
    target_compile_definitions(mixdown_${name} PRIVATE ${decoder_DEFINITIONS})
    # They shift negative numbers and into the sign bit, which the sanitizer would report.
    target_compile_options(mixdown_${name} PRIVATE -w ${MIXDOWN_STRICT_FLOAT} -fwrapv -fsigned-char -fno-sanitize=undefined
        -ffunction-sections -fdata-sections "SHELL:-include \"${PROJECT_SOURCE_DIR}/src/audio/codecs/decoder_prelude.h\"")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MIXDOWN_SANITIZE)
        # With no fused instruction to choose, the vectoriser is safe.
        target_compile_options(mixdown_${name} PRIVATE -O3 -mno-avx -ftree-vectorize)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:mixdown_${name}>)
    set_property(GLOBAL APPEND PROPERTY MIXDOWN_NOTICES ${root}/COPYING=lib${name})
endfunction()

function(mixdown_add_vorbis target)
    mixdown_pinned_source(root libvorbis)
    mixdown_fix_vorbis(${root})
    set(sources analysis bitrate block codebook envelope floor0 floor1 info lookup lpc lsp mapping0 mdct psy registry
        res0 sharedbook smallft synthesis vorbisenc vorbisfile window)
    list(TRANSFORM sources PREPEND lib/)
    mixdown_add_decoder(${target} vorbis ${root} SOURCES ${sources} INCLUDES include lib
        DEFINITIONS $<$<NOT:$<PLATFORM_ID:Windows>>:HAVE_ALLOCA_H>)
    target_link_libraries(mixdown_vorbis PRIVATE mixdown_ogg)
    target_include_directories(${target} SYSTEM PUBLIC ${root}/include)
endfunction()

function(mixdown_add_opus target)
    mixdown_pinned_source(root opus)
    file(GLOB sources RELATIVE ${root} ${root}/celt/*.c ${root}/silk/*.c ${root}/silk/float/*.c ${root}/src/*.c)
    list(FILTER sources EXCLUDE REGEX "demo|compare|projection|mapping_matrix|debug")
    list(TRANSFORM sources REPLACE "\\.c$" "")
    mixdown_add_decoder(${target} opus ${root} SOURCES ${sources} INCLUDES include celt silk silk/float
        DEFINITIONS OPUS_BUILD OPUS_EXPORT= VAR_ARRAYS HAVE_LRINTF ENABLE_HARDENING PACKAGE_VERSION="${root_version}")
    target_include_directories(${target} SYSTEM PUBLIC ${root}/include)
endfunction()

function(mixdown_add_mpg123 target)
    mixdown_pinned_source(root mpg123)
    mixdown_fix_mpg123(${root})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mpg123_config.h.in ${root}/private/config.h COPYONLY)
    set(sources dct64 format frame id3 layer1 layer2 layer3 lfs_wrap libmpg123 optimize parse readers stringbuf synth_real
        tabinit)
    list(TRANSFORM sources PREPEND src/libmpg123/)
    mixdown_add_decoder(${target} mpg123 ${root} SOURCES ${sources} src/compat/compat src/compat/compat_str
        INCLUDES private src/include src src/compat src/libmpg123)
    target_include_directories(${target} SYSTEM PRIVATE ${root}/src/include)
    target_compile_definitions(${target} PRIVATE MIXDOWN_MPG123_VERSION="${root_version}")
    if(WIN32)
        target_compile_definitions(mixdown_mpg123 PUBLIC _FILE_OFFSET_BITS=64)
        target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
    endif()
endfunction()

function(mixdown_add_lame target)
    mixdown_pinned_source(root lame)
    mixdown_fix_lame(${root})
    set(sources VbrTag bitstream encoder fft gain_analysis id3tag lame newmdct presets psymodel quantize quantize_pvt
        reservoir set_get tables takehiro util vbrquantize version)
    list(TRANSFORM sources PREPEND libmp3lame/)
    mixdown_add_decoder(${target} mp3lame ${root} SOURCES ${sources} INCLUDES include libmp3lame
        DEFINITIONS STDC_HEADERS HAVE_STDINT_H HAVE_LIMITS_H HAVE_ERRNO_H USE_FAST_LOG TAKEHIRO_IEEE754_HACK
            ieee754_float32_t=float NDEBUG)
    target_compile_options(mixdown_mp3lame PRIVATE -fno-strict-aliasing)
    target_include_directories(${target} SYSTEM PUBLIC ${root}/include)
endfunction()

# Gives the static library `target` all four.
function(mixdown_add_decoders target)
    target_compile_definitions(${target} PRIVATE MPG123_ENUM_API MPG123_NO_LARGENAME
        MIXDOWN_OWN_DECODERS=$<NOT:$<BOOL:${MIXDOWN_SYSTEM_DECODERS}>>)
    if(MIXDOWN_SYSTEM_DECODERS)
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(decoders REQUIRED IMPORTED_TARGET GLOBAL vorbisfile vorbisenc vorbis opus libmpg123)
        target_compile_definitions(${target} PRIVATE MIXDOWN_MPG123_VERSION="${decoders_libmpg123_VERSION}")
        find_path(lame_headers lame.h PATH_SUFFIXES lame REQUIRED)
        target_include_directories(${target} SYSTEM PUBLIC ${lame_headers})
        target_link_libraries(${target} PUBLIC PkgConfig::decoders mp3lame)
    else()
        mixdown_add_vorbis(${target})
        mixdown_add_opus(${target})
        mixdown_add_lame(${target})
        mixdown_add_mpg123(${target})
    endif()
endfunction()
