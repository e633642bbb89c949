// Opus and MP3 have two decoders each: the system's, which version 1 scenes are bound to, and the same library as we
// compile it, which gives the same samples everywhere. A build may lack either, and then uses the other for both.
#pragma once

#include <cstdint>

namespace mixdown::audio {

enum class DecoderBuild : std::uint8_t { system, own };

/// Whether asking for `build` gives our own.
bool is_portable(DecoderBuild build);

}  // namespace mixdown::audio
