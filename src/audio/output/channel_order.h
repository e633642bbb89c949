// Where each channel of a mix stands in a file. A mix has 1, 2, 6 or 8 of them, in a WAV file's order.
#pragma once

#include <array>
#include <cstdint>

namespace mixdown::audio {

/// The dwChannelMask of WAVE_FORMAT_EXTENSIBLE, for 5.1 or 7.1.
constexpr std::uint32_t surround_mask(int channels) { return channels == 6 ? 0x3F : 0x63F; }

/// The place of a mix's `channel` in a Vorbis stream (Vorbis I, section 4.3.9): C is second, and the LFE last.
constexpr int vorbis_place(int channel, int channels) {
    constexpr std::array k51{0, 2, 1, 5, 3, 4};
    constexpr std::array k71{0, 2, 1, 7, 5, 6, 3, 4};
    return channels == 6 ? k51[channel] : channels == 8 ? k71[channel] : channel;
}

}  // namespace mixdown::audio
