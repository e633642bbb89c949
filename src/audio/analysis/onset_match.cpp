#include "audio/analysis/onset_match.h"

#include <algorithm>
#include <cmath>

#include "audio/analysis/band_powers.h"
#include "audio/analysis/excerpt.h"
#include "dsp/fft.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

constexpr Hop kCorrelationHops = 16'384;
constexpr Hop kMostProbes = 64;
constexpr std::size_t kMostLines = 3;

/// Less its mean over the second round each hop, and with `margin` zeros at each end.
std::vector<float> centred(std::span<const float> onsets, Hop margin) {
    constexpr Hop kReach = kHopsPerSecond / 2;
    const Hop count = std::ssize(onsets);
    std::vector<float> values(count + 2 * margin);
    double sum = 0;
    for (Hop hop = -kReach; hop < count; ++hop) {
        if (hop + kReach < count) sum += onsets[hop + kReach];
        if (hop > kReach) sum -= onsets[hop - kReach - 1];
        const auto near = static_cast<double>(FrameRange{hop - kReach, hop + kReach + 1}.within({0, count}).size());
        if (hop >= 0) values[margin + hop] = static_cast<float>(onsets[hop] - sum / near);
    }
    return values;
}

/// For each of some pieces of `shorter`, where in `longer` it fits best, weighted by its correlation squared.
std::vector<LagPoint> place_probes(std::span<const float> shorter, std::span<const float> longer) {
    const Hop length = std::min<Hop>(std::ssize(shorter),
                                     std::clamp<Hop>(std::ssize(shorter) / 6, 3 * kHopsPerSecond, 20 * kHopsPerSecond));
    if (length == 0) return {};
    const std::vector<float> probed = centred(shorter, 0);
    const std::vector<float> searched = centred(longer, length / 2);
    const Hop room = std::ssize(shorter) - length;
    const Hop count = std::min(2 * room / length + 1, kMostProbes);
    const auto start_of = [&](Hop probe) { return probe * room / std::max<Hop>(count - 1, 1); };

    dsp::RealFft fft(kCorrelationHops);
    Buffer<float> samples(kCorrelationHops);
    const auto transform = [&](std::span<const float> values, dsp::Spectrum& to) {
        std::fill(std::ranges::copy(values, samples.data()).out, samples.data() + samples.size(), 0.0F);
        fft.forward(samples.data(), to.bins());
    };
    std::vector<dsp::Spectrum> probes;
    for (Hop probe = 0; probe < count; ++probe)
        transform(std::span(probed).subspan(start_of(probe), length), probes.emplace_back(fft.bins()));

    const double usual = dot_product(searched.data(), searched.data(), std::ssize(searched)) *
                         static_cast<double>(length) / static_cast<double>(searched.size());
    std::vector<LagPoint> points(count, {.weight = 0});
    dsp::Spectrum block(fft.bins());
    dsp::Spectrum cross(fft.bins());
    Buffer<float> scales(kCorrelationHops);
    // Overlap-save.
    for_each_piece({0, std::ssize(searched) - length + 1}, kCorrelationHops - length, [&](FrameRange places) {
        const float* first = &searched[places.begin];
        transform(std::span(first, places.size() + length - 1), block);
        double energy = dot_product(first, first, length - 1);
        for (Hop place = 0; place < places.size(); ++place) {
            energy += first[place + length - 1] * first[place + length - 1];
            scales[place] = static_cast<float>(1 / std::sqrt(std::max(energy, 0.0) + 0.1 * usual + 1e-9));
            energy -= first[place] * first[place];
        }
        for (Hop probe = 0; probe < count; ++probe) {
            cross.clear();
            kernels::add_cross_spectrum(block.bins(), probes[probe].bins(), cross.bins(), fft.bins());
            fft.inverse(cross.bins(), samples.data());
            kernels::apply_window(samples.data(), scales.data(), samples.data(), places.size());
            const float* best = std::max_element(samples.data(), samples.data() + places.size());
            const float* own = &probed[start_of(probe)];
            const double weight = *best * std::abs(*best) / (dot_product(own, own, length) + 1e-9);
            if (weight <= points[probe].weight) continue;
            const Hop lag = places.begin + (best - samples.data()) - length / 2 - start_of(probe);
            const Hop middle = start_of(probe) + length / 2;
            points[probe] = {static_cast<double>(middle) / kHopsPerSecond, static_cast<double>(lag) / kHopsPerSecond,
                             weight};
        }
    });
    std::erase_if(points, [](const LagPoint& point) { return point.weight == 0; });
    return points;
}

}  // namespace

LagLine fit_line(std::span<const LagPoint> points) {
    LagPoint mean{.weight = 0};
    for (const auto& [at, lag, weight] : points)
        mean = {mean.at + weight * at, mean.lag + weight * lag, mean.weight + weight};
    mean = {mean.at / mean.weight, mean.lag / mean.weight};
    double spread = 0;
    double covariance = 0;
    for (const auto& [at, lag, weight] : points) {
        spread += weight * (at - mean.at) * (at - mean.at);
        covariance += weight * (at - mean.at) * (lag - mean.lag);
    }
    const double slope = std::clamp(covariance / (spread + 1e-9), -kSteepestLag, kSteepestLag);
    return {mean.lag - slope * mean.at, slope};
}

std::vector<LagLine> match_onsets(std::span<const float> own, std::span<const float> reference) {
    const bool probes_own = own.size() <= reference.size();
    std::vector<LagPoint> points = probes_own ? place_probes(own, reference) : place_probes(reference, own);
    for (LagPoint& point : points) {
        if (!probes_own) point = {point.at + point.lag, -point.lag, point.weight};
    }
    const auto agree = [](const LagPoint& a, const LagPoint& b) {
        return std::abs(a.lag - b.lag) <= 0.03 + kSteepestLag * std::abs(a.at - b.at);
    };
    const auto support = [&](const LagPoint& point) {
        double weight = 0;
        for (const LagPoint& other : points) weight += agree(point, other) ? other.weight : 0;
        return weight;
    };
    std::vector<LagLine> lines;
    while (!points.empty() && lines.size() < kMostLines) {
        const LagPoint best = std::ranges::max(points, {}, support);
        const auto agreeing = std::stable_partition(points.begin(), points.end(),
                                                    [&](const LagPoint& other) { return !agree(best, other); });
        lines.push_back(fit_line({agreeing, points.end()}));
        points.erase(agreeing, points.end());
    }
    return lines;
}

}  // namespace mixdown::audio
