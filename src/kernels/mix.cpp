#include "kernels/mix.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mix.cpp"
#include <hwy/foreach_target.h>

#include "kernels/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

HWY_FLATTEN void mix(std::span<const MixInput> inputs, StereoBlock bus, Onto onto) {
    with_layout(inputs.front().samples.layout, [=](auto format) HWY_ATTR {
        const Floats d;
        const Frames n = lanes(d);
        std::array<MixInput, kMostMixInputs> scaled;
        const std::span all(scaled.data(), inputs.size());
        for (std::size_t k = 0; k < all.size(); ++k)
            all[k] = {inputs[k].samples, inputs[k].left_gain * format.kUnit, inputs[k].right_gain * format.kUnit};
        const auto add = [&](const MixInput& input, Frame at, FloatVec& left, FloatVec& right) HWY_ATTR {
            left = hn::Add(left, hn::Mul(format.left(input.samples, at), hn::Set(d, input.left_gain)));
            right = hn::Add(right, hn::Mul(format.right(input.samples, at), hn::Set(d, input.right_gain)));
        };
        const auto load = [&](const float* from)
                              HWY_ATTR { return onto == Onto::block ? hn::LoadU(d, from) : hn::Zero(d); };
        Frame i = 0;
        // Four vectors a side stay in registers while every input passes.
        for (; i + 4 * n <= bus.frames; i += 4 * n) {
            float* left = bus.left + i;
            float* right = bus.right + i;
            auto l0 = load(left), l1 = load(left + n);
            auto l2 = load(left + 2 * n), l3 = load(left + 3 * n);
            auto r0 = load(right), r1 = load(right + n);
            auto r2 = load(right + 2 * n), r3 = load(right + 3 * n);
            for (const MixInput& input : all) {
                add(input, i, l0, r0);
                add(input, i + n, l1, r1);
                add(input, i + 2 * n, l2, r2);
                add(input, i + 3 * n, l3, r3);
            }
            const auto store = [&](Frames offset, FloatVec left_sum, FloatVec right_sum) HWY_ATTR {
                hn::StoreU(left_sum, d, left + offset);
                hn::StoreU(right_sum, d, right + offset);
            };
            store(0, l0, r0);
            store(n, l1, r1);
            store(2 * n, l2, r2);
            store(3 * n, l3, r3);
        }
        for (; i < bus.frames; i += n) {
            auto left = load(bus.left + i);
            auto right = load(bus.right + i);
            for (const MixInput& input : all) add(input, i, left, right);
            store_within(left, d, bus.left + i, bus.frames - i);
            store_within(right, d, bus.right + i, bus.frames - i);
        }
    });
}

HWY_FLATTEN void mix_along(const MixInput& input, const float* left_curve, const float* right_curve, StereoBlock bus) {
    with_layout(input.samples.layout, [=](auto format) HWY_ATTR {
        const Floats d;
        const auto add = [&](FloatVec samples, const float* curve, float gain, float* side, Frame i) HWY_ATTR {
            if constexpr (format.kUnit != 1) samples = hn::Mul(samples, hn::Set(d, format.kUnit));
            const auto shaped = hn::Mul(hn::Mul(samples, hn::LoadU(d, curve + i)), hn::Set(d, gain));
            store_within(hn::Add(hn::LoadU(d, side + i), shaped), d, side + i, bus.frames - i);
        };
        for (Frame i = 0; i < bus.frames; i += lanes(d)) {
            const auto left = format.left(input.samples, i);
            const auto right = format.right(input.samples, i);
            add(left, left_curve, input.left_gain, bus.left, i);
            add(right, right_curve, input.right_gain, bus.right, i);
        }
    });
}

namespace {

template <typename Gain>
HWY_INLINE void scale_by(std::span<float> values, const Gain& gain) {
    const Floats d;
    const auto count = static_cast<Frames>(values.size());
    for (Frame i = 0; i < count; i += lanes(d)) {
        store_within(hn::Mul(hn::LoadU(d, values.data() + i), gain(i)), d, values.data() + i, count - i);
    }
}

}  // namespace

void fill(std::span<float> values, float value) {
    const Floats d;
    const Frames count = std::ssize(values);
    for (Frame i = 0; i < count; i += lanes(d)) store_within(hn::Set(d, value), d, values.data() + i, count - i);
}

void scale(std::span<float> values, float gain) {
    scale_by(values, [=](Frame /*i*/) HWY_ATTR { return hn::Set(Floats(), gain); });
}

void scale_along(std::span<float> values, const float* curve) {
    scale_by(values, [=](Frame i) HWY_ATTR { return hn::LoadU(Floats(), curve + i); });
}

void mix_percent(const float* samples, std::int32_t percent, double* sums, Frames frames) {
    const Doubles d;
    const hn::Rebind<float, Doubles> narrow;
    const auto rounder = hn::Set(d, 0x1.8p52);
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto scaled = hn::Mul(hn::PromoteTo(d, hn::LoadU(narrow, samples + i)), hn::Set(d, 32768));
        const auto bounded = hn::Min(hn::Max(scaled, hn::Set(d, -32768)), hn::Set(d, 32767));
        const auto whole = hn::Sub(hn::Add(bounded, rounder), rounder);
        const auto share = hn::Trunc(hn::Div(hn::Mul(whole, hn::Set(d, percent)), hn::Set(d, 100)));
        store_within(hn::Add(hn::LoadU(d, sums + i), share), d, sums + i, frames - i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(mix);
HWY_EXPORT(mix_along);
HWY_EXPORT(fill);
HWY_EXPORT(scale);
HWY_EXPORT(scale_along);
HWY_EXPORT(mix_percent);

void mix(std::span<const MixInput> inputs, StereoBlock bus, Onto onto) { HWY_DYNAMIC_DISPATCH(mix)(inputs, bus, onto); }
void mix_along(const MixInput& input, const float* left_curve, const float* right_curve, StereoBlock bus) {
    HWY_DYNAMIC_DISPATCH(mix_along)(input, left_curve, right_curve, bus);
}
void fill(std::span<float> values, float value) { HWY_DYNAMIC_DISPATCH(fill)(values, value); }
void scale(std::span<float> values, float gain) { HWY_DYNAMIC_DISPATCH(scale)(values, gain); }
void scale_along(std::span<float> values, const float* curve) { HWY_DYNAMIC_DISPATCH(scale_along)(values, curve); }
void mix_percent(const float* samples, std::int32_t percent, double* sums, Frames frames) {
    HWY_DYNAMIC_DISPATCH(mix_percent)(samples, percent, sums, frames);
}

}  // namespace mixdown::kernels
#endif
