#include "kernels/curves.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/curves.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// sin(x pi / 2) for x in 0..1: a minimax fit, within 4e-9 before rounding.
template <class D>
HWY_INLINE hn::Vec<D> quarter_sine(D d, hn::Vec<D> x) {
    using T = hn::TFromD<D>;
    return hn::Mul(x, horner(d, hn::Mul(x, x), T(1.5707962900224), T(-0.6459633598670), T(0.0796884805445),
                             T(-0.0046722279289), T(0.0001508205671)));
}

HWY_INLINE DoubleVec power_of_two(DoubleVec x) {
    const Doubles d;
    // Adding this leaves the nearest whole number, with the exponent's bias, in the low bits of the mantissa.
    const auto shifter = hn::Set(d, 0x1.8p52 + 1023);
    const auto shifted = hn::Add(x, shifter);
    const auto scale = hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), shifted)));
    const auto rest = hn::Mul(hn::Sub(x, hn::Sub(shifted, shifter)), hn::Set(d, std::numbers::ln2));
    return hn::Mul(scale, horner(d, rest, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040));
}

template <Curve::Function Function>
HWY_INLINE DoubleVec shape(DoubleVec x, double octaves) {
    const Doubles d;
    using F = Curve::Function;
    if constexpr (Function == F::smoothstep) return hn::Mul(hn::Mul(x, x), horner(d, x, 3.0, -2.0));
    if constexpr (Function == F::sine) return quarter_sine(d, x);
    if constexpr (Function == F::cosine) return quarter_sine(d, hn::Sub(hn::Set(d, 1), x));
    if constexpr (Function == F::power) return power_of_two(hn::Mul(x, hn::Set(d, octaves)));
    return x;
}

template <Curve::Function Function, bool Multiply>
void trace(const Curve curve, float* values, Frames frames) {
    const Doubles d;
    const hn::Rebind<float, Doubles> narrow;
    const auto stride = hn::Set(d, static_cast<double>(lanes(d)));
    auto elapsed = hn::Iota(d, static_cast<double>(curve.elapsed));
    for (Frame i = 0; i < frames; i += lanes(d), elapsed = hn::Add(elapsed, stride)) {
        const auto progress = hn::Mul(hn::Add(elapsed, hn::Set(d, curve.lead)), hn::Set(d, curve.slope));
        const auto x = hn::Min(hn::ZeroIfNegative(progress), hn::Set(d, 1));
        auto value = hn::DemoteTo(narrow, horner(d, shape<Function>(x, curve.octaves), curve.offset, curve.scale));
        if constexpr (Multiply) value = hn::Mul(hn::LoadU(narrow, values + i), value);
        hn::StoreU(value, narrow, values + i);
    }
}

template <bool Multiply>
void trace_any(const Curve& curve, float* values, Frames frames) {
    using F = Curve::Function;
    switch (curve.function) {
        case F::identity: return trace<F::identity, Multiply>(curve, values, frames);
        case F::smoothstep: return trace<F::smoothstep, Multiply>(curve, values, frames);
        case F::sine: return trace<F::sine, Multiply>(curve, values, frames);
        case F::cosine: return trace<F::cosine, Multiply>(curve, values, frames);
        case F::power: return trace<F::power, Multiply>(curve, values, frames);
    }
}

}  // namespace

void fill_curve(const Curve& curve, float* values, Frames frames) { trace_any<false>(curve, values, frames); }
void multiply_by_curve(const Curve& curve, float* values, Frames frames) { trace_any<true>(curve, values, frames); }

void pan_gains(const float* pans, float* left, float* right, Frames frames) {
    const Floats d;
    const auto half = hn::Set(d, 0.5F);
    const auto root_two = hn::Set(d, std::numbers::sqrt2_v<float>);
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto lean = hn::Mul(hn::LoadU(d, pans + i), half);
        hn::StoreU(hn::Mul(root_two, quarter_sine(d, hn::Sub(half, lean))), d, left + i);
        hn::StoreU(hn::Mul(root_two, quarter_sine(d, hn::Add(half, lean))), d, right + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(fill_curve);
HWY_EXPORT(multiply_by_curve);
HWY_EXPORT(pan_gains);

void fill_curve(const Curve& curve, float* values, Frames frames) {
    HWY_DYNAMIC_DISPATCH(fill_curve)(curve, values, frames);
}
void multiply_by_curve(const Curve& curve, float* values, Frames frames) {
    HWY_DYNAMIC_DISPATCH(multiply_by_curve)(curve, values, frames);
}
void pan_gains(const float* pans, float* left, float* right, Frames frames) {
    HWY_DYNAMIC_DISPATCH(pan_gains)(pans, left, right, frames);
}

}  // namespace mixdown::kernels
#endif
