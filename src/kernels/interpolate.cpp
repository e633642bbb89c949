// The short interpolators, vectorised across frames. The sinc is in convolve.cpp.
#include "kernels/interpolate.h"

#include <algorithm>
#include <array>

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

#if HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3 || HWY_TARGET == HWY_NEON
/// Gives `tap(k)`, the samples k frames on from each lane's `index`, for k from 0 to 3. These targets have four lanes
/// and no gather, and one that is emulated is slower than scalar code, so each lane loads a row to be transposed.
HWY_INLINE auto gathered(const float* input, IntVec index) {
    const Floats d;
    HWY_ALIGN std::array<std::int32_t, 4> at;
    hn::Store(index, Ints(), at.data());
    const auto row = [&](int lane) HWY_ATTR { return hn::LoadU(d, input + at[lane]); };
    const auto early_01 = hn::InterleaveLower(d, row(0), row(1));
    const auto early_23 = hn::InterleaveLower(d, row(2), row(3));
    const auto late_01 = hn::InterleaveUpper(d, row(0), row(1));
    const auto late_23 = hn::InterleaveUpper(d, row(2), row(3));
    return [=](int k) HWY_ATTR {
        const auto lanes_01 = k < 2 ? early_01 : late_01;
        const auto lanes_23 = k < 2 ? early_23 : late_23;
        return k % 2 == 0 ? hn::ConcatLowerLower(d, lanes_23, lanes_01) : hn::ConcatUpperUpper(d, lanes_23, lanes_01);
    };
}
#else
HWY_INLINE auto gathered(const float* input, const IntVec& index) {
    return [input, &index](int k) HWY_ATTR { return hn::GatherIndex(Floats(), input + k, index); };
}
#endif

/// `tap(k)` gives the samples kFirstTap + k frames on from each lane's position.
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
        const auto here = tap(1);
        const auto next = tap(2);
        const auto rise = hn::Sub(next, here);
        const auto slope_here = hn::Mul(hn::Sub(next, tap(0)), half);
        const auto slope_next = hn::Mul(hn::Sub(tap(3), here), half);
        const auto bow = hn::Sub(rise, slope_here);
        const auto cubic = hn::Sub(hn::Sub(slope_next, rise), bow);
        const auto quadratic = hn::Add(hn::Sub(bow, cubic), hn::Mul(fraction, cubic));
        return hn::Add(here, hn::Mul(fraction, hn::Add(slope_here, hn::Mul(fraction, quadratic))));
    }
};

template <typename Curve, Fetch How>
HWY_FLATTEN void interpolate_plane(const float* input, float* output, Position walk, Frames frames,
                                   std::int32_t last_whole) {
    const Floats d;
    for_each_position(walk, frames, [&](Frame i, WordVec high, WordVec low, std::int32_t first) HWY_ATTR {
        const auto fraction = horner(d, hn::ConvertTo(d, as_signed(low)), 0.5F, 0x1p-32F);
        if constexpr (How == Fetch::gather) {
            // The lanes past the last frame may lie far off, where a gather must not reach.
            const auto index = as_signed(hn::Min(high, hn::Set(Words(), static_cast<std::uint32_t>(last_whole))));
            hn::StoreU(Curve::between(gathered(input + Curve::kFirstTap, index), fraction), d, output + i);
        } else {
            const float* window = input + first + Curve::kFirstTap;
            const auto index = hn::Sub(as_signed(high), hn::Set(Ints(), first));
            const auto tap = [&](int k) HWY_ATTR {
                return How == Fetch::one_window ? permuted(window, hn::Add(index, hn::Set(Ints(), k)))
                                                : permuted(window + k, index);
            };
            hn::StoreU(Curve::between(tap, fraction), d, output + i);
        }
    });
}

template <typename Curve>
void interpolate(ResamplerPlanes planes, Position walk, Frames frames) {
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

void interpolate_linear(ResamplerPlanes planes, Position walk, Frames frames) {
    interpolate<Linear>(planes, walk, frames);
}
void interpolate_cubic(ResamplerPlanes planes, Position walk, Frames frames) {
    interpolate<Hermite>(planes, walk, frames);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(interpolate_linear);
HWY_EXPORT(interpolate_cubic);

void interpolate_linear(ResamplerPlanes planes, Position position, Frames frames) {
    HWY_DYNAMIC_DISPATCH(interpolate_linear)(planes, position, frames);
}
void interpolate_cubic(ResamplerPlanes planes, Position position, Frames frames) {
    HWY_DYNAMIC_DISPATCH(interpolate_cubic)(planes, position, frames);
}

}  // namespace mixdown::kernels
#endif
