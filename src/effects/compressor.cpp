// A feed-forward compressor. The reduction that each frame asks for, in decibels, goes through a peak meter that falls
// with the release and then a low-pass that rises with the attack. So a steady tone is held by its peaks, exactly on
// the ratio, whatever the two times are.
#include <algorithm>

#include "dsp/decay.h"
#include "effects/cell_gains.h"
#include "effects/effect.h"

namespace mixdown::effects {
namespace {

using kernels::kPeakCellFrames;

/// Against an attack of this many frames a cell is short, and the gain is worked out once for each.
constexpr Frames kSlowAttack = 4 * kPeakCellFrames;

float in_octaves(Decibels level) { return static_cast<float>(level.value / Decibels::from_gain(2).value); }

/// From the peak of each step of frames to a gain.
class GainComputer {
public:
    /// A step of more than one frame is known only once it is over, so its gain is the one due a step later.
    GainComputer(const CompressorSettings& settings, SampleRate rate, Frames step)
        : curve_{in_octaves(settings.threshold), in_octaves(settings.knee), static_cast<float>(1 - 1 / settings.ratio)},
          makeup_(static_cast<float>(settings.makeup.gain())),
          attack_(dsp::decay_per_step(settings.attack, rate, step)),
          release_(dsp::decay_per_step(settings.release, rate, step)),
          lead_(step > 1 ? attack_ : 1) {}

    [[nodiscard]] float resting_gain() const noexcept { return makeup_; }

    void peaks_to_gains(float* values, Frames count) noexcept {
        constexpr double kLeast = 0x1p-40;  // No reduction falls to 0, so none is ever denormal.
        kernels::peaks_to_reductions(curve_, values, count);
        double held = held_;
        double smooth = smooth_;
        for (Frame i = 0; i < count; ++i) {
            held = std::max(held * release_, values[i] + kLeast);
            smooth = smooth * attack_ + held * (1 - attack_);
            values[i] = static_cast<float>(held + (smooth - held) * lead_);
        }
        held_ = held;
        smooth_ = smooth;
        kernels::reductions_to_gains(values, makeup_, count);
    }

    void clear() noexcept { held_ = smooth_ = 0; }

private:
    kernels::CompressionCurve curve_;
    float makeup_;
    double attack_;  ///< This and the next two are the shares that a step leaves.
    double release_;
    double lead_;
    double held_ = 0;
    double smooth_ = 0;
};

class FrameCompressor final : public Effect {
public:
    FrameCompressor(const CompressorSettings& settings, SampleRate rate) : computer_(settings, rate, 1) {}

    void process(StereoBlock piece, Frame /*first*/) noexcept override {
        kernels::frame_peaks(piece, gains_.data());
        computer_.peaks_to_gains(gains_.data(), piece.frames);
        kernels::scale_frames(piece, gains_.data(), piece);
    }

    void clear() noexcept override { computer_.clear(); }

private:
    GainComputer computer_;
    Buffer<float> gains_{kPieceFrames};
};

class CellCompressor final : public Effect {
public:
    CellCompressor(const CompressorSettings& settings, SampleRate rate)
        : computer_(settings, rate, kPeakCellFrames), gains_(kPieceFrames, computer_.resting_gain()) {}

    void process(StereoBlock piece, Frame first) noexcept override {
        const Frames into_cell = first % kPeakCellFrames;
        const Frames end = into_cell + piece.frames;
        float* values = gains_.next();
        kernels::cell_peaks(piece, into_cell, values);
        values[0] = std::max(values[0], open_peak_);
        open_peak_ = end % kPeakCellFrames > 0 ? values[end / kPeakCellFrames] : 0;
        computer_.peaks_to_gains(values, end / kPeakCellFrames);
        gains_.apply(piece, into_cell, piece);
    }

    void clear() noexcept override {
        computer_.clear();
        gains_.reset(computer_.resting_gain());
        open_peak_ = 0;
    }

private:
    GainComputer computer_;
    CellGains gains_;
    float open_peak_ = 0;  ///< Of the cell that the last piece ended in.
};

}  // namespace

Traits traits(const CompressorSettings& settings, SampleRate rate) {
    const double constants = math::log(kTailFall.gain());
    return {.memory = rate.frames({constants * (settings.attack.value + settings.release.value)})};
}

std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, SampleRate rate) {
    if (rate.frames(settings.attack) < kSlowAttack) return std::make_unique<FrameCompressor>(settings, rate);
    return std::make_unique<CellCompressor>(settings, rate);
}

}  // namespace mixdown::effects
