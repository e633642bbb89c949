# libvorbis, libopus and libmpg123, compiled with our floating-point rules. Distributions build them with fast-math,
# fused multiply-adds or code for particular processors, so that their builds decode one file to different samples.
include(PinnedSources)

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
    target_compile_options(mixdown_${name} PRIVATE -w ${MIXDOWN_STRICT_FLOAT} -fwrapv -fno-sanitize=undefined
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
    set(celt bands celt celt_decoder celt_lpc cwrs entcode entdec entenc kiss_fft laplace mathops mdct modes pitch
        quant_bands rate vq)
    set(silk CNG LPC_analysis_filter LPC_fit LPC_inv_pred_gain NLSF2A NLSF_decode NLSF_stabilize NLSF_unpack PLC
        bwexpander bwexpander_32 code_signs dec_API decode_core decode_frame decode_indices decode_parameters
        decode_pitch decode_pulses decoder_set_fs gain_quant init_decoder lin2log log2lin pitch_est_tables resampler
        resampler_private_AR2 resampler_private_IIR_FIR resampler_private_down_FIR resampler_private_up2_HQ
        resampler_rom shell_coder sort stereo_MS_to_LR stereo_decode_pred sum_sqr_shift table_LSF_cos tables_LTP
        tables_NLSF_CB_NB_MB tables_NLSF_CB_WB tables_gain tables_other tables_pitch_lag tables_pulses_per_block)
    list(TRANSFORM celt PREPEND celt/)
    list(TRANSFORM silk PREPEND silk/)
    mixdown_add_decoder(${target} opus ${root}
        SOURCES ${celt} ${silk} src/opus src/opus_decoder src/opus_multistream src/opus_multistream_decoder
        INCLUDES include celt silk
        DEFINITIONS OPUS_BUILD OPUS_EXPORT= VAR_ARRAYS HAVE_LRINTF ENABLE_HARDENING PACKAGE_VERSION="1.3.1")
    target_include_directories(${target} SYSTEM PRIVATE ${root}/include)
endfunction()

function(mixdown_add_mpg123 target version)
    mixdown_pinned_source(root mpg123)
    set(API_VERSION 47)
    set(PACKAGE_VERSION ${version})
    set(BUILD_NO_LARGENAME 1)
    set(INCLUDE_STDLIB_H "#include <stdlib.h>")
    set(INCLUDE_SYS_TYPE_H "#include <sys/types.h>")
    configure_file(${root}/src/libmpg123/mpg123.h.in ${root}/public/mpg123.h @ONLY)
    configure_file(${root}/src/libmpg123/fmt123.h ${root}/public/fmt123.h COPYONLY)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mpg123_config.h.in ${root}/private/config.h COPYONLY)
    set(sources dct64 format frame id3 layer1 layer2 layer3 libmpg123 optimize parse readers stringbuf synth_real tabinit)
    list(TRANSFORM sources PREPEND src/libmpg123/)
    mixdown_add_decoder(${target} mpg123 ${root} SOURCES ${sources} src/compat/compat src/compat/compat_str
        INCLUDES private public src src/compat src/libmpg123)
    target_include_directories(${target} SYSTEM PRIVATE ${root}/public)
    if(WIN32)
        target_compile_definitions(mixdown_mpg123 PUBLIC _FILE_OFFSET_BITS=64)
        target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
    endif()
endfunction()

# Gives the static library `target` all three.
function(mixdown_add_decoders target)
    target_compile_definitions(${target} PRIVATE MPG123_ENUM_API MPG123_NO_LARGENAME
        MIXDOWN_OWN_DECODERS=$<NOT:$<BOOL:${MIXDOWN_SYSTEM_DECODERS}>>)
    if(MIXDOWN_SYSTEM_DECODERS)
        pkg_check_modules(decoders REQUIRED IMPORTED_TARGET GLOBAL vorbisfile vorbisenc vorbis opus libmpg123)
        set(mpg123_version ${decoders_libmpg123_VERSION})
        target_link_libraries(${target} PUBLIC PkgConfig::decoders)
    else()
        mixdown_add_vorbis(${target})
        mixdown_add_opus(${target})
        set(mpg123_version 1.31.2)
        mixdown_add_mpg123(${target} ${mpg123_version})
    endif()
    target_compile_definitions(${target} PRIVATE MIXDOWN_MPG123_VERSION="${mpg123_version}")
endfunction()
