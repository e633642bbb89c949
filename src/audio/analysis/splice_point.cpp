#include "audio/analysis/splice_point.h"

#include <cmath>
#include <numeric>

#include "audio/analysis/excerpt.h"
#include "dsp/stft.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kFluxStep{0.002};
constexpr Seconds kFluxWindow{0.012};
// In those steps.
constexpr std::int64_t kComparedSteps = 1000;  ///< To each side.
constexpr std::int64_t kLagSteps = 20;
constexpr std::int64_t kPlaceSteps = 70;
constexpr std::int64_t kStepsBeforeAttack = 9;
/// An onset that far from the splice has half its say, since players do not keep one tempo.
constexpr float kHalfWeightSteps = 330;

/// The spectral flux, less its mean, at each of `steps` to either side of `centre`.
std::vector<float> fine_flux(const ClipPairs& sound, Frame centre, std::int64_t steps) {
    const SampleRate rate = sound.front()->format().rate;
    const Frames step = rate.frames(kFluxStep);
    const Frames window = rate.frames(kFluxWindow);
    const Frame first = centre - (steps + 2) * step - window / 2;
    Buffer<float> samples = mono_excerpt(sound, {first, first + (2 * steps + 3) * step + window});
    kernels::confine_samples(samples.data(), samples.size());
    dsp::WindowedFft analysis(window);
    const Frames bins = std::min(analysis.bins(), analysis.size() * 10'000 / rate.hz);
    dsp::Spectrum spectrum(analysis.bins());
    std::array<Buffer<float>, 4> levels{Buffer<float>(bins), Buffer<float>(bins), Buffer<float>(bins),
                                        Buffer<float>(bins)};
    std::vector<float> flux;
    for (std::int64_t index = 0; index < 2 * steps + 4; ++index) {
        const std::span<float> now = levels[index % 4].span();
        const Buffer<float>& earlier = levels[(index + 1) % 4];
        std::ranges::fill(now, 0.0F);
        analysis.analyse(&samples[index * step], spectrum.bins());
        kernels::add_powers(spectrum.bins(), now.data(), bins);
        float rise = 0;
        for (Frame bin = 0; bin < bins; ++bin) {
            now[bin] = std::sqrt(std::sqrt(now[bin]));
            rise += std::max(now[bin] - earlier[bin], 0.0F);
        }
        if (index >= 3) flux.push_back(rise);
    }
    const float mean = std::accumulate(flux.begin(), flux.end(), 0.0F) / static_cast<float>(flux.size());
    for (float& rise : flux) rise -= mean;
    return flux;
}

/// The shift, from -`reach` to `reach`, at which `wider` is most like `wanted`, which is shorter by twice the reach.
double best_shift(std::span<const float> wanted, const float* wider, std::int64_t reach) {
    const Frames count = std::ssize(wanted);
    std::vector<double> matches;
    for (const float* at = wider; at <= wider + 2 * reach; ++at)
        matches.push_back(dot_product(wanted.data(), at, count) / std::sqrt(dot_product(at, at, count) + 1e-20));
    const std::int64_t top = std::max_element(matches.begin() + 1, matches.end() - 1) - matches.begin();
    return matches[top] <= 0
               ? 0
               : static_cast<double>(top - reach) + parabolic_offset(matches[top - 1], matches[top], matches[top + 1]);
}

}  // namespace

SplicePoint refine_splice(const ClipPairs& sound, SplicePoint rough) {
    const SampleRate rate = sound.front()->format().rate;
    const Frames step = rate.frames(kFluxStep);
    std::vector<float> leaving = fine_flux(sound, rough.leave, kComparedSteps);
    const std::vector<float> entering = fine_flux(sound, rough.enter, kComparedSteps + kLagSteps);
    for (std::int64_t at = -kComparedSteps; at <= kComparedSteps; ++at) {
        const float distance = static_cast<float>(at) / kHalfWeightSteps;
        leaving[kComparedSteps + at] /= 1 + distance * distance;
    }
    const double lag = best_shift(leaving, entering.data(), kLagSteps);

    const auto shared_attack = [&](std::int64_t at) {
        return std::min(leaving[kComparedSteps + at], entering[kComparedSteps + kLagSteps + math::nearest(lag) + at]);
    };
    std::int64_t attack = 0;
    for (std::int64_t at = -kPlaceSteps; at <= kPlaceSteps; ++at)
        attack = shared_attack(at) > shared_attack(attack) ? at : attack;
    const Frames moved = (attack - kStepsBeforeAttack) * step;
    SplicePoint point{rough.leave + moved, rough.enter + moved + math::nearest(lag * static_cast<double>(step))};

    const Frames half = rate.milliseconds(15);
    const Buffer<float> wanted = mono_excerpt(sound, {point.leave - half, point.leave + half});
    const Buffer<float> offered = mono_excerpt(sound, {point.enter - half - step, point.enter + half + step});
    point.enter += math::nearest(best_shift(wanted.span(), offered.data(), step));
    return point;
}

}  // namespace mixdown::audio
