// A clip's fades and curves, as the fields of one voice.
#pragma once

#include "scene/import/edit.h"

namespace mixdown::scene::otio {

struct GainKey {
    Rational at;
    std::optional<double> db;  ///< Nothing is silence.
    bool linear = false;       ///< The way to it is straight in amplitude, and not in decibels.
};

struct VoiceLevels {
    Rational fade_in;
    Rational fade_out;
    dsp::Shape fade_shape = dsp::Shape::equal_power;
    std::vector<GainKey> gain;  ///< One alone is a steady gain.
};

/// A voice has one fade at each end, both of one shape. Any other fade is multiplied into the gain's keys.
VoiceLevels plan_levels(const ClipMix& mix, const Period& heard);

/// The points that give the same curve over `heard`. One alone is a steady value.
std::vector<CurvePoint> cropped_curve(const std::vector<CurvePoint>& curve, const Period& heard);

}  // namespace mixdown::scene::otio
