// Polynomial interpolators, vectorised across frames, which fade and mix in the same pass.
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

/// How the samples round each lane's position are fetched. Both ways beat a gather.
enum class Fetch {
    nearby,  ///< With AVX-512, by permuting two vectors; else, near a step of 1, by choosing between two loads.
    apart,   ///< Each lane loads a row of taps, and the rows are transposed.
};

/// The samples from each lane's first tap on. They are references, because a scalable vector cannot be a member. The
/// compiler drops the fetches of those that a curve does not weigh.
struct TapWindow {
    FloatVec &t0, &t1, &t2, &t3, &t4, &t5;

    template <typename Fetcher>
    HWY_INLINE void fetch(const Fetcher& tap) const {
        t0 = tap(0);
        t1 = tap(1);
        t2 = tap(2);
        t3 = tap(3);
        t4 = tap(4);
        t5 = tap(5);
    }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
/// Whether all lanes' positions lie within two vectors.
HWY_INLINE bool lie_near(std::int64_t /*slowest*/, std::int64_t fastest) { return 15 * fastest <= 31 * kUnitStep; }

HWY_INLINE void fetch_nearby(const TapWindow& taps, const float* input, WordVec high, WordVec /*low*/,
                             std::uint64_t first, bool /*slow*/) {
    const auto within = hn::Sub(high, hn::Set(Words(), static_cast<std::uint32_t>(first >> 32)));
    const float* window = input + (first >> 32);
    taps.fetch([&](int k) HWY_ATTR {
        return FloatVec{
            _mm512_permutex2var_ps(_mm512_loadu_ps(window + k), within.raw, _mm512_loadu_ps(window + k + 16))};
    });
}
#else
/// Whether the last lane slips by less than one frame, in one direction, against a step of 1.
HWY_INLINE bool lie_near(std::int64_t slowest, std::int64_t fastest) {
    const std::int64_t slip = std::max(fastest - kUnitStep, kUnitStep - slowest) * (lanes(Floats()) - 1);
    return slip < kUnitStep && (slowest >= kUnitStep || fastest < kUnitStep) && lanes(Floats()) > 1;
}

/// A lane has slipped if its fraction has wrapped round since the first lane's.
HWY_INLINE void fetch_nearby(const TapWindow& taps, const float* input, WordVec /*high*/, WordVec low,
                             std::uint64_t first, bool slow) {
    const Floats d;
    const auto first_low = as_signed(hn::Set(Words(), static_cast<std::uint32_t>(first) ^ kLowBias));
    const auto slipped =
        hn::RebindMask(d, slow ? hn::Gt(as_signed(low), first_low) : hn::Lt(as_signed(low), first_low));
    const float* window = input + (first >> 32);
    const float* other = slow ? window - 1 : window + 1;
    taps.fetch([&](int k)
                   HWY_ATTR { return hn::IfThenElse(slipped, hn::LoadU(d, other + k), hn::LoadU(d, window + k)); });
}
#endif

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_SVE
HWY_INLINE void fetch_apart(const TapWindow& taps, const float* input, IntVec index) {
    taps.fetch([&](int k) HWY_ATTR { return hn::GatherIndex(Floats(), input + k, index); });
}
#else
/// Four values from the place of every fourth lane.
template <class D>
HWY_INLINE hn::Vec<D> load_rows(D d, const float* input, const std::int32_t* places) {
    if constexpr (hn::MaxLanes(D()) > 4) {
        const hn::Half<D> half;
        return hn::Combine(d, load_rows(half, input, places + lanes(half)), load_rows(half, input, places));
    } else {
        return hn::LoadU(d, input + *places);
    }
}

/// Transposes the rows that start at each lane's place.
HWY_INLINE void fetch_four(const float* input, const std::int32_t* places, FloatVec& t0, FloatVec& t1, FloatVec& t2,
                           FloatVec& t3) {
    const Floats d;
    const auto row0 = load_rows(d, input, places);
    const auto row1 = load_rows(d, input, places + 1);
    const auto row2 = load_rows(d, input, places + 2);
    const auto row3 = load_rows(d, input, places + 3);
    const auto early_even = hn::InterleaveLower(d, row0, row2);
    const auto early_odd = hn::InterleaveLower(d, row1, row3);
    const auto late_even = hn::InterleaveUpper(d, row0, row2);
    const auto late_odd = hn::InterleaveUpper(d, row1, row3);
    t0 = hn::InterleaveLower(d, early_even, early_odd);
    t1 = hn::InterleaveUpper(d, early_even, early_odd);
    t2 = hn::InterleaveLower(d, late_even, late_odd);
    t3 = hn::InterleaveUpper(d, late_even, late_odd);
}

HWY_INLINE void fetch_apart(const TapWindow& taps, const float* input, IntVec index) {
    HWY_ALIGN std::array<std::int32_t, kMostLanes> places;
    hn::Store(index, Ints(), places.data());
    FloatVec unused;
    fetch_four(input, places.data(), taps.t0, taps.t1, taps.t2, taps.t3);
    fetch_four(input + 4, places.data(), taps.t4, taps.t5, unused, unused);
}
#endif

// `offset` is the position's fraction less a half.

struct Linear {
    static constexpr int kFirstTap = 0;

