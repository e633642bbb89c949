// A feed-forward compressor with a smooth, decoupled peak detector in the log domain (Giannoulis, Massberg and Reiss,
// 2012). The reduction that each frame needs, in decibels, goes through a peak hold that falls with the release, and
// then a low-pass that rises with the attack. So a steady tone's peaks lie exactly on the ratio, whatever the two
// times.
#include "effects/compressor.h"

#include <algorithm>

#include "dsp/decay.h"
#include "effects/cell_gains.h"

namespace mixdown::effects {
namespace {

using kernels::kPeakCellFrames;

/// With an attack of at least this many frames, it is enough to work out the gain once for each cell of frames.
constexpr Frames kSlowAttack = 4 * kPeakCellFrames;

float in_octaves(Decibels level) { return static_cast<float>(level.value / Decibels::from_gain(2).value); }

/// From the peak of each step of frames to a gain.
class GainComputer {
public:
    /// The peak of a step of several frames is known only when the step is over. To make up for that delay, the
    /// smoothing is then run one step ahead.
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
    double attack_;  ///< This and the next two are one-pole coefficients, for one step.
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

Descriptor describe(CompressorSettings& settings) {
    return {"compressor",
            {
                {"threshold_db", &settings.threshold, "Where compression begins", {-100, 0}, Mobility::movable},
                {"ratio", &settings.ratio, "Decibels in for each one out", {1, 1000}},
                {"attack", &settings.attack, "How fast the gain falls", {0, 10}},
                {"release", &settings.release, "How fast it recovers", {0, 10}},
                {"knee_db", &settings.knee, "The width of the bend at the threshold", {0, 48}},
                {"makeup_db", &settings.makeup, "The gain afterward", kBoostRange},
            }};
}

Traits traits(const CompressorSettings& settings, SampleRate rate) {
    const double constants = math::log(kTailFall.gain());
    return {.memory = rate.frames({constants * (settings.attack.value + settings.release.value)})};
}

std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, SampleRate rate) {
    MIXDOWN_EXPECTS(settings.ratio >= 1 && settings.attack.value >= 0 && settings.release.value >= 0);
    if (rate.frames(settings.attack) < kSlowAttack) return std::make_unique<FrameCompressor>(settings, rate);
    return std::make_unique<CellCompressor>(settings, rate);
}

}  // namespace mixdown::effects
