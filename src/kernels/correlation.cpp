#include "kernels/correlation.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/correlation.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

// Every target keeps the same eight partial sums.
float slope_energy(const float* samples, Frames frames) {
    constexpr Frames kSums = 8;
    const hn::CappedTag<float, kSums> d;
    const Frames whole = frames - frames % kSums;
    std::array<float, kSums> sums{};
    for (Frame lane = 0; lane < kSums; lane += lanes(d)) {
        auto sum = hn::Zero(d);
        for (Frame i = lane; i < whole; i += kSums) {
            const auto slope = hn::Sub(hn::LoadU(d, samples + i + 1), hn::LoadU(d, samples + i));
            sum = hn::Add(sum, hn::Mul(slope, slope));
        }
        hn::StoreU(sum, d, &sums[lane]);
    }
    float energy = std::accumulate(sums.begin(), sums.end(), 0.0F);
    for (Frame i = whole; i < frames; ++i) energy += (samples[i + 1] - samples[i]) * (samples[i + 1] - samples[i]);
    return energy;
}

void add_sample_powers(const float* samples, float* sums, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto sample = hn::LoadU(d, samples + i);
        hn::StoreU(hn::Add(hn::LoadU(d, sums + i), hn::Mul(sample, sample)), d, sums + i);
    }
}

Frame normalise_correlations(float* correlations, const float* energies, Frames count) {
    const Floats d;
    const auto lowest = hn::Set(d, std::numeric_limits<float>::lowest());
    auto largest = lowest;
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto value = hn::Div(hn::LoadU(d, correlations + i), hn::Sqrt(hn::LoadU(d, energies + i)));
        const auto wanted = hn::FirstN(d, static_cast<std::size_t>(std::min(count - i, lanes(d))));
        largest = hn::Max(largest, hn::IfThenElse(wanted, value, lowest));
        hn::StoreU(value, d, correlations + i);
    }
    return std::find(correlations, correlations + count, largest_lane(largest)) - correlations;
}

void splice(const float* leaving, const float* entering, const float* rise, float likeness, float* to, Frames frames) {
    const Floats d;
    const auto one = hn::Set(d, 1.0F);
    const auto dip = hn::Set(d, 2 * (1 - likeness));
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto in = hn::LoadU(d, rise + i);
        const auto out = hn::Sub(one, in);
        const auto sum = hn::Add(hn::Mul(out, hn::LoadU(d, leaving + i)), hn::Mul(in, hn::LoadU(d, entering + i)));
        hn::StoreU(hn::Div(sum, hn::Sqrt(hn::Sub(one, hn::Mul(dip, hn::Mul(in, out))))), d, to + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(slope_energy);
HWY_EXPORT(add_sample_powers);
HWY_EXPORT(normalise_correlations);
HWY_EXPORT(splice);

float slope_energy(const float* samples, Frames frames) { return HWY_DYNAMIC_DISPATCH(slope_energy)(samples, frames); }

void add_sample_powers(const float* samples, float* sums, Frames frames) {
    HWY_DYNAMIC_DISPATCH(add_sample_powers)(samples, sums, frames);
}
Frame normalise_correlations(float* correlations, const float* energies, Frames count) {
    return HWY_DYNAMIC_DISPATCH(normalise_correlations)(correlations, energies, count);
}
void splice(const float* leaving, const float* entering, const float* rise, float likeness, float* to, Frames frames) {
    HWY_DYNAMIC_DISPATCH(splice)(leaving, entering, rise, likeness, to, frames);
}

}  // namespace mixdown::kernels
#endif
