#include "mastering/true_peak.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/math.h"

namespace mixdown::mastering {
namespace {

using kernels::kPeakCellFrames;
using kernels::kPeakReach;

/// The weights of the frames round a gap, the earliest first.
using GapWeights = std::array<double, 2 * kPeakReach>;
/// Takes the distance from the middle as a share of the half-width.
using PeakWindow = double (*)(double);

double hann_window(double x) { return (1 + math::cos_turns(x / 2)) / 2; }

/// The exponential of a semicircle, which is all but a Kaiser window.
double semicircle_window(double x) { return math::exp(8.5 * (std::sqrt(1 - x * x) - 1)); }

GapWeights gap_weights(double place, Frames pairs, PeakWindow window) {
    GapWeights weights{};
    for (Frame frame = 1 - pairs; frame <= pairs; ++frame) {
        const double distance = static_cast<double>(frame) - place;
        const double sinc = math::sin_turns(distance / 2) / (std::numbers::pi * distance);
        weights[kPeakReach - 1 + frame] = sinc * window(distance / static_cast<double>(pairs));
    }
    return weights;
}

kernels::QuarterFilter quarter_filter(Frames pairs, PeakWindow window) {
    const GapWeights half = gap_weights(0.5, pairs, window);
    const GapWeights quarter = gap_weights(0.25, pairs, window);
    kernels::QuarterFilter filter{.pairs = pairs};
    for (Frame k = 0; k < pairs; ++k) {
        const double before = quarter[kPeakReach - 1 - k];
        const double after = quarter[kPeakReach + k];
        filter.half[k] = static_cast<float>(half[kPeakReach + k]);
        filter.quarter_sum[k] = static_cast<float>((before + after) / 2);
        filter.quarter_difference[k] = static_cast<float>((before - after) / 2);
    }
    return filter;
}

/// The point half-way is the mean of its two neighbours plus a weighted sum of second differences. Summing the
/// weights twice finds those weights, and their sizes add up to the most that the point can stray from the mean.
double half_way_overshoot(GapWeights weights) {
    weights[kPeakReach - 1] -= 0.5;
    double once = 0;
    double twice = 0;
    double total = 0;
    for (Frame i = 0; i < kPeakReach; ++i) {
        once += weights[i];
        twice += once;
        total += 2 * std::abs(twice);  // The other half mirrors this one.
    }
    return total;
}

/// Meters disagree on sound near the Nyquist frequency, and either kind may read higher. So there is a long filter,
/// as in a resampler, and one of twelve taps, as in most BS.1770 meters.
const kernels::PeakFilters& peak_filters() {
    constexpr double kCrestAllowance = 0.1;  // For the parabola that is drawn through the points.
    static const kernels::PeakFilters filters{
        .precise = quarter_filter(kPeakReach, semicircle_window),
        .brief = quarter_filter(6, hann_window),
        .overshoot =
            static_cast<float>(half_way_overshoot(gap_weights(0.5, kPeakReach, semicircle_window)) + kCrestAllowance)};
    return filters;
}

constexpr Frames kDetectorReach = 2 * kPeakCellFrames + kPeakReach;

}  // namespace

TruePeakDetector::TruePeakDetector(int channels, Frames reach) : filters_(&peak_filters()) {
    for (int plane = 0; plane < std::max(channels, 2); ++plane)
        planes_.emplace_back(std::max(reach, kDetectorReach), kPiece);
}

AudioBlock TruePeakDetector::head() noexcept {
    AudioBlock block;
    for (dsp::History<float>& plane : planes_) block.planes[block.channels++] = plane.head();
    return block;
}

void TruePeakDetector::take(const AudioBlock& piece, kernels::GainTrim trim) noexcept {
    const AudioBlock to = head().part(0, piece.frames);
    MIXDOWN_EXPECTS(piece.pairs() == to.pairs() && piece.frames <= kPiece);
    for (int pair = 0; pair < to.pairs(); ++pair) kernels::trim_block(trim, piece.pair(pair), to.pair(pair));
}

std::span<const float> TruePeakDetector::peaks(Frames frames, float floor) noexcept {
    static_assert(kPeakReach <= kPeakCellFrames, "one cell of look-ahead must serve the filters");
    const Frames cells = (into_cell() + frames) / kPeakCellFrames;
    std::fill_n(peaks_.data(), cells, floor);
    for (const dsp::History<float>& plane : planes_) {
        kernels::raise_to_true_peaks(*filters_, plane.head() - into_cell() - kPeakCellFrames, floor, peaks_.data(),
                                     cells);
    }
    return peaks_.span().first(cells);
}

TruePeak TruePeakDetector::highest_of(std::span<const float> peaks, TruePeak floor) const noexcept {
    Frame cell_start = frame_ - into_cell() - kPeakCellFrames;
    for (const float peak : peaks) {
        if (peak > floor.level) floor = {peak, std::max<Frame>(cell_start, 0)};
        cell_start += kPeakCellFrames;
    }
    return floor;
}

TruePeak TruePeakDetector::highest(const AudioBlock& block, TruePeak floor) noexcept {
    mixdown::for_each_piece({0, block.frames}, kPiece, [&](FrameRange piece) {
        take(block.part(piece.begin, piece.size()));
        floor = highest_of(peaks(piece.size(), floor.level), floor);
        advance(piece.size());
    });
    return floor;
}

TruePeak TruePeakDetector::last_peak(TruePeak floor) const noexcept {
    constexpr Frames kCells = 3;  // The last whole cell, the open one, and the one that it rings into.
    std::array<float, kCells> peaks{floor.level, floor.level, floor.level};
    for (const dsp::History<float>& plane : planes_) {
        std::array<float, kCells * kPeakCellFrames + 2 * kPeakReach> ending{};
        std::copy(plane.head() - into_cell() - kPeakCellFrames - kPeakReach, plane.head(), ending.begin());
        kernels::raise_to_true_peaks(*filters_, ending.data() + kPeakReach, floor.level, peaks.data(), kCells);
    }
    return highest_of(peaks, floor);
}

void TruePeakDetector::advance(Frames frames) noexcept {
    for (dsp::History<float>& plane : planes_) plane.advance(frames);
    frame_ += frames;
}

}  // namespace mixdown::mastering
