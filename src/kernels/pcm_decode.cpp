#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "kernels/pcm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pcm_decode.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

using Octets = hn::Rebind<std::uint8_t, Floats>;

/// A vector of samples of `Width` bytes, each in the top bits of its lane.
template <int Width, bool BigEndian>
HWY_INLINE WordVec load_words(const std::uint8_t* from) {
    const Octets d;
    auto a = hn::Zero(d);
    auto b = a;
    auto c = a;
    auto e = a;
    if constexpr (Width == 1) a = hn::LoadU(d, from);
    if constexpr (Width == 2) hn::LoadInterleaved2(d, from, a, b);
    if constexpr (Width == 3) hn::LoadInterleaved3(d, from, a, b, c);
    if constexpr (Width == 4) hn::LoadInterleaved4(d, from, a, b, c, e);
    const auto placed = [](auto octets, int index) HWY_ATTR {
        return hn::ShiftLeftSame(hn::PromoteTo(Words(), octets), 8 * (BigEndian ? 3 - index : 4 - Width + index));
    };
    auto words = placed(a, 0);
    if constexpr (Width > 1) words = hn::Or(words, placed(b, 1));
    if constexpr (Width > 2) words = hn::Or(words, placed(c, 2));
    if constexpr (Width > 3) words = hn::Or(words, placed(e, 3));
    return words;
}

template <Encoding Kind, bool BigEndian>
HWY_INLINE FloatVec load_samples(const std::uint8_t* from) {
    auto words = load_words<bytes_of(Kind), BigEndian>(from);
    if constexpr (Kind == Encoding::f32) return hn::BitCast(Floats(), words);
    if constexpr (Kind == Encoding::u8) words = hn::Xor(words, hn::Set(Words(), 0x80000000));
    return hn::Mul(hn::ConvertTo(Floats(), hn::BitCast(Ints(), words)), hn::Set(Floats(), 0x1p-31F));
}

template <Encoding Kind, bool BigEndian>
void decode_words(const std::uint8_t* bytes, float* samples, std::int64_t count) {
    constexpr int kBytes = bytes_of(Kind);
    const Floats d;
    std::int64_t i = 0;
    for (; i + lanes(d) <= count; i += lanes(d)) {
        hn::StoreU(load_samples<Kind, BigEndian>(bytes + i * kBytes), d, samples + i);
    }
    const std::size_t rest = static_cast<std::size_t>(count - i) % kMostLanes;
    if (rest == 0) return;
    std::uint8_t last_bytes[4 * kMostLanes] = {};
    float last_samples[kMostLanes];
    std::copy_n(bytes + i * kBytes, rest * kBytes, last_bytes);
    hn::StoreU(load_samples<Kind, BigEndian>(last_bytes), d, last_samples);
    std::copy_n(last_samples, rest, samples + i);
}

/// One at a time: the targets' vector conversions disagree about doubles that no float can hold.
template <bool BigEndian>
void decode_doubles(const std::uint8_t* bytes, float* samples, std::int64_t count) {
    constexpr double kLargest = std::numeric_limits<float>::max();
    for (std::int64_t i = 0; i < count; ++i) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes + 8 * i, 8);
        const auto value = std::bit_cast<double>(BigEndian ? __builtin_bswap64(bits) : bits);
        const bool finite = std::abs(value) <= std::numeric_limits<double>::max();
        samples[i] = static_cast<float>(finite ? std::clamp(value, -kLargest, kLargest) : value);
    }
}

template <bool BigEndian>
void decode_any(const std::uint8_t* bytes, Encoding encoding, float* samples, std::int64_t count) {
    switch (encoding) {
        case Encoding::u8: return decode_words<Encoding::u8, false>(bytes, samples, count);
        case Encoding::s8: return decode_words<Encoding::s8, false>(bytes, samples, count);
        case Encoding::s16: return decode_words<Encoding::s16, BigEndian>(bytes, samples, count);
        case Encoding::s24: return decode_words<Encoding::s24, BigEndian>(bytes, samples, count);
        case Encoding::s32: return decode_words<Encoding::s32, BigEndian>(bytes, samples, count);
        case Encoding::f64: return decode_doubles<BigEndian>(bytes, samples, count);
        case Encoding::f32:
            if constexpr (BigEndian) return decode_words<Encoding::f32, true>(bytes, samples, count);
            std::copy_n(bytes, 4 * count, reinterpret_cast<std::uint8_t*>(samples));
    }
}

