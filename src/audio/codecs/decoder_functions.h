// The functions of libopus and libmpg123 that we call, in either build.
#pragma once

#include <mpg123.h>
#include <opus_multistream.h>

#include "audio/codecs/decoder_builds.h"

namespace mixdown::audio {

struct OpusFunctions {
    decltype(&opus_multistream_decoder_create) create;
    decltype(&opus_multistream_decoder_ctl) control;
    decltype(&opus_multistream_decode_float) decode;
    decltype(&opus_multistream_decoder_destroy) destroy;
};

struct Mpg123Functions {
    decltype(&mpg123_new) create;
    decltype(&mpg123_delete) destroy;
    decltype(&mpg123_param) param;
    decltype(&mpg123_replace_reader_handle) replace_reader;
    decltype(&mpg123_open_handle) open;
    decltype(&mpg123_getformat) format;
    decltype(&mpg123_getstate) state;
    decltype(&mpg123_length) length;
    decltype(&mpg123_decode_frame) decode_frame;
    decltype(&mpg123_info) info;
    decltype(&mpg123_framepos) frame_position;
};

const char* opus_version();
const OpusFunctions& opus_functions(DecoderBuild build);
const Mpg123Functions& mpg123_functions(DecoderBuild build);

}  // namespace mixdown::audio
