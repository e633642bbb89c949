#include "audio/analysis/band_powers.h"

#include <cmath>

#include "audio/analysis/excerpt.h"
#include "dsp/stft.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

/// The power response of BS.1770's shelf and high-pass, near enough to compare phrases.
double k_weight(double hz) {
    const double high_pass = hz * hz / (hz * hz + 38 * 38);
    const double rise = (hz / 1682) * (hz / 1682) * (hz / 1682) * (hz / 1682);
    return high_pass * high_pass * (1 + 1.51 * rise / (1 + rise));
}

}  // namespace

// The transform is of the signal's first difference, so that a DC offset and rumble do not leak into the bands. The
// bins' weights undo its slope.
std::vector<BandPowers> measure_bands(const ClipPairs& sound, FrameRange hops) {
    const SampleRate rate = sound.front()->format().rate;
    const Frames window = rate.milliseconds(20);
    dsp::WindowedFft analysis(window);
    const auto size = static_cast<double>(analysis.size());
    const auto bin_at = [&](double hz) { return std::min(math::ceil(hz * size / rate.hz), analysis.bins() - 1); };
    const Frames bins = bin_at(kSpeechBandsHz.back()[1]);
    const double scale = 2 / size / dot_product(analysis.window().data(), analysis.window().data(), window);
    Buffer<float> weights(bins);
    for (Frame bin = 1; bin < bins; ++bin) {
        const double turns = static_cast<double>(bin) / size;
        const double slope = 2 * math::sin_turns(turns / 2);
        weights[bin] = static_cast<float>(scale * k_weight(turns * rate.hz) / (slope * slope));
    }
    std::array<FrameRange, kSpeechBands - 1> bands;
    for (std::size_t band = 0; band < bands.size(); ++band)
        bands[band] = {bin_at(kSpeechBandsHz[band][0]), bin_at(kSpeechBandsHz[band][1])};

    constexpr Hop kHopsAtOnce = 32;
    const auto window_start = [&](Hop hop) { return frame_of_hop(hop, rate) - window / 4; };
    AudioBuffer samples(channels_of(sound), frame_of_hop(kHopsAtOnce, rate) + window + 2);
    dsp::Spectrum spectrum(analysis.bins());
    Buffer<float> powers(bins);
    std::vector<BandPowers> measured;
    measured.reserve(hops.size());
    for_each_piece(hops, kHopsAtOnce, [&](FrameRange piece) {
        const Frame first = window_start(piece.begin);
        const AudioBlock block = samples.first(window_start(piece.end - 1) + window + 1 - first);
        read_excerpt(sound, first, block);
        for (float* plane : block.used()) {
            for (Frame at = 0; at + 1 < block.frames; ++at) plane[at] -= plane[at + 1];
            kernels::confine_samples(plane, block.frames);
        }
        for (Hop hop = piece.begin; hop < piece.end; ++hop) {
            std::ranges::fill(powers.span(), 0.0F);
            for (const float* plane : block.used()) {
                analysis.analyse(plane + (window_start(hop) - first), spectrum.bins());
                kernels::add_powers(spectrum.bins(), powers.data(), bins);
            }
            BandPowers& found = measured.emplace_back();
            for (std::size_t band = 0; band < bands.size(); ++band)
                found[band] = dot_product(&powers[bands[band].begin], &weights[bands[band].begin], bands[band].size());
            found[6] = found[4] + found[5];
        }
    });
    return measured;
}

BandPowers mean_of(std::span<const BandPowers> hops) {
    BandPowers mean{};
    for (const BandPowers& hop : hops) {
        for (std::size_t band = 0; band < kSpeechBands; ++band) mean[band] += hop[band];
    }
    for (float& power : mean) power /= static_cast<float>(hops.size());
    return mean;
}

double chance_deviation(std::size_t band, Seconds time, SampleRate rate) {
    const double width = std::min(kSpeechBandsHz[band][1], rate.hz / 2.0) - kSpeechBandsHz[band][0];
    return 1 / std::sqrt(std::max(width, 0.0) * time.value + 1);
}

}  // namespace mixdown::audio
