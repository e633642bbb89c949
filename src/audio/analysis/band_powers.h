// A coarse spectrogram: what the search for speech looks at.
#pragma once

#include <array>
#include <vector>

#include "audio/clips/clip_pairs.h"

namespace mixdown::audio {

/// The analysis has one reading for each hop of 10 ms.
using Hop = std::int64_t;
inline constexpr Hop kHopsPerSecond = 100;

constexpr Frame frame_of_hop(Hop hop, SampleRate rate) {
    return floor_divide(hop * rate.hz + kHopsPerSecond / 2, kHopsPerSecond);
}

/// Six bands lie side by side, above the rumble. The last spans the two highest, in which a soft consonant is spread.
inline constexpr std::array<std::array<double, 2>, 7> kSpeechBandsHz{
    {{100, 250}, {250, 600}, {600, 1500}, {1500, 3200}, {3200, 5600}, {5600, 11'000}, {3200, 11'000}}};
inline constexpr std::size_t kSpeechBands = kSpeechBandsHz.size();

/// K-weighted mean squares, summed over the channels.
struct BandPowers : std::array<float, kSpeechBands> {
    [[nodiscard]] float total() const { return (*this)[0] + (*this)[1] + (*this)[2] + (*this)[3] + (*this)[6]; }
    /// Digital silence, or the dither of a recorder that has been muted: under -89 dBFS.
    [[nodiscard]] bool muted() const { return total() < kMute; }

    static constexpr float kMute = 1.26e-9F;
};

/// From Hann windows of 20 ms, each centred on its hop.
std::vector<BandPowers> measure_bands(const ClipPairs& sound, FrameRange hops);

/// The mean of one or more.
BandPowers mean_of(std::span<const BandPowers> hops);

/// The relative standard deviation of Gaussian noise's power in that band, over that time.
double chance_deviation(std::size_t band, Seconds time, SampleRate rate);

}  // namespace mixdown::audio
