#include "effects/dynamics.h"

#include <algorithm>

#include "dsp/decay.h"
#include "kernels/mix.h"
#include "kernels/samples.h"

namespace mixdown::effects {

void for_each_sounding_pair(const AudioBlock& block, FunctionRef<void(int pair)> visit) {
    for (int pair = 0; pair < block.pairs(); ++pair) {
        if (block.pairs() == 1 || !kernels::silent(block.pair(pair))) visit(pair);
    }
}

void PeakDetector::frame_peaks(const AudioBlock& block, float* peaks) noexcept {
    loudest(block, peaks, block.frames, [](StereoBlock pair, float* to) { kernels::frame_peaks(pair, to); });
}

void PeakDetector::cell_peaks(const AudioBlock& block, Frames into_cell, float* peaks) noexcept {
    const Frames cells = (into_cell + block.frames - 1) / kernels::kPeakCellFrames + 1;
    loudest(block, peaks, cells, [&](StereoBlock pair, float* to) { kernels::cell_peaks(pair, into_cell, to); });
}

void PeakDetector::loudest(const AudioBlock& block, float* peaks, Frames count,
                           FunctionRef<void(StereoBlock, float*)> measure) noexcept {
    bool any = false;
    for_each_sounding_pair(block, [&](int pair) {
        measure(block.pair(pair), any ? pair_peaks_.data() : peaks);
        if (any) kernels::frame_peaks({peaks, pair_peaks_.data(), count}, peaks);
        any = true;
    });
    if (!any) std::fill_n(peaks, count, 0.0F);
}

void PeakDetector::relate(float* peaks, const dsp::Ramp& threshold, FrameRange frames) noexcept {
    if (!moves(threshold)) {
        kernels::scale(std::span(peaks, frames.size()), static_cast<float>(Decibels{-threshold.to}.gain()));
        return;
    }
    const float* gains = thresholds_.gains(threshold, frames);
    for (Frame i = 0; i < frames.size(); ++i) peaks[i] /= gains[i];
}

Ballistics::Ballistics(Seconds attack, Seconds release, SampleRate rate, Frames step)
    : attack_(dsp::decay_per_step(attack, rate, step)),
      release_(dsp::decay_per_step(release, rate, step)),
      lead_(step > 1 ? attack_ : 1) {}

Frames Ballistics::memory(Seconds attack, Seconds release, SampleRate rate) {
    const double constants = math::log(kTailFall.gain());
    return rate.frames({constants * (attack.value + release.value)});
}

void Ballistics::smooth(float* reductions, Frames count) noexcept {
    constexpr double kLeast = 0x1p-40;  // No reduction falls to 0, so none is ever denormal.
    double held = held_;
    double smooth = smooth_;
    for (Frame i = 0; i < count; ++i) {
        held = std::max(held * release_, reductions[i] + kLeast);
        smooth = smooth * attack_ + held * (1 - attack_);
        reductions[i] = static_cast<float>(held + (smooth - held) * lead_);
    }
    held_ = held;
    smooth_ = smooth;
}

void scale_channels(const AudioBlock& block, const float* gains) {
    for_each_sounding_pair(block, [&](int pair) { kernels::scale_frames(block.pair(pair), gains, block.pair(pair)); });
}

}  // namespace mixdown::effects
