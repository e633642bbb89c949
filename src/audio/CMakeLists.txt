include(Decoders)

mixdown_layer(audio/bytes USES mixdown_platform mixdown_sha256)
mixdown_layer(audio/codecs USES mixdown_audio_bytes mixdown_dsp)
mixdown_layer(audio/output USES mixdown_audio_codecs)
mixdown_layer(audio/ffmpeg USES mixdown_audio_output)
mixdown_layer(audio/clips USES mixdown_audio_ffmpeg mixdown_mixer Threads::Threads)
mixdown_layer(audio/prepare USES mixdown_audio_clips mixdown_mastering)
mixdown_layer(audio/library USES mixdown_audio_prepare)
add_library(mixdown_audio ALIAS mixdown_audio_library)

mixdown_add_decoders(mixdown_audio_codecs)
target_link_libraries(mixdown_audio_codecs PUBLIC mixdown_codec_libraries)
target_link_libraries(mixdown_audio_ffmpeg PRIVATE nlohmann_json::nlohmann_json)
