// Gains and pitches that are written with a unit.
#pragma once

#include <optional>
#include <string_view>

#include "dsp/ramp.h"

namespace mixdown::scene {

struct Quantity {
    double value = 0;
    dsp::Shape curve = dsp::Shape::linear;  ///< The default for a move toward it.
};

/// Such as "-6db" or "50%", in lower case and with no spaces.
std::optional<Quantity> gain_in_words(std::string_view text);
/// Such as "+7st", likewise.
std::optional<Quantity> pitch_in_words(std::string_view text);

/// A gain as a scene writes one: "0.5", "-6dB" or "50%". Unset if it is none, or is out of range.
std::optional<double> read_gain(std::string_view text);

}  // namespace mixdown::scene
