#include "effects/oversampler.h"

namespace mixdown::effects {
namespace {

/// Of order 17. It passes up to 0.46 of the lower rate, and is 99 dB down from 0.54.
constexpr HalfBand<8>::Coefficients kSteepHalfBand{0.04063346092419332, 0.15050512902267468, 0.3007570559918741,
                                                   0.4607745049614506,  0.6095243148961883,  0.7385038411188573,
                                                   0.8492238103920657,  0.9497427837050002};
/// Of order 9. It passes up to 0.25 of its lower rate, which is the whole of the original band, and is 116 dB down from
/// 0.75.
constexpr HalfBand<4>::Coefficients kGentleHalfBand{0.04245470986526757, 0.17073985049749862, 0.39331989319032623,
                                                    0.7457135887202139};

/// The state is settled at the timeline's multiples of this, which no block size can move. No state can fall from
/// audible to denormal in so few frames.
constexpr Frames kSettlingFrames = 32;

void settle_if_due(HalfBandPair& filters, Frame frame) {
    if (frame % kSettlingFrames != 0) return;
    filters.steep.settle();
    filters.gentle.settle();
}

float narrowed(double sample) { return static_cast<float>(std::abs(sample) > 1e-20 ? sample : 0); }

}  // namespace

double Oversampler::ringing() { return kSteepHalfBand.back(); }

void Oversampler::up(const float* from, float* to, Frames frames, Frame first) noexcept {
    for (Frame i = 0; i < frames; ++i) {
        settle_if_due(up_, first + i);
        for (const double doubled : up_.steep.up(kSteepHalfBand, from[i])) {
            for (const double sample : up_.gentle.up(kGentleHalfBand, doubled)) *to++ = narrowed(sample);
        }
    }
}

void Oversampler::down(const float* from, float* to, Frames frames, Frame first) noexcept {
    for (Frame i = 0; i < frames; ++i, from += kFactor) {
        settle_if_due(down_, first + i);
        const double early = down_.gentle.down(kGentleHalfBand, {from[0], from[1]});
        const double late = down_.gentle.down(kGentleHalfBand, {from[2], from[3]});
        to[i] = narrowed(down_.steep.down(kSteepHalfBand, {early, late}));
    }
}

}  // namespace mixdown::effects
