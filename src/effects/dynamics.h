// What the compressor, the gate and the de-esser share: from the loudest channel's peaks to one gain for all channels.
#pragma once

#include "base/function_ref.h"
#include "effects/curves.h"
#include "kernels/dynamics.h"

namespace mixdown::effects {

inline float in_octaves(Decibels level) { return static_cast<float>(level.value / Decibels::from_gain(2).value); }

inline Parameter threshold_parameter(Decibels& threshold, std::string_view description) {
    return {"threshold_db", &threshold, description, {-100, 0}, Mobility::movable};
}

inline Parameter key_parameter(std::optional<std::size_t>& key) {
    return {"by", KeyInput{&key}, "The bus whose output it follows, in place of its own input"};
}

/// Calls `visit` with the index of each pair but the silent ones. Stereo is not worth the test.
void for_each_sounding_pair(const AudioBlock& block, FunctionRef<void(int pair)> visit);

class PeakDetector {
public:
    /// The largest size on any channel of `block`, for each frame.
    void frame_peaks(const AudioBlock& block, float* peaks) noexcept;

    /// The same for each cell that `block` touches.
    void cell_peaks(const AudioBlock& block, Frames into_cell, float* peaks) noexcept;

    /// Divides the peak of each of `frames` by a threshold, which is in decibels.
    void relate(float* peaks, const dsp::Ramp& threshold, FrameRange frames) noexcept;

private:
    void loudest(const AudioBlock& block, float* peaks, Frames count,
                 FunctionRef<void(StereoBlock, float*)> measure) noexcept;

    Buffer<float> pair_peaks_{kPieceFrames};
    PieceCurve thresholds_;
};

/// The smooth, decoupled peak detector in the log domain of Giannoulis, Massberg and Reiss (2012). The reduction that
/// each step needs goes through a peak hold that falls with the release, and then a low-pass that rises with the
/// attack. So a steady tone gets exactly its peaks' reduction, whatever the two times.
class Ballistics {
public:
    /// The peak of a step of several frames is known only when the step is over. To make up for that delay, the
    /// smoothing is then run one step ahead.
    Ballistics(Seconds attack, Seconds release, SampleRate rate, Frames step);

    /// The frames in which any reduction dies away.
    static Frames memory(Seconds attack, Seconds release, SampleRate rate);

    void smooth(float* reductions, Frames count) noexcept;
    void clear() noexcept { held_ = smooth_ = 0; }

private:
    double attack_;  ///< This and the next two are one-pole coefficients, for one step.
    double release_;
    double lead_;
    double held_ = 0;
    double smooth_ = 0;
};

/// Multiplies every channel by a gain for each frame.
void scale_channels(const AudioBlock& block, const float* gains);

}  // namespace mixdown::effects
