#include "kernels/spectral_phases.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spectral_phases.cpp"
#include <hwy/foreach_target.h>

#include "kernels/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// Takes whole turns off. Adding a number whose last place is 1 rounds to the nearest whole number.
HWY_INLINE FloatVec principal_angle(FloatVec turns) {
    const auto rounder = hn::Set(Floats(), 0x1.8p23F);
    return hn::Sub(turns, hn::Sub(hn::Add(turns, rounder), rounder));
}

/// Within 2e-6 turns, by formula 4.4.47 of Abramowitz and Stegun.
HWY_INLINE FloatVec angle_of(FloatVec real, FloatVec imaginary) {
    const Floats d;
    const auto across = hn::Abs(real);
    const auto up = hn::Abs(imaginary);
    const auto steep = hn::Gt(up, across);
    const auto longer = hn::Max(hn::Max(across, up), hn::Set(d, 1e-36F));
    const auto slope = hn::Div(hn::IfThenElse(steep, across, up), longer);
    const auto series = horner(d, hn::Mul(slope, slope), 0.9998660F, -0.3302995F, 0.1801410F, -0.0851330F, 0.0208351F);
    auto turns = hn::Mul(hn::Mul(slope, series), hn::Set(d, std::numbers::inv_pi_v<float> / 2));
    turns = hn::IfThenElse(steep, hn::Sub(hn::Set(d, 0.25F), turns), turns);
    turns = hn::IfThenElse(hn::Lt(real, hn::Zero(d)), hn::Sub(hn::Set(d, 0.5F), turns), turns);
    return hn::IfThenElse(hn::Lt(imaginary, hn::Zero(d)), hn::Neg(turns), turns);
}

}  // namespace

void advance_angles(const VocoderHop& hop, ConstBins cross, float* angles, Frames count) {
    const Floats d;
    const Words words;
    const Frames surplus = hop.output - hop.input;
    const auto surplus_share = hn::Set(d, static_cast<float>(surplus) / static_cast<float>(hop.input));
    const auto last_step = hn::Set(words, static_cast<std::uint32_t>(hop.size - 1));
    const auto step = hn::Set(d, 1 / static_cast<float>(hop.size));
    for (Frame i = 0; i < count; i += lanes(d)) {
        // What the centre of each bin turns through. In integers, the whole turns drop out exactly.
        const auto turned_in = [&](Frames frames) HWY_ATTR {
            const auto steps = hn::Mul(hn::Iota(words, static_cast<std::uint32_t>(i)),
                                       hn::Set(words, static_cast<std::uint32_t>(frames)));
            return hn::Mul(hn::ConvertTo(d, hn::BitCast(Ints(), hn::And(steps, last_step))), step);
        };
        const auto measured = angle_of(hn::LoadU(d, cross.real + i), hn::LoadU(d, cross.imaginary + i));
        const auto deviation = principal_angle(hn::Sub(measured, turned_in(hop.input)));
        const auto advance = hn::Add(turned_in(surplus), hn::Mul(deviation, surplus_share));
        hn::StoreU(principal_angle(hn::Add(hn::LoadU(d, angles + i), advance)), d, angles + i);
    }
}

void find_strongest_neighbours(const float* powers, Frames reach, std::int32_t* neighbours, Frames count) {
    const Floats d;
    const Ints ints;
    for (Frame i = 0; i < count; i += lanes(d)) {
        auto strongest = hn::LoadU(d, powers + i);
        auto offset = hn::Zero(ints);
        const auto consider = [&](Frames distance) HWY_ATTR {
            const auto power = hn::LoadU(d, powers + i + distance);
            const auto stronger = hn::RebindMask(ints, hn::Gt(power, strongest));
            offset = hn::IfThenElse(stronger, hn::Set(ints, static_cast<std::int32_t>(distance)), offset);
            strongest = hn::Max(strongest, power);
        };
        for (Frames distance = 1; distance <= reach; ++distance) {
            consider(-distance);
            consider(distance);
        }
        hn::StoreU(hn::Add(hn::Iota(ints, static_cast<std::int32_t>(i)), offset), ints, neighbours + i);
    }
}

// The Taylor series of half the angle, and then the formulas for a double angle.
void angles_to_rotations(const float* angles, Bins to, Frames count) {
    const Floats d;
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto half = hn::Mul(hn::LoadU(d, angles + i), hn::Set(d, std::numbers::pi_v<float>));
        const auto square = hn::Mul(half, half);
        const auto sine = hn::Mul(
            half, horner(d, square, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362'880, -1.0F / 39'916'800));
        const auto cosine =
            horner(d, square, 1.0F, -1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40'320, -1.0F / 3'628'800);
        const auto twice_sine = hn::Add(sine, sine);
        hn::StoreU(hn::Sub(hn::Set(d, 1.0F), hn::Mul(twice_sine, sine)), d, to.real + i);
        hn::StoreU(hn::Mul(twice_sine, cosine), d, to.imaginary + i);
    }
}

void rotate_bins(ConstBins bins, ConstBins rotations, Bins to, Frames count) {
    const Floats d;
    for (Frame i = 0; i < count; i += lanes(d)) {
        auto real = hn::LoadU(d, bins.real + i);
        auto imaginary = hn::LoadU(d, bins.imaginary + i);
        multiply_complex(real, imaginary, hn::LoadU(d, rotations.real + i), hn::LoadU(d, rotations.imaginary + i));
        hn::StoreU(real, d, to.real + i);
        hn::StoreU(imaginary, d, to.imaginary + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(advance_angles);
HWY_EXPORT(find_strongest_neighbours);
HWY_EXPORT(angles_to_rotations);
HWY_EXPORT(rotate_bins);

void advance_angles(const VocoderHop& hop, ConstBins cross, float* angles, Frames count) {
    HWY_DYNAMIC_DISPATCH(advance_angles)(hop, cross, angles, count);
}
void find_strongest_neighbours(const float* powers, Frames reach, std::int32_t* neighbours, Frames count) {
    HWY_DYNAMIC_DISPATCH(find_strongest_neighbours)(powers, reach, neighbours, count);
}
void angles_to_rotations(const float* angles, Bins to, Frames count) {
    HWY_DYNAMIC_DISPATCH(angles_to_rotations)(angles, to, count);
}
void rotate_bins(ConstBins bins, ConstBins rotations, Bins to, Frames count) {
    HWY_DYNAMIC_DISPATCH(rotate_bins)(bins, rotations, to, count);
}

}  // namespace mixdown::kernels
#endif
