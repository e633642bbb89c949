// What a Chain asks of each effect. Every effect has a file that defines its traits() and its make_effect().
#pragma once

#include <cmath>
#include <memory>

#include "base/buffer.h"
#include "effects/settings.h"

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
    return gain == 0 ? 0 : kTailFall.value / -Decibels::from_gain(std::abs(gain)).value;
}

Traits traits(const ChorusSettings& settings, SampleRate rate);
Traits traits(const CompressorSettings& settings, SampleRate rate);
Traits traits(const DistortionSettings& settings, SampleRate rate);
Traits traits(const EchoSettings& settings, SampleRate rate);
Traits traits(const EqSettings& settings, SampleRate rate);
Traits traits(const FlangerSettings& settings, SampleRate rate);
Traits traits(const ReverbSettings& settings, SampleRate rate);
Traits traits(const TremoloSettings& settings, SampleRate rate);

/// Null where the settings leave the sound alone.
std::unique_ptr<Effect> make_effect(const ChorusSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const DistortionSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const EchoSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const EqSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const FlangerSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const ReverbSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const TremoloSettings& settings, SampleRate rate);

}  // namespace mixdown::effects
