// A polyphase filter with blended phases, for rate conversion by awkward ratios. It vectorises across taps.
//
// On every target an output has 16 partial sums, tap t going to sum t % 16, and they combine halves first.
#include <algorithm>

#include "kernels/interpolate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolve.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr int kPartialSums = 16;

// The reduction needs to know the width, so targets whose width is only known at run time use four lanes.
#if HWY_ARCH_X86 || HWY_TARGET == HWY_SCALAR
using Taps = Floats;
#else
using Taps = hn::CappedTag<float, 4>;
#endif
using TapVec = hn::Vec<Taps>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Taps()));

/// Where each of a batch of outputs reads. A vector pass works them out ahead of the dot products.
struct Reads {
    static constexpr Frames kMost = 256;
    HWY_ALIGN std::int32_t whole[kMost + kMostLanes];
    HWY_ALIGN std::int32_t row[kMost + kMostLanes];  ///< In floats from the first row.
    HWY_ALIGN float blend[kMost + kMostLanes];       ///< How far toward the next row.
};

/// How far apart the outputs lie that merge<Sums>() joins, so that they end up in order.
constexpr Frames partner(int sums) { return sums == 1 ? 2 : sums == 2 ? 1 : 2 * kWidth / sums; }

/// Halves the partial sums of every output in `a` and `b` to `Sums`, and packs them all into one vector.
template <int Sums, class V>
HWY_INLINE V merge([[maybe_unused]] V a, [[maybe_unused]] V b) {
#if HWY_TARGET != HWY_SCALAR
    const Taps d;
    if constexpr (Sums == 1) {
        const hn::Repartition<double, Taps> pairs;
        const auto low = hn::InterleaveLower(pairs, hn::BitCast(pairs, a), hn::BitCast(pairs, b));
        const auto high = hn::InterleaveUpper(pairs, hn::BitCast(pairs, a), hn::BitCast(pairs, b));
        return hn::Add(hn::BitCast(d, low), hn::BitCast(d, high));
    }
    if constexpr (Sums == 2) return hn::Add(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (Sums == 4) {
        return hn::Add(V{_mm512_shuffle_f32x4(a.raw, b.raw, 0x88)}, V{_mm512_shuffle_f32x4(a.raw, b.raw, 0xdd)});
    }
#endif
    return hn::Add(hn::ConcatLowerLower(d, b, a), hn::ConcatUpperUpper(d, b, a));
#else
    return a;  // One lane leaves nothing to merge, so this is never called.
#endif
}

template <bool Stereo>
struct Filter {
    const float* left;
    const float* right;
    const float* rows;
    int taps;
    const Reads& reads;

    /// Partial sums `lane` to `lane + kWidth` of output `i`.
    HWY_INLINE void partial_sums(Frame i, int lane, TapVec& left_sum, TapVec& right_sum) const {
        const Taps d;
        const float* row = rows + reads.row[i] + lane;
        const std::ptrdiff_t first = reads.whole[i] + lane;
        const auto products = [&](int tap, TapVec& left_product, TapVec& right_product) HWY_ATTR {
            const auto weight =
                hn::Add(hn::Load(d, row + tap), hn::Mul(hn::Set(d, reads.blend[i]), hn::Load(d, row + taps + tap)));
            left_product = hn::Mul(weight, hn::LoadU(d, left + first + tap));
            right_product = Stereo ? hn::Mul(weight, hn::LoadU(d, right + first + tap)) : left_product;
        };
        products(0, left_sum, right_sum);
        HWY_UNROLL(3)
        for (int tap = kPartialSums; tap < taps; tap += kPartialSums) {
            TapVec left_product, right_product;
            products(tap, left_product, right_product);
            left_sum = hn::Add(left_sum, left_product);
            right_sum = hn::Add(right_sum, right_product);
        }
    }

    /// The same after the halvings that add whole vectors, down to `Sums` partial sums.
    template <int Sums>
    HWY_INLINE void halved(Frame i, int lane, TapVec& left_sum, TapVec& right_sum) const {
        if constexpr (Sums == kPartialSums) {
            partial_sums(i, lane, left_sum, right_sum);
        } else {
            TapVec left_upper, right_upper;
            halved<2 * Sums>(i, lane, left_sum, right_sum);
            halved<2 * Sums>(i, lane + Sums, left_upper, right_upper);
            left_sum = hn::Add(left_sum, left_upper);
            right_sum = hn::Add(right_sum, right_upper);
        }
    }

    /// Each halving within a vector makes room for a second output, so that at `Sums` = 1 every lane is an output.
    template <int Sums>
    HWY_INLINE void outputs(Frame i, TapVec& left_sums, TapVec& right_sums) const {
        if constexpr (Sums == kWidth) {
            halved<kWidth>(i, 0, left_sums, right_sums);
        } else {
            TapVec left_later, right_later;
            outputs<2 * Sums>(i, left_sums, right_sums);
            outputs<2 * Sums>(i + partner(Sums), left_later, right_later);
            left_sums = merge<Sums>(left_sums, left_later);
            right_sums = Stereo ? merge<Sums>(right_sums, right_later) : left_sums;
        }
    }
};

template <bool Stereo>
HWY_NOINLINE HWY_FLATTEN void convolve_as(ResamplerPlanes planes, const Polyphase& kernel, const Reads& reads,
                                          Frames frames) {
    const int before = kernel.taps / 2 - 1;
    const Filter<Stereo> filter{planes.left - before, Stereo ? planes.right - before : nullptr, kernel.rows,
                                kernel.taps, reads};
    for (Frame i = 0; i < frames; i += kWidth) {
        TapVec left, right;
        filter.template outputs<1>(i, left, right);
        hn::StoreU(left, Taps(), planes.left_out + i);
        if constexpr (Stereo) hn::StoreU(right, Taps(), planes.right_out + i);
    }
}

/// Makes outputs `done` to `done + frames`.
void convolve(ResamplerPlanes planes, const Polyphase& kernel, Reads& reads, Frames done, Frames frames) {
    // The outputs that only fill up the last vector read where the first one does, not beyond the input.
    hn::StoreU(hn::Set(Ints(), reads.whole[0]), Ints(), reads.whole + frames);
    planes.left_out += done;
    if (planes.right == nullptr) return convolve_as<false>(planes, kernel, reads, frames);
    planes.right_out += done;
    convolve_as<true>(planes, kernel, reads, frames);
}

}  // namespace