/// The bits of a float's magnitude order as the magnitudes do, with infinity and NaN above all others.
std::int32_t largest_magnitude_bits(const float* samples, std::int64_t count) {
    constexpr std::int32_t kMagnitude = 0x7fffffff;
    const Ints d;
    auto most = hn::Zero(d);
    std::int64_t i = 0;
    for (; i + lanes(d) <= count; i += lanes(d)) {
        most = hn::Max(most, hn::And(hn::BitCast(d, hn::LoadU(Floats(), samples + i)), hn::Set(d, kMagnitude)));
    }
    std::int32_t largest = hn::GetLane(hn::MaxOfLanes(d, most));
    for (; i < count; ++i) largest = std::max(largest, std::bit_cast<std::int32_t>(samples[i]) & kMagnitude);
    return largest;
}

}  // namespace

void decode(const std::byte* bytes, Encoding encoding, bool big_endian, float* samples, std::int64_t count) {
    const auto* octets = reinterpret_cast<const std::uint8_t*>(bytes);
    big_endian ? decode_any<true>(octets, encoding, samples, count)
               : decode_any<false>(octets, encoding, samples, count);
}

void deinterleave(const float* samples, float* left, float* right, Frames frames) {
    const Floats d;
    Frame i = 0;
    for (; i + lanes(d) <= frames; i += lanes(d)) {
        FloatVec even;
        FloatVec odd;
        hn::LoadInterleaved2(d, samples + 2 * i, even, odd);
        hn::StoreU(even, d, left + i);
        hn::StoreU(odd, d, right + i);
    }
    for (; i < frames; ++i) {
        left[i] = samples[2 * i];
        right[i] = samples[2 * i + 1];
    }
}

Repairs bound(float* samples, std::int64_t count, float limit) {
    Repairs repairs;
    if (largest_magnitude_bits(samples, count) <= std::bit_cast<std::int32_t>(limit)) return repairs;
    for (std::int64_t i = 0; i < count; ++i) {
        const float magnitude = std::abs(samples[i]);
        if (magnitude <= limit) continue;
        const bool finite = magnitude <= std::numeric_limits<float>::max();
        (finite ? repairs.excessive : repairs.non_finite) = true;
        samples[i] = finite ? std::clamp(samples[i], -limit, limit) : 0;
    }
    return repairs;
}

void add_scaled(const float* samples, float gain, float* sum, std::int64_t count) {
    const Floats d;
    std::int64_t i = 0;
    for (; i + lanes(d) <= count; i += lanes(d)) {
        hn::StoreU(hn::Add(hn::LoadU(d, sum + i), hn::Mul(hn::Set(d, gain), hn::LoadU(d, samples + i))), d, sum + i);
    }
    for (; i < count; ++i) sum[i] += gain * samples[i];
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

static_assert(std::endian::native == std::endian::little);

HWY_EXPORT(decode);
HWY_EXPORT(deinterleave);
HWY_EXPORT(bound);
HWY_EXPORT(add_scaled);

void decode(const std::byte* bytes, Encoding encoding, bool big_endian, float* samples, std::int64_t count) {
    HWY_DYNAMIC_DISPATCH(decode)(bytes, encoding, big_endian, samples, count);
}
void deinterleave(const float* samples, float* left, float* right, Frames frames) {
    HWY_DYNAMIC_DISPATCH(deinterleave)(samples, left, right, frames);
}
Repairs bound(float* samples, std::int64_t count, float limit) {
    return HWY_DYNAMIC_DISPATCH(bound)(samples, count, limit);
}
void add_scaled(const float* samples, float gain, float* sum, std::int64_t count) {
    HWY_DYNAMIC_DISPATCH(add_scaled)(samples, gain, sum, count);
}

}  // namespace mixdown::kernels
#endif
