// A feedback comb filter on one channel. Its gains make it an echo, a Schroeder all-pass or a plain delay.
#pragma once

#include <algorithm>

#include "base/assert.h"
#include "base/buffer.h"
#include "kernels/delays.h"

namespace mixdown::dsp {

/// `mix` is the wet share of the output.
inline kernels::CombGains comb_gains(double feedback, double mix) {
    return {static_cast<float>(feedback), static_cast<float>(1 - mix), static_cast<float>(mix)};
}

class Comb {
public:
    /// `length` is at least 1. The line is zeroed only just ahead of its use, so a long one costs what it is used for.
    Comb(Frames length, kernels::CombGains gains) : line_(length, Buffer<float>::Unfilled{}), gains_(gains) {}

    static Comb all_pass(Frames length, float gain) { return {length, {gain, -gain, 1 - gain * gain}}; }

    void process(float* samples, Frames frames) noexcept { process(samples, frames, gains_, nullptr); }

    /// With other gains than its own, and with a feedback for each frame unless `feedbacks` is null.
    void process(float* samples, Frames frames, kernels::CombGains gains, const float* feedbacks) noexcept {
        MIXDOWN_EXPECTS(line_.size() > 0);
        for (Frame done = 0; done < frames;) {
            const Frames count = std::min(frames - done, line_.size() - place_);
            zero_up_to(std::min(place_ + count + kOverrun, line_.size()));
            kernels::run_comb(gains, line_.data() + place_, samples + done, count,
                              feedbacks != nullptr ? feedbacks + done : nullptr);
            place_ = place_ + count == line_.size() ? 0 : place_ + count;
            done += count;
        }
    }

    void clear() noexcept { place_ = zeroed_ = 0; }

private:
    void zero_up_to(Frame end) noexcept {
        if (end <= zeroed_) return;
        std::fill(line_.data() + zeroed_, line_.data() + end, 0.0F);
        zeroed_ = end;
    }

    Buffer<float> line_;
    kernels::CombGains gains_;
    Frame place_ = 0;
    Frame zeroed_ = 0;  ///< The line holds nothing from here on.
};

}  // namespace mixdown::dsp
