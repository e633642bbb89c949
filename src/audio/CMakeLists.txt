include(Decoders)

mixdown_layer(audio/codecs USES mixdown_dsp mixdown_platform)
mixdown_layer(audio/output USES mixdown_audio_codecs)
mixdown_layer(audio/ffmpeg USES mixdown_audio_output)
mixdown_layer(audio/clips USES mixdown_audio_ffmpeg mixdown_mixer Threads::Threads)
add_library(mixdown_audio ALIAS mixdown_audio_clips)

mixdown_add_decoders(mixdown_audio_codecs)
target_link_libraries(mixdown_audio_codecs PUBLIC mixdown_codec_libraries)
target_compile_definitions(mixdown_audio_codecs PRIVATE MIXDOWN_MPG123_VERSION="${mpg123_version}")
target_link_libraries(mixdown_audio_ffmpeg PRIVATE nlohmann_json::nlohmann_json)
