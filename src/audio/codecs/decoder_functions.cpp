#include "audio/codecs/decoder_functions.h"

// Each list is in the order of its struct. tools/cmake/Decoders.cmake gives these functions of our builds a prefix.
// clang-format off
#define MIXDOWN_OPUS_FUNCTIONS(EACH) \
    EACH(opus_multistream_decoder_create) EACH(opus_multistream_decoder_ctl) EACH(opus_multistream_decode_float) \
    EACH(opus_multistream_decoder_destroy)
#define MIXDOWN_MPG123_FUNCTIONS(EACH) \
    EACH(mpg123_new) EACH(mpg123_delete) EACH(mpg123_param) EACH(mpg123_replace_reader_handle) \
    EACH(mpg123_open_handle) EACH(mpg123_getformat) EACH(mpg123_getstate) EACH(mpg123_length) \
    EACH(mpg123_decode_frame) EACH(mpg123_info) EACH(mpg123_framepos)
// clang-format on

#define MIXDOWN_DECLARE_OWN(name) extern "C" decltype(name) mixdown_##name;
MIXDOWN_OPUS_FUNCTIONS(MIXDOWN_DECLARE_OWN)
MIXDOWN_MPG123_FUNCTIONS(MIXDOWN_DECLARE_OWN)
MIXDOWN_DECLARE_OWN(opus_get_version_string)

// NOLINTBEGIN(bugprone-macro-parentheses)
#if MIXDOWN_OWN_DECODERS
#define MIXDOWN_OWN(name) mixdown_##name,
#else
#define MIXDOWN_OWN(name) name,
#endif
#ifdef MIXDOWN_BUNDLED
#define MIXDOWN_SYSTEMS MIXDOWN_OWN
#else
#define MIXDOWN_SYSTEMS(name) name,
#endif
// NOLINTEND(bugprone-macro-parentheses)

namespace mixdown::audio {

bool is_portable(DecoderBuild build) {
    constexpr bool kHasOwn = MIXDOWN_OWN_DECODERS;
    return kHasOwn && build == DecoderBuild::own;
}

const char* opus_version() {
#if MIXDOWN_OWN_DECODERS
    return mixdown_opus_get_version_string();
#else
    return opus_get_version_string();
#endif
}

const OpusFunctions& opus_functions(DecoderBuild build) {
    static constexpr OpusFunctions kOwn{MIXDOWN_OPUS_FUNCTIONS(MIXDOWN_OWN)};
    static constexpr OpusFunctions kSystems{MIXDOWN_OPUS_FUNCTIONS(MIXDOWN_SYSTEMS)};
    return build == DecoderBuild::own ? kOwn : kSystems;
}

const Mpg123Functions& mpg123_functions(DecoderBuild build) {
    static constexpr Mpg123Functions kOwn{MIXDOWN_MPG123_FUNCTIONS(MIXDOWN_OWN)};
    static constexpr Mpg123Functions kSystems{MIXDOWN_MPG123_FUNCTIONS(MIXDOWN_SYSTEMS)};
    return build == DecoderBuild::own ? kOwn : kSystems;
}

}  // namespace mixdown::audio
