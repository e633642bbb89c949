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
    /// `length` is at least 1.
    Comb(Frames length, kernels::CombGains gains) : line_(length), gains_(gains) {}

    static Comb all_pass(Frames length, float gain) { return {length, {gain, -gain, 1 - gain * gain}}; }

    void process(float* samples, Frames frames) noexcept {
        MIXDOWN_EXPECTS(line_.size() > 0);
        for (Frame done = 0; done < frames;) {
            const Frames count = std::min(frames - done, line_.size() - place_);
            kernels::run_comb(gains_, line_.data() + place_, samples + done, count);
            place_ = place_ + count == line_.size() ? 0 : place_ + count;
            done += count;
        }
    }

    void clear() noexcept { std::fill_n(line_.data(), line_.size(), 0.0F); }

private:
    Buffer<float> line_;
    kernels::CombGains gains_;
    Frame place_ = 0;
};

}  // namespace mixdown::dsp
