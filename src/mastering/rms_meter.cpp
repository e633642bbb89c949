#include "mastering/rms_meter.h"

#include <algorithm>
#include <numeric>

#include "base/math.h"

namespace mixdown::mastering {
namespace {

std::optional<Decibels> level_of_power(double power) {
    return power > 0 ? std::optional(Decibels{10 * math::log10(power)}) : std::nullopt;
}

}  // namespace

void RmsMeter::add(const AudioBlock& block) noexcept {
    for (Frame done = 0; done < block.frames;) {
        const AudioBlock part = block.part(done, std::min(block.frames - done, start_of(steps_ + 1) - frame_));
        pairs_ = part.pairs();
        for (int pair = 0; pair < pairs_; ++pair) kernels::add_squares(part.pair(pair), squares_[pair]);
        done += part.frames;
        frame_ += part.frames;
        if (frame_ == start_of(steps_ + 1)) close_step();
    }
}

double RmsMeter::open_energy() const {
    double energy = 0;
    for (int pair = 0; pair < pairs_; ++pair)
        energy += std::accumulate(squares_[pair].begin(), squares_[pair].end(), 0.0);
    return energy / (2 * pairs_);
}

void RmsMeter::close_step() {
    energy_ += recent_[steps_++ % kWindowSteps] = open_energy();
    std::fill_n(squares_.begin(), pairs_, kernels::PartialSums{});
    if (steps_ < kWindowSteps) return;
    // A running sum would keep the rounding errors of a loud passage, which can be larger than a quiet one.
    const Frame first = start_of(steps_ - kWindowSteps);
    const double power = std::accumulate(recent_.begin(), recent_.end(), 0.0) / static_cast<double>(frame_ - first);
    if (least_power_ && power >= *least_power_) return;
    least_power_ = power;
    quietest_at_ = first;
}

std::optional<Decibels> RmsMeter::rms() const {
    return level_of_power((energy_ + open_energy()) / static_cast<double>(std::max<Frames>(frame_, 1)));
}

std::optional<Decibels> RmsMeter::noise_floor() const { return least_power_ ? level_of_power(*least_power_) : rms(); }

}  // namespace mixdown::mastering
