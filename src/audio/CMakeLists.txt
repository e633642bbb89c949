include(Vorbis)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL sndfile flac opus libmpg123)
# We use SHA-256 alone, and loading the whole shared library would cost every run a millisecond.
find_library(MIXDOWN_LIBCRYPTO NAMES libcrypto.a crypto REQUIRED)

mixdown_layer(audio/codecs USES mixdown_dsp mixdown_platform)
mixdown_layer(audio/output USES mixdown_audio_codecs)
mixdown_layer(audio/ffmpeg USES mixdown_audio_output)
mixdown_layer(audio/clips USES mixdown_audio_ffmpeg mixdown_mixer Threads::Threads)
add_library(mixdown_audio ALIAS mixdown_audio_clips)

mixdown_add_vorbis(mixdown_audio_codecs ${CMAKE_CURRENT_SOURCE_DIR}/codecs/vorbis_prelude.h)
target_link_libraries(mixdown_audio_codecs PUBLIC PkgConfig::codecs PRIVATE ${MIXDOWN_LIBCRYPTO})
target_compile_definitions(mixdown_audio_codecs PRIVATE MIXDOWN_MPG123_VERSION="${codecs_libmpg123_VERSION}")
target_link_libraries(mixdown_audio_ffmpeg PRIVATE nlohmann_json::nlohmann_json)
