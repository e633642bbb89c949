// What a Chain asks of each effect.
//
// An effect is a struct of settings, with their defaults, and three functions of it:
//   describe()     its name and its parameters, bound to the settings
//   traits()       how long it rings, and what it does with channels
//   make_effect()  its processor, or null where the settings leave the sound alone
// An effect that must hear a whole clip before it can start has kWholeClip in place of make_effect(), and is a stage
// of a prepared clip.
// They stand in the effect's own header and source. EffectSettings, in settings.h, is the one list of all effects.
#pragma once

#include <cmath>

#include "base/assert.h"
#include "effects/controls.h"
#include "effects/descriptor.h"

namespace mixdown::effects {

/// The most frames that an effect is given at once: few enough to stay in the nearest cache from effect to effect,
/// and a multiple of every grid that effects work on.
inline constexpr Frames kPieceFrames = 1024;

/// The most frames of the blocks that a convolution can look ahead through.
inline constexpr Frames kLongestLookahead = 16'384;

/// A tail ends when it has fallen this far.
inline constexpr Decibels kTailFall{90};

struct Traits {
    Frames tail = 0;
    Frames memory = 0;  ///< How long its state matters in silence, where that is longer than the tail.
    bool widens = false;
    bool linked = false;  ///< One processor takes every channel. Otherwise each pair has its own.
    std::optional<std::size_t> key;
    Frames stored = 0;  ///< About how many samples a processor holds in long delay lines and spectra.
};

/// Where a processor is to run.
struct Placement {
    SampleRate rate;
    int channels = 2;  ///< Of the whole chain.
    int pair = 0;      ///< The one that it takes, unless it is linked.
    std::size_t effect = 0;
    std::span<const MovingParameter> moving;
    Frames lookahead = 0;  ///< See Chain.

    [[nodiscard]] Control control(std::string_view name, double setting, std::size_t element = 0) const {
        for (std::size_t i = 0; i < moving.size(); ++i) {
            if (moving[i].effect == effect && moving[i].name == name && moving[i].element == element)
                return {setting, i};
        }
        return {setting, std::nullopt};
    }
};

class Effect {
public:
    virtual ~Effect() = default;

    /// Forgets all that has gone before. It is called before the first piece too, so a constructor need not touch long
    /// delay lines, and an effect that never sounds costs no memory.
    virtual void clear() noexcept = 0;

    /// Works in place. The frames follow on from the last call's, unless clear() came between.
    virtual void process(const Piece& piece) noexcept = 0;

    /// Whether it is to be given all the frames that there are, and not pieces of kPieceFrames.
    [[nodiscard]] virtual bool looks_ahead() const noexcept { return false; }

    /// The tail and the memory with its parameters at `peaks`, for an effect in which they depend on any that move.
    /// It reads no state, so any thread may call it.
    [[nodiscard]] virtual Traits ringing_at(ParameterPeaks /*peaks*/) const noexcept { return {}; }
};

template <typename Settings>
concept WholeClipEffect = Settings::kWholeClip;

/// How many times a sound can be multiplied by `gain`, below 1 in size, before it has fallen by kTailFall.
inline double passes_in_tail(double gain) {
    MIXDOWN_EXPECTS(std::abs(gain) < 1);
    return gain == 0 ? 0 : kTailFall.value / -Decibels::from_gain(std::abs(gain)).value;
}

}  // namespace mixdown::effects
