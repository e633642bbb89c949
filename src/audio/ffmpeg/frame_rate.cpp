#include "audio/ffmpeg/frame_rate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace mixdown::audio {
namespace {

/// The mean of the sorted `steps` that lie within three tenths of `centre`.
double mean_around(const std::vector<std::int64_t>& steps, double centre) {
    const auto first = std::ranges::lower_bound(steps, 0.7 * centre, std::less<double>());
    const auto last = std::ranges::upper_bound(steps, 1.3 * centre, std::less<double>());
    return first == last ? centre : std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

}  // namespace

Rational standard_frame_rate(const Rational& rate, double tolerance) {
    Rational best = rate;
    const auto consider = [&](const Rational& standard) {
        const double miss = std::abs(rate.to_double() / standard.to_double() - 1);
        if (miss > tolerance) return;
        tolerance = miss;
        best = standard;
    };
    for (const std::int64_t whole : {12, 15, 24, 30, 48, 60, 120, 240}) consider({whole * 1000, 1001});
    for (const std::int64_t whole : {10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 72, 90, 100, 120, 144, 240})
        consider(whole);
    return best;
}

std::optional<Rational> nominal_frame_rate(std::span<const std::int64_t> times, const Rational& tick,
                                           const std::optional<Rational>& declared) {
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] > times[i - 1]) steps.push_back(times[i] - times[i - 1]);
    }
    if (steps.empty()) return declared ? std::optional(standard_frame_rate(*declared)) : std::nullopt;

    // Dropped frames only make steps longer, so the nominal step is the shortest that is common. Two rounds of mean
    // shift then find the centre of its jitter.
    std::ranges::sort(steps);
    const double step = mean_around(steps, mean_around(steps, static_cast<double>(steps[steps.size() / 20])));
    const double measured = 1 / (step * tick.to_double());
    if (declared && std::abs(declared->to_double() / measured - 1) < 0.03) return standard_frame_rate(*declared);
    constexpr std::int64_t kParts = 1000;
    const std::int64_t parts = std::max<std::int64_t>(math::nearest(std::min(measured, 1e6) * kParts), 1);
    return standard_frame_rate({parts, kParts}, 0.02);
}

}  // namespace mixdown::audio