    static HWY_INLINE FloatVec between(const TapWindow& taps, FloatVec offset) {
        return hn::Add(taps.t0, hn::Mul(hn::Add(offset, hn::Set(Floats(), 0.5F)), hn::Sub(taps.t1, taps.t0)));
    }
};

struct Hermite {
    static constexpr int kFirstTap = -1;

    static HWY_INLINE FloatVec between(const TapWindow& taps, FloatVec offset) {
        const auto half = hn::Set(Floats(), 0.5F);
        const auto fraction = hn::Add(offset, half);
        const auto rise = hn::Sub(taps.t2, taps.t1);
        const auto slope_here = hn::Mul(hn::Sub(taps.t2, taps.t0), half);
        const auto slope_next = hn::Mul(hn::Sub(taps.t3, taps.t1), half);
        const auto bow = hn::Sub(rise, slope_here);
        const auto cubic = hn::Sub(hn::Sub(slope_next, rise), bow);
        const auto quadratic = hn::Add(hn::Sub(bow, cubic), hn::Mul(fraction, cubic));
        return hn::Add(taps.t1, hn::Mul(fraction, hn::Add(slope_here, hn::Mul(fraction, quadratic))));
    }
};

/// Six taps of degree 5, optimised for an oversampled input (Niemitalo, 2001) by tools/design_filters.py. Images
/// are over 100 dB down. Even powers weigh the sums of mirrored taps, and odd powers their differences.
struct Quintic {
    static constexpr int kFirstTap = -2;
    static constexpr std::array<std::array<float, 3>, 6> kTerms{{{0.395402171F, 0.101183193F, 0.003412544984F},
                                                                 {0.2552135253F, 0.2191152322F, 0.01751406242F},
                                                                 {-0.1792494366F, 0.1436397034F, 0.035719225F},
                                                                 {-0.1372399561F, -0.01444670121F, 0.0363237453F},
                                                                 {0.03558130608F, -0.05203688747F, 0.01589291794F},
                                                                 {0.03636807208F, -0.01407547769F, -0.001009600798F}}};

    /// Terms `First`, `First` + 2 and `First` + 4, by Horner's rule in the offset's square.
    template <int First>
    static HWY_INLINE FloatVec every_other(FloatVec inner, FloatVec middle, FloatVec outer, FloatVec square) {
        const Floats d;
        const auto term = hn::Add(
            hn::Add(hn::Mul(outer, hn::Set(d, kTerms[First][2])), hn::Mul(middle, hn::Set(d, kTerms[First][1]))),
            hn::Mul(inner, hn::Set(d, kTerms[First][0])));
        if constexpr (First + 2 < kTerms.size())
            return hn::Add(term, hn::Mul(square, every_other<First + 2>(inner, middle, outer, square)));
        return term;
    }

