// Finding channels that would be lost: left out of a mix, dead, or cancelled in mono.
#pragma once

#include <optional>
#include <span>

#include "audio/codecs/sound.h"
#include "mixer/clip.h"

namespace mixdown::audio {

/// The first of `channels` to have a sample above dither's level. It decodes the sound up to there.
std::optional<int> first_sounding_channel(const Sound& sound, std::span<const int> channels);

/// How the two sides of a stereo clip stand to each other, over the whole clip.
enum class Sides : std::uint8_t {
    fine,
    left_dead,  ///< It lies 50 dB or more under the other.
    right_dead,
    cancelling,  ///< Their correlation is -0.7 or less.
};

/// It stops after some seconds that show both sides to be alive and in phase.
Sides compare_sides(const mixer::Clip& clip);

}  // namespace mixdown::audio