void convert_rate(ResamplerPlanes planes, std::int64_t phase, std::int64_t up, std::int64_t down,
                  const Polyphase& kernel, Frames frames) {
    const Ints d;
    const auto all = [&](std::int64_t value) HWY_ATTR { return hn::Set(d, static_cast<std::int32_t>(value)); };
    const auto rows_per_phase = hn::Set(Floats(), static_cast<float>(kernel.phases) / static_cast<float>(up));
    const auto whole_stride = all(lanes(d) * down / up);
    const auto phase_stride = all(lanes(d) * down % up);

    Reads reads;
    for (Frame i = 0; i < lanes(d); ++i) {
        const auto place = static_cast<std::int32_t>(phase + i * down);
        reads.whole[i] = place / static_cast<std::int32_t>(up);
        reads.row[i] = place % static_cast<std::int32_t>(up);
    }
    auto wholes = hn::Load(d, reads.whole);
    auto phases = hn::Load(d, reads.row);
    for (Frame done = 0; done < frames; done += Reads::kMost) {
        const Frames count = std::min(Reads::kMost, frames - done);
        for (Frame i = 0; i < count; i += lanes(d)) {
            hn::Store(wholes, d, reads.whole + i);
            const auto place = hn::Mul(hn::ConvertTo(Floats(), phases), rows_per_phase);
            const auto row = hn::Min(hn::ConvertTo(d, place), all(kernel.phases - 1));
            hn::Store(hn::Mul(row, all(2 * kernel.taps)), d, reads.row + i);
            hn::Store(hn::Sub(place, hn::ConvertTo(Floats(), row)), Floats(), reads.blend + i);
            phases = hn::Add(phases, phase_stride);
            const auto wrapped = hn::Gt(phases, all(up - 1));
            phases = hn::Sub(phases, hn::IfThenElseZero(wrapped, all(up)));
            wholes = hn::Sub(hn::Add(wholes, whole_stride), hn::VecFromMask(d, wrapped));
        }
        convolve(planes, kernel, reads, done, count);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(convert_rate);

void convert_rate(ResamplerPlanes planes, std::int64_t phase, std::int64_t up, std::int64_t down,
                  const Polyphase& kernel, Frames frames) {
    HWY_DYNAMIC_DISPATCH(convert_rate)(planes, phase, up, down, kernel, frames);
}

}  // namespace mixdown::kernels
#endif
