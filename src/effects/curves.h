// A parameter's value on each frame of a piece, and the blend of dry and wet that follows one.
#pragma once

#include "effects/effect.h"
#include "kernels/blend.h"

namespace mixdown::effects {

class PieceCurve {
public:
    /// `ramp` is from Control::over(). The values last until the next call.
    const float* values(const dsp::Ramp& ramp, FrameRange frames) noexcept;

    /// The gains that a ramp of -100 to 100 dB stands for.
    const float* gains(const dsp::Ramp& decibels, FrameRange frames) noexcept;

private:
    Buffer<float> values_{kPieceFrames};
};

/// An effect's `mix`.
class WetShare {
public:
    WetShare(const Placement& placement, double mix, int channels = 2)
        : control_(placement.control("mix", mix)), dry_(control_.can_move() ? channels : 0, kPieceFrames) {}

    /// `run(mix)` works on `block`, which is some or all of the piece's channels, with a mix that stands still. While
    /// the mix moves, it is asked for the wet sound alone, and that is blended here.
    template <typename Run>
    void apply(const Piece& piece, const AudioBlock& block, const Run& run) noexcept {
        const dsp::Ramp mix = control_.over(piece);
        if (!moves(mix)) return run(mix.to);
        const AudioBlock dry = dry_.first(block.frames);
        dry.copy_from(block);
        run(1.0);
        const float* shares = curve_.values(mix, piece.frames());
        for (int channel = 0; channel < block.channels; ++channel)
            kernels::blend(dry.planes[channel], block.planes[channel], shares, block.frames);
    }

    /// For a wet sound that rings for `frames`. Its state is kept also while it is not heard, since the mix may open.
    [[nodiscard]] Traits ringing(Frames frames, ParameterPeaks peaks) const noexcept {
        return {.tail = control_.peak(peaks) > 0 ? frames : 0, .memory = frames};
    }

private:
    Control control_;
    AudioBuffer dry_;
    PieceCurve curve_;
};

}  // namespace mixdown::effects
