// One band of the equaliser as a filter, and as one whose parameters move.
#pragma once

#include "dsp/cascade.h"
#include "effects/eq.h"

namespace mixdown::effects {

dsp::Svf band_filter(const EqBand& band, SampleRate rate);

/// Whether it leaves the sound alone, as a bell or a shelf of 0 dB does.
inline bool is_flat(const dsp::Svf& filter) {
    return filter.high == 1 && filter.band == filter.damping && filter.low == 1;
}

Frames band_tail(const EqBand& band, SampleRate rate);

/// While a parameter moves, the filter runs frame by frame, with its coefficients in straight lines through short
/// cells. A state-variable filter's state means the same under any coefficients, so that makes no click. While all
/// stand still, a Cascade runs it as it would a fixed band.
class MovingBand {
public:
    MovingBand(const EqBand& band, std::size_t element, const Placement& placement);

    /// Whether any parameter of that band can move.
    static bool is_wanted(std::size_t element, const Placement& placement);

    void process(const Piece& piece) noexcept;
    void clear() noexcept;
    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept;

private:
    void step_through(StereoBlock block, Frame first, FrameRange glide, const EqBand& from, const EqBand& to) noexcept;

    EqBand band_;
    SampleRate rate_;
    Control frequency_;
    Control gain_;
    Control q_;
    dsp::Cascade cascade_;
    std::optional<EqBand> held_;     ///< What the cascade is tuned to, while it is the one that runs the filter.
    dsp::Cascade::States states_{};  ///< While it is not.
    bool cleared_ = true;
};

}  // namespace mixdown::effects
