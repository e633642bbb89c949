// Spreads a 64-bit Position over the lanes of a vector, exactly. Compiled once for each target.
#if defined(MIXDOWN_KERNELS_WALK) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_WALK
#undef MIXDOWN_KERNELS_WALK
#else
#define MIXDOWN_KERNELS_WALK
#endif

#include "kernels/interpolate.h"
#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

/// Low words are kept with their top bit flipped, so that a signed comparison, which every target has, finds a carry.
inline constexpr std::uint32_t kLowBias = 0x8000'0000;

HWY_INLINE IntVec as_signed(WordVec words) { return hn::BitCast(Ints(), words); }

HWY_INLINE void add_wide(WordVec& high, WordVec& biased_low, WordVec add_high, WordVec add_low) {
    const auto sum = hn::Add(biased_low, add_low);
    const auto carry = hn::RebindMask(Words(), hn::Lt(as_signed(sum), as_signed(biased_low)));
    high = hn::Add(high, add_high);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    high.raw = _mm512_mask_add_epi32(high.raw, carry.raw, high.raw, _mm512_set1_epi32(1));
#else
    high = hn::Sub(high, hn::VecFromMask(Words(), carry));
#endif
    biased_low = sum;
}

/// The high and the biased low words of first, first + step, and so on, with `step` growing by `slope`.
HWY_INLINE void spread(std::uint64_t first, std::uint64_t step, std::uint64_t slope, WordVec& high, WordVec& low) {
    const Words d;
    const auto lane = hn::Iota(d, 0);
    const auto triangle = hn::ShiftRight<1>(hn::Mul(lane, hn::Sub(lane, hn::Set(d, 1))));
    // In 16-bit digits no product overflows.
    const auto digit = [&](int shift, std::uint64_t mask) HWY_ATTR {
        const auto part = [&](std::uint64_t x) HWY_ATTR { return hn::Set(d, std::uint32_t((x >> shift) & mask)); };
        const auto sum = hn::Add(part(first), hn::Mul(lane, part(step)));
        return slope == 0 ? sum : hn::Add(sum, hn::Mul(triangle, part(slope)));
    };
    const auto bottom = digit(0, 0xffff);
    const auto middle = digit(16, 0xffff);
    high = hn::Add(digit(32, 0xffff'ffff), hn::ShiftRight<16>(hn::Add(middle, hn::ShiftRight<16>(bottom))));
    low = hn::Add(hn::Add(bottom, hn::ShiftLeft<16>(middle)), hn::Set(d, kLowBias));
}

/// Calls body(frame, high words, biased low words, the first lane's whole position) for each vector of frames.
template <typename Body>
HWY_INLINE void for_each_position(Position walk, Frames frames, const Body& body) {
    const Words d;
    const auto width = static_cast<std::uint64_t>(lanes(d));
    const auto step = static_cast<std::uint64_t>(walk.step);
    const auto slope = static_cast<std::uint64_t>(walk.slope);
    const auto high_of = [&](std::uint64_t x) HWY_ATTR { return hn::Set(d, static_cast<std::uint32_t>(x >> 32)); };
    const auto low_of = [&](std::uint64_t x) HWY_ATTR { return hn::Set(d, static_cast<std::uint32_t>(x)); };

    auto first = static_cast<std::uint64_t>(walk.position);
    std::uint64_t stride = width * step + width * (width - 1) / 2 * slope;
    WordVec high, low;
    spread(first, step, slope, high, low);
    if (slope == 0) {
        for (Frame i = 0; i < frames; i += lanes(d), first += stride) {
            body(i, high, low, first);
            add_wide(high, low, high_of(stride), low_of(stride));
        }
        return;
    }
    const std::uint64_t growth = width * width * slope;
    WordVec stride_high, stride_low;
    spread(stride, width * slope, 0, stride_high, stride_low);
    for (Frame i = 0; i < frames; i += lanes(d), first += stride, stride += growth) {
        body(i, high, low, first);
        add_wide(high, low, stride_high, hn::Xor(stride_low, hn::Set(d, kLowBias)));
        add_wide(stride_high, stride_low, high_of(growth), low_of(growth));
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
