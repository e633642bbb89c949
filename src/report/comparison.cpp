#include "report/comparison.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "report/page_parts.h"

namespace mixdown::report {
namespace {

/// A sample that is no number, or is infinite, would hide all the others.
double drawn_size(double sample) { return std::isfinite(sample) ? std::abs(sample) : 0; }

void add_to_outline(Comparison::Side& side, std::span<const float> samples) {
    for (std::size_t first = 0; first < samples.size(); first += side.channels) {
        double peak = 0;
        double energy = 0;
        for (const float sample : samples.subspan(first, side.channels)) {
            const double size = drawn_size(sample);
            peak = std::max(peak, size);
            energy += size * size;
        }
        side.outline.add(peak, energy / side.channels);
    }
}

void join(Comparison::Stretch& earlier, const Comparison::Stretch& later) {
    earlier.frames.end = later.frames.end;
    earlier.largest = std::max(earlier.largest, later.largest);
    earlier.slight = earlier.slight && later.slight;
}

}  // namespace

double sample_distance(float a, float b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    const double apart = std::abs(double{a} - b);
    return std::isnan(apart) ? HUGE_VAL : apart;
}

void GrowingOutline::add(double peak, double power) {
    if (frames_++ == width_ * std::ssize(columns_)) make_room();
    Column& column = columns_.back();
    column.peak = std::max(column.peak, peak);
    column.energy += power;
    peak_ = std::max(peak_, peak);
}

void GrowingOutline::make_room() {
    if (std::ssize(columns_) == 2 * kMostPageColumns) {
        const std::size_t half = columns_.size() / 2;
        for (std::size_t i = 0; i < half; ++i) {
            const Column first = columns_[2 * i];
            const Column second = columns_[2 * i + 1];
            columns_[i] = {std::max(first.peak, second.peak), first.energy + second.energy};
        }
        columns_.resize(half);
        width_ *= 2;
    }
    columns_.emplace_back();
}

GrowingOutline::Level GrowingOutline::level(FrameRange range) const {
    range = range.within({0, frames_});
    if (range.empty()) return {};
    const Frame first = range.begin / width_;
    const Frame end = (range.end - 1) / width_ + 1;
    Column sum;
    for (Frame i = first; i < end; ++i) {
        sum.peak = std::max(sum.peak, columns_[i].peak);
        sum.energy += columns_[i].energy;
    }
    return {sum.peak, std::sqrt(sum.energy / static_cast<double>(std::min(end * width_, frames_) - first * width_))};
}

void Comparison::add(std::span<const float> samples_a, std::span<const float> samples_b) {
    add_to_outline(a, samples_a);
    add_to_outline(b, samples_b);
    if (!comparable()) return;
    for (std::size_t first = 0; first < std::min(samples_a.size(), samples_b.size()); first += a.channels) {
        double largest = 0;
        double energy = 0;
        for (std::size_t i = first; i < first + a.channels; ++i) {
            const double apart = sample_distance(samples_a[i], samples_b[i]);
            largest = std::max(largest, apart);
            energy += drawn_size(apart) * drawn_size(apart);
        }
        if (largest > 0) {
            const Frame frame = difference_.frames();
            const Stretch one{{frame, frame + 1}, largest};
            if (unequal_.empty() || frame - unequal_.back().frames.end > longest_gap()) unequal_.push_back(one);
            join(unequal_.back(), one);
        }
        difference_.add(drawn_size(largest), energy / a.channels);
    }
}

/// A change of gain or of codec makes a difference that is a steady share of the sound. So a window stands out if its
/// share is well above the median.
std::vector<Comparison::Stretch> Comparison::windows_of(FrameRange frames) const {
    constexpr double kWellAbove = 4;
    constexpr double kQuietestSound = 0.003;  // So that no share is of silence.
    constexpr double kLoudestDither = 1e-4;   // Of two files of 16 bits.
    std::vector<Stretch> windows;
    std::vector<double> shares;
    for_each_piece(frames, a.rate.milliseconds(50), [&](FrameRange window) {
        const GrowingOutline::Level apart = difference_.level(window);
        windows.push_back({window, apart.peak});
        shares.push_back(apart.rms /
                         std::max({a.outline.level(window).rms, b.outline.level(window).rms, kQuietestSound}));
    });
    std::vector<double> ranked = shares;
    const auto median = ranked.begin() + std::ssize(ranked) / 2;
    std::ranges::nth_element(ranked, median);
    for (std::size_t i = 0; i < windows.size(); ++i)
        windows[i].slight = shares[i] <= kWellAbove * *median || windows[i].largest <= kLoudestDither;
    return windows;
}

std::vector<Comparison::Stretch> Comparison::parts_of(const Stretch& whole) const {
    if (!std::isfinite(whole.largest)) return {whole};
    const auto joined = [](const std::vector<Stretch>& pieces) {
        std::vector<Stretch> runs;
        for (const Stretch& piece : pieces) {
            if (runs.empty() || runs.back().slight != piece.slight) runs.push_back(piece);
            join(runs.back(), piece);
        }
        return runs;
    };
    std::vector<Stretch> parts = joined(windows_of(whole.frames));
    // A short slight part is only a lull, or the rise or the tail of what is beside it.
    for (Stretch& part : parts) part.slight = part.slight && part.frames.size() >= a.rate.frames({1});
    parts = joined(parts);
    return parts.size() > 1 ? parts : std::vector{whole};
}

std::vector<Comparison::Stretch> Comparison::stretches() const {
    std::vector<Stretch> found;
    for (const Stretch& whole : unequal_) std::ranges::copy(parts_of(whole), std::back_inserter(found));
    return found;
}

}  // namespace mixdown::report
