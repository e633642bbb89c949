#include "audio/prepare/attack_map.h"

#include <numeric>
#include <utility>

#include "kernels/correlation.h"

namespace mixdown::audio {
namespace {

// An attack is a burst of cells with several times the energy of any burst in the recent past. That past is longer than
// the period of the lowest note, whose pulses are therefore no attacks.
constexpr Seconds kAttackCell{0.001};
constexpr std::int64_t kBurstCells = 4;
constexpr std::int64_t kPastCells = 40;

constexpr std::int64_t kCellsBetweenAttacks = 50;

/// A hold takes at most one part in this many of the time to the next knot. So the tempo between two holds stays within
/// a factor of two of the scale's.
constexpr Frames kPartsPerHold = 4;

}  // namespace

AttackFinder::AttackFinder(Decibels rise, SampleRate rate)
    : rise_(static_cast<float>(rise.gain() * rise.gain())),
      cell_(rate.frames(kAttackCell)),
      cells_(kBurstCells),
      bursts_(kPastCells) {}

std::optional<Frame> AttackFinder::next(dsp::SlidingInput& input, Frame limit) {
    while (index_ * cell_ < limit) {
        const std::int64_t index = index_++;
        const AudioBlock cell = input.at({index * cell_ - 1, (index + 1) * cell_});
        float energy = 0;
        for (const float* plane : cell.used()) energy += kernels::slope_energy(plane, cell_);
        cells_[index % kBurstCells] = energy;
        const float burst = std::accumulate(cells_.begin(), cells_.end(), 0.0F);
        bursts_[index % kPastCells] = burst;
        if (index - last_attack_ < kCellsBetweenAttacks) continue;
        bool sudden = true;
        for (std::int64_t age = kBurstCells; sudden && age < kPastCells; ++age) {
            sudden = burst > rise_ * bursts_[(index - age) % kPastCells];
        }
        if (!sudden) continue;
        last_attack_ = index;
        return index * cell_ + cell_ / 2;
    }
    return std::nullopt;
}

AttackMap::AttackMap(TimeScale scale, AttackHold hold, SampleRate rate)
    : scale_(scale),
      hold_(rate.frames(hold.reach)),
      stride_(math::ceil(static_cast<double>(kPartsPerHold * hold_) * std::clamp(scale.tempo(), 1.0, 2.0))),
      finder_(hold.rise, rate) {}

AttackMap::Place AttackMap::at(Frame output, dsp::SlidingInput& input) {
    while (output > next_.output) last_ = std::exchange(next_, knot_after(next_.input, input));

    const Frames room = std::min(next_.input - last_.input, next_.output - last_.output) / kPartsPerHold;
    const Frames after_last = last_.attack ? std::min(hold_, room) : 0;
    const Frames before_next = next_.attack ? std::min(hold_, room) : 0;
    if (last_.attack && output <= last_.output + after_last) return {last_.input + output - last_.output, last_.input};
    if (next_.attack && output >= next_.output - before_next) return {next_.input + output - next_.output, next_.input};

    const Frames held = after_last + before_next;
    const TimeScale between{next_.input - last_.input - held, next_.output - last_.output - held};
    return {last_.input + after_last + between.input_at(output - last_.output - after_last), std::nullopt};
}

// Looking two strides ahead and taking one leaves each attack room for its hold.
AttackMap::Knot AttackMap::knot_after(Frame place, dsp::SlidingInput& input) {
    const Frame horizon = place + 2 * stride_;
    const bool near_end = place < scale_.from && scale_.from <= horizon + hold_;
    while (const std::optional<Frame> attack = finder_.next(input, near_end ? scale_.from - hold_ : horizon)) {
        if (*attack > place) return {*attack, scale_.output_at(*attack)};
    }
    if (near_end) return {scale_.from, scale_.to};
    return {place + stride_, scale_.output_at(place + stride_), false};
}

}  // namespace mixdown::audio