    static HWY_INLINE FloatVec between(const TapWindow& taps, FloatVec offset) {
        const auto& [t0, t1, t2, t3, t4, t5] = taps;
        const auto square = hn::Mul(offset, offset);
        const auto even = every_other<0>(hn::Add(t3, t2), hn::Add(t4, t1), hn::Add(t5, t0), square);
        const auto odd = every_other<1>(hn::Sub(t3, t2), hn::Sub(t4, t1), hn::Sub(t5, t0), square);
        return hn::Add(even, hn::Mul(offset, odd));
    }
};

template <typename Curve, Fetch How>
HWY_NOINLINE HWY_FLATTEN void interpolate_by(const float* input, Position walk, const Outlet& outlet, Frames frames) {
    const Floats d;
    const Frames last = frames - 1;
    const auto last_whole =
        static_cast<std::int32_t>((walk.position + last * walk.step + last * (last - 1) / 2 * walk.slope) >> 32);
    const bool slow = walk.step < kUnitStep;
    // No store can change a copy.
    float* const left = outlet.left;
    float* const right = outlet.right;
    const float* const curve = outlet.curve;
    const bool adds = outlet.gains.has_value();
    const std::array<float, 2> gains = outlet.gains.value_or(std::array<float, 2>{});
    input += Curve::kFirstTap;
    for_each_position(walk, frames, [&](Frame i, WordVec high, WordVec low, std::uint64_t first) HWY_ATTR {
        FloatVec t0, t1, t2, t3, t4, t5;
        const TapWindow taps{t0, t1, t2, t3, t4, t5};
        if constexpr (How == Fetch::nearby) {
            fetch_nearby(taps, input, high, low, first, slow);
        } else {
            // The lanes past the last frame may lie far off, where a load must not reach.
            fetch_apart(taps, input,
                        as_signed(hn::Min(high, hn::Set(Words(), static_cast<std::uint32_t>(last_whole)))));
        }
        auto samples = Curve::between(taps, hn::Mul(hn::ConvertTo(d, as_signed(low)), hn::Set(d, 0x1p-32F)));
        if (!adds) return hn::StoreU(samples, d, left + i);
        if (curve != nullptr) samples = hn::Mul(samples, hn::LoadU(d, curve + i));
        const auto add = [&](float* side, float gain) HWY_ATTR {
            if (side != nullptr)
                store_within(hn::Add(hn::LoadU(d, side + i), hn::Mul(samples, hn::Set(d, gain))), d, side + i,
                             frames - i);
        };
        add(left, gains[0]);
        add(right, gains[1]);
    });
}

template <typename Curve>
void interpolate_along(const float* input, Position walk, const Outlet& outlet, Frames frames) {
    const std::int64_t last_step = walk.step + frames * walk.slope;
    if (lie_near(std::min(walk.step, last_step), std::max(walk.step, last_step)))
        return interpolate_by<Curve, Fetch::nearby>(input, walk, outlet, frames);
    interpolate_by<Curve, Fetch::apart>(input, walk, outlet, frames);
}

}  // namespace

void interpolate(Interpolator kind, const float* input, Position walk, const Outlet& outlet, Frames frames) {
    switch (kind) {
        case Interpolator::linear: return interpolate_along<Linear>(input, walk, outlet, frames);
        case Interpolator::cubic: return interpolate_along<Hermite>(input, walk, outlet, frames);
        case Interpolator::quintic: return interpolate_along<Quintic>(input, walk, outlet, frames);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(interpolate);

void interpolate(Interpolator kind, const float* input, Position position, const Outlet& outlet, Frames frames) {
    HWY_DYNAMIC_DISPATCH(interpolate)(kind, input, position, outlet, frames);
}

}  // namespace mixdown::kernels
#endif
