#include "kernels/dynamics.h"

#include <bit>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dynamics.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr int kFloatMantissa = 23;

/// log2(x) within 1e-6, for a normal x above 0.
HWY_INLINE FloatVec octaves_of(FloatVec x) {
    const Floats d;
    const Ints whole;
    const auto bits = hn::BitCast(whole, x);
    const auto lowest_mantissa = hn::Set(whole, std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2));
    const auto exponent = hn::ShiftRight<kFloatMantissa>(hn::Sub(bits, lowest_mantissa));
    const auto mantissa = hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<kFloatMantissa>(exponent)));
    const auto s = hn::Div(hn::Sub(mantissa, hn::Set(d, 1)), hn::Add(mantissa, hn::Set(d, 1)));
    constexpr float kScale = 2 * std::numbers::log2e_v<float>;
    const auto series = horner(d, hn::Mul(s, s), kScale, kScale / 3, kScale / 5, kScale / 7);
    return hn::Add(hn::ConvertTo(d, exponent), hn::Mul(s, series));
}

/// 2^-x within 3e-7 of its size, for x in 0..126.
HWY_INLINE FloatVec halved(FloatVec x) {
    const Floats d;
    const auto shifter = hn::Set(d, 0x1.8p23F + 127);  // Leaves the biased whole part in the low bits.
    const auto shifted = hn::Sub(shifter, x);
    const auto scale = hn::BitCast(d, hn::ShiftLeft<kFloatMantissa>(hn::BitCast(Words(), shifted)));
    const auto rest = hn::Mul(hn::Sub(hn::Sub(shifter, shifted), x), hn::Set(d, std::numbers::ln2_v<float>));
    return hn::Mul(scale, horner(d, rest, 1.0F, 1.0F, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720));
}

template <typename Join>
HWY_INLINE void follow(const Follower follower, FollowerSignals signals, Frames frames, const Join& join) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto term = [&](Frame age) HWY_ATTR {
            return hn::Mul(hn::LoadU(d, signals.inputs + i - age), hn::Set(d, follower.taps[age]));
        };
        const auto four = [&](Frame age) HWY_ATTR {
            return join(join(term(age), term(age + 1)), join(term(age + 2), term(age + 3)));
        };
        hn::StoreU(join(four(0), four(4)), d, signals.outputs + i);
    }
    const Doubles wide;
    const hn::Rebind<float, Doubles> narrow;
    for (Frame lane = 0; lane < kFollowerStride; lane += lanes(wide)) {
        auto state = hn::LoadU(wide, signals.states + lane - kFollowerStride);
        for (Frame i = lane; i < frames; i += kFollowerStride) {
            const auto recent = hn::PromoteTo(wide, hn::LoadU(narrow, signals.outputs + i));
            state = join(hn::Mul(state, hn::Set(wide, follower.carry)), recent);
            hn::StoreU(state, wide, signals.states + i);
            hn::StoreU(hn::DemoteTo(narrow, state), narrow, signals.outputs + i);
        }
    }
}

}  // namespace

void wanted_reductions(const CompressionCurve& curve, StereoBlock block, float* reductions) {
    const Floats d;
    const auto least = hn::Set(d, 0x1p-40F);
    const auto knee_start = hn::Set(d, curve.threshold - curve.knee / 2);
    const auto knee = hn::Set(d, curve.knee);
    const auto bend = hn::Set(d, curve.knee > 0 ? 0.5F / curve.knee : 0);
    const auto slope = hn::Set(d, curve.slope);
    for (Frame i = 0; i < block.frames; i += lanes(d)) {
        const auto peak = hn::Max(hn::Abs(hn::LoadU(d, block.left + i)), hn::Abs(hn::LoadU(d, block.right + i)));
        const auto over = hn::Max(hn::Sub(octaves_of(hn::Max(peak, least)), knee_start), hn::Zero(d));
        const auto in_knee = hn::Min(over, knee);
        const auto excess = hn::Add(hn::Mul(hn::Mul(in_knee, bend), in_knee), hn::Sub(over, in_knee));
        hn::StoreU(hn::Max(hn::Mul(excess, slope), least), d, reductions + i);
    }
}

void follow_peaks(const Follower& follower, FollowerSignals signals, Frames frames) {
    follow(follower, signals, frames, [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); });
}

void follow_smoothly(const Follower& follower, FollowerSignals signals, Frames frames) {
    follow(follower, signals, frames, [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
}

void reductions_to_gains(float* values, float makeup, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        hn::StoreU(hn::Mul(halved(hn::LoadU(d, values + i)), hn::Set(d, makeup)), d, values + i);
    }
}

void scale_frames(StereoBlock from, const float* gains, StereoBlock to) {
    const Floats d;
    for (Frame i = 0; i < to.frames; i += lanes(d)) {
        const auto gain = hn::LoadU(d, gains + i);
        store_within(bounded(d, hn::Mul(hn::LoadU(d, from.left + i), gain)), d, to.left + i, to.frames - i);
        store_within(bounded(d, hn::Mul(hn::LoadU(d, from.right + i), gain)), d, to.right + i, to.frames - i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(wanted_reductions);
HWY_EXPORT(follow_peaks);
HWY_EXPORT(follow_smoothly);
HWY_EXPORT(reductions_to_gains);
HWY_EXPORT(scale_frames);

void wanted_reductions(const CompressionCurve& curve, StereoBlock block, float* reductions) {
    HWY_DYNAMIC_DISPATCH(wanted_reductions)(curve, block, reductions);
}
void follow_peaks(const Follower& follower, FollowerSignals signals, Frames frames) {
    HWY_DYNAMIC_DISPATCH(follow_peaks)(follower, signals, frames);
}
void follow_smoothly(const Follower& follower, FollowerSignals signals, Frames frames) {
    HWY_DYNAMIC_DISPATCH(follow_smoothly)(follower, signals, frames);
}
void reductions_to_gains(float* values, float makeup, Frames frames) {
    HWY_DYNAMIC_DISPATCH(reductions_to_gains)(values, makeup, frames);
}
void scale_frames(StereoBlock from, const float* gains, StereoBlock to) {
    HWY_DYNAMIC_DISPATCH(scale_frames)(from, gains, to);
}

}  // namespace mixdown::kernels
#endif
