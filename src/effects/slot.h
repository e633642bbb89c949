// One processor in a Chain, and when it rests.
#pragma once

#include <vector>

#include "effects/effect.h"

namespace mixdown::effects {

/// The effect is skipped until its input or its key has a sample that is not 0, and rests again exactly its memory
/// after the last such sample. Both frames follow from the signal and the ramps, and not from the blocks.
class EffectSlot {
public:
    EffectSlot(std::unique_ptr<Effect> effect, const Traits& traits, const Placement& placement);

    /// Takes `part` of the chain's block, which starts at frame `first`.
    void process(const AudioBlock& block, Frame first, const Controls& controls, FrameRange part) noexcept;

    /// An effect with a key input never is: its detector must hear the key also while there is nothing to turn down.
    [[nodiscard]] bool at_rest() const noexcept { return until_rest_ == 0 && !traits_.key; }
    [[nodiscard]] bool looks_ahead() const noexcept { return effect_->looks_ahead(); }
    void clear() noexcept { until_rest_ = 0; }

    /// What it adds to the chain's tail. The first pair's processor answers for the other pairs'.
    [[nodiscard]] Frames tail(ParameterPeaks peaks) const noexcept;

private:
    void wake() noexcept;
    void stretch_memory(std::span<const dsp::Ramp> ramps, Frame now) noexcept;

    std::unique_ptr<Effect> effect_;
    Traits traits_;
    int pair_;
    std::vector<std::size_t> own_moving_;  ///< Places among the MovingParameters.
    std::vector<double> peaks_;            ///< Since it woke.
    Frames memory_ = 0;
    Frames until_rest_ = 0;
};

}  // namespace mixdown::effects
