#include "dsp/noise_floor.h"

#include <numeric>

#include "dsp/hop_stream.h"
#include "kernels/spectral.h"

namespace mixdown::dsp {
namespace {

/// A glimpse is the summed power spectrum of this many windows that overlap by half. That fits into the
/// closure before a plosive, which may be the only pause in a trimmed line.
constexpr Frames kGlimpseWindows = 2;
/// Pauses are sought for groups of bins, in a band that reaches beyond the group. So a bin's own chance dips have
/// little say in which glimpses make its mean.
constexpr Frames kGroupBins = 4;
constexpr Frames kBandReach = 4;

/// The levels of steady noise lie within this factor of each other.
constexpr float kClusterWidth = 2;
/// The share of the glimpses that makes a cluster certain, and what each glimpse below one counts against it.
constexpr double kCertainShare = 0.05;
constexpr double kCostOfQuieter = 0.25;
/// A glimpse is a pause if its level is within this factor of the cluster's mean.
constexpr float kPauseWidth = 1.8F;
/// Pauses are picked for being quiet, so their mean is a little low.
constexpr float kPickingBias = 1.1F;

using Glimpses = std::vector<Buffer<float>>;

/// Digital silence is padding or an edit, and says nothing of the noise.
bool has_silence(const float* samples, Frames frames, Frames run) {
    return std::search_n(samples, samples + frames, run, 0.0F) != samples + frames;
}

std::vector<Glimpses> take_glimpses(std::unique_ptr<SoundStream> stream, Frames frames, Frames span,
                                    WindowedFft& analysis) {
    const Frames window = std::ssize(analysis.window());
    const Frames count = std::min(frames / span, kMostGlimpses);
    SlidingInput input(std::move(stream), span);
    Spectrum spectrum(analysis.bins());
    std::vector<Glimpses> glimpses(input.channels());
    for (Frame index = 0; index < count; ++index) {
        const Frame first = index * frames / count;
        const AudioBlock samples = input.at({first, first + span});
        for (int channel = 0; channel < input.channels(); ++channel) {
            if (has_silence(samples.planes[channel], span, window)) continue;
            Buffer<float>& powers = glimpses[channel].emplace_back(analysis.bins());
            for (Frame i = 0; i < kGlimpseWindows; ++i) {
                analysis.analyse(samples.planes[channel] + i * window / 2, spectrum.bins());
                kernels::add_powers(spectrum.bins(), powers.data(), analysis.bins());
            }
        }
    }
    return glimpses;
}

/// One over each bin's lowest decile. Under these weights, a line of hum does not outvote the bins round it.
std::vector<double> whitening_weights(const Glimpses& glimpses, Frames bins) {
    std::vector<double> weights(bins);
    std::vector<float> powers(glimpses.size());
    const auto decile = powers.begin() + std::ssize(powers) / 10;
    for (Frame bin = 0; bin < bins; ++bin) {
        std::ranges::transform(glimpses, powers.begin(), [&](const Buffer<float>& glimpse) { return glimpse[bin]; });
        std::ranges::nth_element(powers, decile);
        weights[bin] = 1 / (*decile + 1e-30);
    }
    return weights;
}

/// The mean of the lowest cluster among `levels`. The few that a fade leaves under it are passed over.
double lowest_cluster(std::vector<double> levels) {
    std::ranges::sort(levels);
    const double certain = kCertainShare * static_cast<double>(levels.size());
    std::span<const double> best;
    double best_score = 0;
    auto end = levels.begin();
    for (auto first = levels.begin(); first != levels.end(); ++first) {
        while (end != levels.end() && *end <= kClusterWidth * *first) ++end;
        const double score = std::min(static_cast<double>(end - first), certain) -
                             kCostOfQuieter * static_cast<double>(first - levels.begin());
        if (score <= best_score) continue;
        best_score = score;
        best = {first, end};
    }
    return std::accumulate(best.begin(), best.end(), 0.0) / static_cast<double>(best.size());
}

/// Each bin's mean power over the glimpses in which its band has a pause.
Buffer<float> mean_of_pauses(const Glimpses& glimpses, Frames bins) {
    Buffer<float> noise(bins);
    if (glimpses.empty()) return noise;
    const std::vector<double> weights = whitening_weights(glimpses, bins);
    std::vector<double> levels(glimpses.size());
    mixdown::for_each_piece({0, bins}, kGroupBins, [&](FrameRange group) {
        const FrameRange band = FrameRange{group.begin - kBandReach, group.end + kBandReach}.within({0, bins});
        std::ranges::transform(glimpses, levels.begin(), [&](const Buffer<float>& glimpse) {
            return std::inner_product(&glimpse[band.begin], &glimpse[band.end], &weights[band.begin], 0.0);
        });
        const double quiet = lowest_cluster(levels);
        float windows = 0;
        for (std::size_t i = 0; i < glimpses.size(); ++i) {
            if (levels[i] > quiet * kPauseWidth || levels[i] < quiet / kPauseWidth) continue;
            for (Frame bin = group.begin; bin < group.end; ++bin) noise[bin] += glimpses[i][bin];
            windows += kGlimpseWindows;
        }
        for (Frame bin = group.begin; bin < group.end; ++bin) noise[bin] *= kPickingBias / std::max(windows, 1.0F);
    });
    return noise;
}

}  // namespace

Frames glimpse_frames(SampleRate rate) { return (kGlimpseWindows + 1) * rate.frames(kNoiseWindow) / 2; }

NoiseSpectra learn_noise_floor(std::unique_ptr<SoundStream> input, Frames frames, SampleRate rate) {
    WindowedFft analysis(rate.frames(kNoiseWindow));
    NoiseSpectra floors;
    for (const Glimpses& glimpses : take_glimpses(std::move(input), frames, glimpse_frames(rate), analysis)) {
        floors.push_back(mean_of_pauses(glimpses, analysis.bins()));
    }
    return floors;
}

}  // namespace mixdown::dsp
