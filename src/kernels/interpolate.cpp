// The short interpolators, vectorised across frames. The sinc is in convolve.cpp.
#include "kernels/interpolate.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/interpolate.cpp"
#include <hwy/foreach_target.h>

#include "kernels/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// How the samples round each lane's position are fetched. Near a step of 1 they lie close, and permutes beat gathers.
enum class Fetch {
    one_window,   ///< All the taps of a vector of frames lie in two vectors.
    tap_windows,  ///< Each tap's do.
    gather,
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr bool kCanPermute = true;

/// `index` is below twice the lanes.
HWY_INLINE FloatVec permuted(const float* window, IntVec index) {
    const Floats d;
    const auto lower = hn::LoadU(d, window);
    const auto upper = hn::LoadU(d, window + lanes(d));
#if HWY_TARGET <= HWY_AVX3
    return FloatVec{_mm512_permutex2var_ps(lower.raw, index.raw, upper.raw)};
#else
    return FloatVec{_mm256_blendv_ps(_mm256_permutevar8x32_ps(lower.raw, index.raw),
                                     _mm256_permutevar8x32_ps(upper.raw, index.raw),
                                     _mm256_castsi256_ps(hn::ShiftLeft<28>(index).raw))};
#endif
}
#else
constexpr bool kCanPermute = false;

HWY_INLINE FloatVec permuted(const float* window, IntVec index) { return hn::GatherIndex(Floats(), window, index); }
#endif

/// `tap(k)` gives the samples k frames on from each lane's position.
struct Linear {
    static constexpr int kFirstTap = 0;
    static constexpr int kTaps = 2;

    template <typename Tap>
    static HWY_INLINE FloatVec between(const Tap& tap, FloatVec fraction) {
        const auto here = tap(0);
        return hn::Add(here, hn::Mul(fraction, hn::Sub(tap(1), here)));
    }
};

struct Hermite {
    static constexpr int kFirstTap = -1;
    static constexpr int kTaps = 4;

    template <typename Tap>
    static HWY_INLINE FloatVec between(const Tap& tap, FloatVec fraction) {
        const auto half = hn::Set(Floats(), 0.5F);
        const auto here = tap(0);
        const auto next = tap(1);
        const auto rise = hn::Sub(next, here);
        const auto slope_here = hn::Mul(hn::Sub(next, tap(-1)), half);
        const auto slope_next = hn::Mul(hn::Sub(tap(2), here), half);
        const auto bow = hn::Sub(rise, slope_here);
        const auto cubic = hn::Sub(hn::Sub(slope_next, rise), bow);
        const auto quadratic = hn::Add(hn::Sub(bow, cubic), hn::Mul(fraction, cubic));
        return hn::Add(here, hn::Mul(fraction, hn::Add(slope_here, hn::Mul(fraction, quadratic))));
    }
};

template <typename Curve, Fetch How>
HWY_FLATTEN void interpolate_plane(const float* input, float* output, Walk walk, Frames frames,
                                   std::int32_t last_whole) {
    const Floats d;
    for_each_position(walk, frames, [&](Frame i, WordVec high, WordVec low, std::int32_t first) HWY_ATTR {
        const auto fraction = horner(d, hn::ConvertTo(d, as_signed(low)), 0.5F, 0x1p-32F);
        // The lanes past the last frame may lie far off, where a gather must not reach.
        const auto index = How != Fetch::gather
                               ? hn::Sub(as_signed(high), hn::Set(Ints(), first))
                               : as_signed(hn::Min(high, hn::Set(Words(), static_cast<std::uint32_t>(last_whole))));
        const auto tap = [&](int offset) HWY_ATTR {
            if constexpr (How == Fetch::one_window) {
                return permuted(input + first + Curve::kFirstTap,
                                hn::Add(index, hn::Set(Ints(), offset - Curve::kFirstTap)));
            }
            return How == Fetch::gather ? hn::GatherIndex(d, input + offset, index)
                                        : permuted(input + first + offset, index);
        };
        hn::StoreU(Curve::between(tap, fraction), d, output + i);
    });
}

template <typename Curve>
void interpolate(Planes planes, Walk walk, Frames frames) {
    const Frames last = frames - 1;
    const auto last_whole =
        static_cast<std::int32_t>((walk.position + last * walk.step + last * (last - 1) / 2 * walk.slope) >> 32);
    const std::int64_t fastest = std::max(walk.step, walk.step + frames * walk.slope);
    auto plane = interpolate_plane<Curve, Fetch::gather>;
    if constexpr (kCanPermute) {
        const Frames width = lanes(Floats());
        if (fastest <= 2 * kUnitStep) plane = interpolate_plane<Curve, Fetch::tap_windows>;
        if (fastest * (width - 1) <= (2 * width - Curve::kTaps) * kUnitStep)
            plane = interpolate_plane<Curve, Fetch::one_window>;
    }
    plane(planes.left, planes.left_out, walk, frames, last_whole);
    if (planes.right != nullptr) plane(planes.right, planes.right_out, walk, frames, last_whole);
}

}  // namespace

void interpolate_linear(Planes planes, Walk walk, Frames frames) { interpolate<Linear>(planes, walk, frames); }
void interpolate_cubic(Planes planes, Walk walk, Frames frames) { interpolate<Hermite>(planes, walk, frames); }

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(interpolate_linear);
HWY_EXPORT(interpolate_cubic);

void interpolate_linear(Planes planes, Walk walk, Frames frames) {
    HWY_DYNAMIC_DISPATCH(interpolate_linear)(planes, walk, frames);
}
void interpolate_cubic(Planes planes, Walk walk, Frames frames) {
    HWY_DYNAMIC_DISPATCH(interpolate_cubic)(planes, walk, frames);
}

}  // namespace mixdown::kernels
#endif
