// A feed-forward compressor. Its ballistics act on the reduction, so a steady tone's peaks lie exactly on the ratio.
#include "effects/compressor.h"

#include <algorithm>

#include "effects/cell_gains.h"
#include "effects/dynamics.h"

namespace mixdown::effects {
namespace {

using kernels::kPeakCellFrames;

/// With an attack of at least this many frames, it is enough to work out the gain once for each cell of frames.
constexpr Frames kSlowAttack = 4 * kPeakCellFrames;

/// From the peak of each step of frames to a gain.
class GainComputer {
public:
    GainComputer(const CompressorSettings& settings, const Placement& placement, Frames step)
        : threshold_(placement.control("threshold_db", settings.threshold.value)),
          curve_{0, in_octaves(settings.knee), static_cast<float>(1 - 1 / settings.ratio)},
          makeup_(static_cast<float>(settings.makeup.gain())),
          step_(step),
          ballistics_(settings.attack, settings.release, placement.rate, step) {}

    [[nodiscard]] float resting_gain() const noexcept { return makeup_; }

    /// For the `count` steps that end within `piece`.
    void peaks_to_gains(const Piece& piece, float* values, Frames count) noexcept {
        const dsp::Ramp threshold = threshold_.over(piece);
        if (moves(threshold)) {
            // The peaks are taken against the threshold on each step's last frame, and the curve bends at 0 dB.
            const Frame last = piece.first - piece.first % step_ + step_ - 1;
            for (Frame i = 0; i < count; ++i)
                values[i] *= static_cast<float>(Decibels{-threshold.at(last + i * step_)}.gain());
        }
        curve_.threshold = moves(threshold) ? 0 : in_octaves({threshold.to});
        kernels::peaks_to_reductions(curve_, values, count);
        ballistics_.smooth(values, count);
        kernels::reductions_to_gains(values, makeup_, count);
    }

    void clear() noexcept { ballistics_.clear(); }

private:
    Control threshold_;
    kernels::CompressionCurve curve_;
    float makeup_;
    Frames step_;
    Ballistics ballistics_;
};

class FrameCompressor final : public Effect {
public:
    FrameCompressor(const CompressorSettings& settings, const Placement& placement)
        : computer_(settings, placement, 1) {}

    void process(const Piece& piece) noexcept override {
        detector_.frame_peaks(piece.key, gains_.data());
        computer_.peaks_to_gains(piece, gains_.data(), piece.sound.frames);
        scale_channels(piece.sound, gains_.data());
    }

    void clear() noexcept override { computer_.clear(); }

private:
    PeakDetector detector_;
    GainComputer computer_;
    Buffer<float> gains_{kPieceFrames};
};

class CellCompressor final : public Effect {
public:
    CellCompressor(const CompressorSettings& settings, const Placement& placement)
        : computer_(settings, placement, kPeakCellFrames), gains_(kPieceFrames, computer_.resting_gain()) {}

    void process(const Piece& piece) noexcept override {
        const Frames into_cell = piece.first % kPeakCellFrames;
        const Frames end = into_cell + piece.sound.frames;
        float* values = gains_.next();
        detector_.cell_peaks(piece.key, into_cell, values);
        values[0] = std::max(values[0], open_peak_);
        open_peak_ = end % kPeakCellFrames > 0 ? values[end / kPeakCellFrames] : 0;
        computer_.peaks_to_gains(piece, values, end / kPeakCellFrames);
        gains_.apply(piece.sound, into_cell, piece.sound);
    }

    void clear() noexcept override {
        computer_.clear();
        gains_.reset(computer_.resting_gain());
        open_peak_ = 0;
    }

private:
    PeakDetector detector_;
    GainComputer computer_;
    CellGains gains_;
    float open_peak_ = 0;  ///< Of the cell that the last piece ended in.
};

}  // namespace

Descriptor describe(CompressorSettings& settings) {
    return {"compressor",
            {
                threshold_parameter(settings.threshold, "Where compression begins"),
                {"ratio", &settings.ratio, "Decibels in for each one out", {1, 1000}},
                {"attack", &settings.attack, "How fast the gain falls", {0, 10}},
                {"release", &settings.release, "How fast it recovers", {0, 10}},
                {"knee_db", &settings.knee, "The width of the bend at the threshold", {0, 48}},
                {"makeup_db", &settings.makeup, "The gain afterward", kBoostRange},
                key_parameter(settings.key),
            }};
}

Traits traits(const CompressorSettings& settings, SampleRate rate) {
    return {.memory = Ballistics::memory(settings.attack, settings.release, rate), .linked = true, .key = settings.key};
}

std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, const Placement& placement) {
    MIXDOWN_EXPECTS(settings.ratio >= 1 && settings.attack.value >= 0 && settings.release.value >= 0);
    if (placement.rate.frames(settings.attack) < kSlowAttack)
        return std::make_unique<FrameCompressor>(settings, placement);
    return std::make_unique<CellCompressor>(settings, placement);
}

}  // namespace mixdown::effects
