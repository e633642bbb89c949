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

void RmsMeter::add(const AudioBlock& block) {
    for (Frame done = 0; done < block.frames;) {
        const AudioBlock part = block.part(done, std::min(block.frames - done, start_of(steps_ + 1) - frame_));
        pairs_ = part.pairs();
        silences_.add(part);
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
    note_held_level();
    if (steps_ < kWindowSteps || silences_.last_end() > start_of(steps_ - kWindowSteps)) return;
    // A running sum would keep the rounding errors of a loud passage, which can be larger than a quiet one.
    const Frame first = start_of(steps_ - kWindowSteps);
    const double power = std::accumulate(recent_.begin(), recent_.end(), 0.0) / static_cast<double>(frame_ - first);
    if (least_power_ && power >= *least_power_) return;
    least_power_ = power;
    quietest_at_ = first;
}

void RmsMeter::note_held_level() {
    constexpr std::int64_t kHeldSteps = 3;
    if (steps_ < kHeldSteps) return;
    Held held{{start_of(steps_ - kHeldSteps), frame_}, recent_[(steps_ - 1) % kWindowSteps]};
    for (std::int64_t step = steps_ - kHeldSteps; step < steps_; ++step)
        held.power = std::min(held.power, recent_[step % kWindowSteps]);
    held.power /= static_cast<double>(start_of(1));
    if (held.power <= 0) return;
    if (above_all_before_.empty() || held.power > above_all_before_.back().power) above_all_before_.push_back(held);
    while (!above_all_after_.empty() && above_all_after_.back().power <= held.power) above_all_after_.pop_back();
    above_all_after_.push_back(held);
}

std::optional<FrameRange> RmsMeter::sounding() const {
    if (above_all_before_.empty()) return std::nullopt;
    // 10 dB over the floor. Where that is not 20 dB under the loudest sound, the floor is no noise but the sound
    // itself.
    const double loudest = above_all_before_.back().power;
    const double least = std::min(10 * least_power_.value_or(loudest / 1e5), loudest / 100);
    const auto stands_out = [least](const Held& held) { return held.power >= least; };
    const Frame end = std::find_if(above_all_after_.rbegin(), above_all_after_.rend(), stands_out)->frames.end;
    return FrameRange{std::ranges::find_if(above_all_before_, stands_out)->frames.begin,
                      end == start_of(steps_) ? frame_ : end};
}

std::optional<Decibels> RmsMeter::rms() const {
    return level_of_power((energy_ + open_energy()) / static_cast<double>(std::max<Frames>(frame_, 1)));
}

std::optional<Decibels> RmsMeter::noise_floor() const {
    if (least_power_) return level_of_power(*least_power_);
    return silences_.last_end() == 0 ? rms() : std::nullopt;
}

}  // namespace mixdown::mastering
