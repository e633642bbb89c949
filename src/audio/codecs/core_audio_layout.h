// Apple's AudioChannelLayout, which AIFF and CAF files carry.
#pragma once

#include <string_view>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// Enough for a layout that describes each of 32 channels.
inline constexpr std::size_t kLongestCoreAudioLayout = 12 + 32 * 20;

/// From the body of an AIFF `CHAN` or CAF `chan` chunk. None unless it places just `channels` channels.
Speakers core_audio_speakers(std::string_view layout, int channels);

/// Whether it is a CAF file that lacks some of the samples that it announces.
bool caf_is_truncated(const Bytes& bytes);

/// The start of one of a CAF file's chunks; empty if there is none, or if it is another kind of file.
std::string caf_chunk(const Bytes& bytes, std::string_view id);

}  // namespace mixdown::audio
