// Finds the one constant gain that brings a mix to a loudness, with all of Mastering counted in.
// The procedure is fixed, so every platform and block length finds the same gain.
#pragma once

#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "mastering/loudness_meter.h"
#include "mastering/mastering.h"
#include "mastering/true_peak.h"

namespace mixdown::mastering {

class LoudnessSearch {
public:
    struct Result {
        Decibels gain;  ///< A multiple of 0.01 dB. It is 0 for a mix that has no loudness.
        /// The loudness with that gain, within 0.05 LU. Nothing for silence, or for a mix shorter than 400 ms.
        std::optional<double> lufs;
        bool reached = false;  ///< Within 0.1 LU of the target.
    };

    /// Plays the whole unmastered mix again, in blocks that the listener may overwrite.
    using Replay = FunctionRef<void(FunctionRef<void(const AudioBlock&)>)>;

    /// The gain in `settings` is ignored. With `steps`, only those of the meter's count toward the loudness.
    LoudnessSearch(double target_lufs, const MasteringSettings& settings, SampleRate rate,
                   std::vector<FrameRange> steps = {{0, kNever}});

    /// Takes the next block of the unmastered mix, and leaves it as it is.
    void add(const AudioBlock& block);

    /// Replays only if the peaks are high enough for Mastering to change the loudness.
    Result finish(Replay replay);

private:
    /// Starts a step at a level that, to judge by the mix so far, Mastering will leave well alone.
    void open_step();
    /// Whether the peaks show that, at this gain, Mastering takes next to nothing from the loudness.
    [[nodiscard]] bool passes_untouched(Decibels gain) const;
    [[nodiscard]] Result measure(Decibels gain, Replay replay) const;
    [[nodiscard]] Result judged(Decibels gain, std::optional<double> lufs) const;
    [[nodiscard]] Result push_from(Decibels plain, Replay replay) const;

    [[nodiscard]] std::optional<double> loudness_of(std::span<const double> powers, Decibels gain = {}) const {
        return integrated_loudness(powers_in(powers, steps_), gain);
    }

    double target_;
    std::vector<FrameRange> steps_;
    MasteringSettings settings_;
    SampleRate rate_;
    LoudnessMeter meter_;
    TruePeakDetector detector_;
    StereoBuffer folded_{TruePeakDetector::kPiece};
    Frame frame_ = 0;
    std::vector<float> step_peaks_;  ///< For each of the meter's steps, a level that its true peak does not exceed.
    double total_power_ = 0;         ///< Of the steps so far.
};

}  // namespace mixdown::mastering
