// What a Chain asks of each effect.
//
// An effect is a struct of settings, with their defaults, and three functions of it:
//   describe()     its name and its parameters, bound to the settings
//   traits()       how long it rings, and whether it widens
//   make_effect()  its processor, or null where the settings leave the sound alone
// They stand in the effect's own header and source. EffectSettings, in settings.h, is the one list of all effects.
#pragma once

#include <cmath>
#include <memory>

#include "base/assert.h"
#include "base/buffer.h"
#include "effects/descriptor.h"

namespace mixdown::effects {

/// The most frames that an effect is given at once: few enough to stay in the nearest cache from effect to effect,
/// and a multiple of every grid that effects work on.
inline constexpr Frames kPieceFrames = 1024;

/// A tail ends when it has fallen this far.
inline constexpr Decibels kTailFall{90};

class Effect {
public:
    virtual ~Effect() = default;

    /// Works in place on the frames from `first`. They follow on from the last call's, unless clear() came between.
    virtual void process(StereoBlock piece, Frame first) noexcept = 0;

    /// Brings back the state of a new effect.
    virtual void clear() noexcept = 0;
};

struct Traits {
    Frames tail = 0;
    Frames memory = 0;  ///< How long its state matters in silence, where that is longer than the tail.
    bool widens = false;
};

/// How many times a sound can be multiplied by `gain`, below 1 in size, before it has fallen by kTailFall.
inline double passes_in_tail(double gain) {
    MIXDOWN_EXPECTS(std::abs(gain) < 1);
    return gain == 0 ? 0 : kTailFall.value / -Decibels::from_gain(std::abs(gain)).value;
}

}  // namespace mixdown::effects
