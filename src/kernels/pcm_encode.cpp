#include <algorithm>

#include "kernels/pcm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pcm_encode.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

// Both roundings let an addition do the work, since every target's adder rounds to nearest even.

/// For |x| <= 2^22.
HWY_INLINE IntVec round_small(FloatVec x) {
    const auto shifter = hn::Set(Floats(), 0x1.8p23F);
    return hn::Sub(hn::BitCast(Ints(), hn::Add(x, shifter)), hn::BitCast(Ints(), shifter));
}

/// For |x| <= 2^23.
HWY_INLINE IntVec round_large(FloatVec x) {
    const auto shifter = hn::CopySignToAbs(hn::Set(Floats(), 0x1p23F), x);
    return hn::ConvertTo(Ints(), hn::Sub(hn::Add(x, shifter), shifter));
}

/// The difference between the halves of a hash: MurmurHash3's finaliser, with a half of the key before each round.
HWY_INLINE FloatVec triangular(std::uint64_t key, std::uint32_t counter) {
    const Words d;
    auto x = hn::Iota(d, 0);
    x = hn::Add(x, hn::Set(d, counter + static_cast<std::uint32_t>(key)));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(d, 0x85ebca6b));
    x = hn::Xor(x, hn::Set(d, static_cast<std::uint32_t>(key >> 32)));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), hn::Set(d, 0xc2b2ae35));
    x = hn::Xor(x, hn::ShiftRight<16>(x));
    const auto high = hn::BitCast(Ints(), hn::ShiftRight<16>(x));
    const auto low = hn::BitCast(Ints(), hn::And(x, hn::Set(d, 0xffff)));
    return hn::Mul(hn::ConvertTo(Floats(), hn::Sub(high, low)), hn::Set(Floats(), 0x1p-16F));
}

template <int Bits>
HWY_INLINE IntVec quantise(FloatVec x, const Dither* dither, int channel, Frame frame) {
    constexpr std::int32_t kFullScale = 1 << (Bits - 1);
    const auto steps = hn::Mul(x, hn::Set(Floats(), kFullScale));
    auto whole = Bits == 16 ? round_small(steps) : round_large(steps);
    if (dither != nullptr) {
        // The noise joins the fraction alone: beside a loud 24-bit sample a float has no bits left for it.
        const auto noise = triangular(dither->keys[channel], dither->counter + static_cast<std::uint32_t>(frame));
        whole = hn::Add(whole, round_small(hn::Add(hn::Sub(steps, hn::ConvertTo(Floats(), whole)), noise)));
        whole = hn::Max(whole, hn::Set(Ints(), -kFullScale));
    }
    return hn::Min(whole, hn::Set(Ints(), kFullScale - 1));
}

HWY_INLINE void store_24(IntVec samples, std::byte* to) {
    const hn::Rebind<std::uint8_t, Floats> d;
    const auto words = hn::BitCast(Words(), samples);
    hn::StoreInterleaved3(hn::TruncateTo(d, words), hn::TruncateTo(d, hn::ShiftRight<8>(words)),
                          hn::TruncateTo(d, hn::ShiftRight<16>(words)), d, reinterpret_cast<std::uint8_t*>(to));
}

template <Encoding Kind>
HWY_INLINE void store_mono(FloatVec x, const Dither* dither, Frame frame, std::byte* to) {
    if constexpr (Kind == Encoding::f32) {
        hn::StoreU(hn::Add(x, hn::Zero(Floats())), Floats(), reinterpret_cast<float*>(to));
    } else if constexpr (Kind == Encoding::s24) {
        store_24(quantise<24>(x, dither, 0, frame), to);
    } else {
        const hn::Rebind<std::int16_t, Floats> d;
        hn::StoreU(hn::DemoteTo(d, quantise<16>(x, dither, 0, frame)), d, reinterpret_cast<std::int16_t*>(to));
    }
}

template <Encoding Kind>
HWY_INLINE void store_stereo(FloatVec left, FloatVec right, const Dither* dither, Frame frame, std::byte* to) {
    const Ints d;
    if constexpr (Kind == Encoding::f32) {
        const auto zero = hn::Zero(Floats());
        hn::StoreInterleaved2(hn::Add(left, zero), hn::Add(right, zero), Floats(), reinterpret_cast<float*>(to));
    } else if constexpr (Kind == Encoding::s24) {
        std::int32_t both[2 * kMostLanes];
        hn::StoreInterleaved2(quantise<24>(left, dither, 0, frame), quantise<24>(right, dither, 1, frame), d, both);
        store_24(hn::LoadU(d, both), to);
        store_24(hn::LoadU(d, both + lanes(d)), to + 3 * lanes(d));
    } else {
        const auto low = hn::And(quantise<16>(left, dither, 0, frame), hn::Set(d, 0xffff));
        const auto high = hn::ShiftLeft<16>(quantise<16>(right, dither, 1, frame));
        hn::StoreU(hn::Or(low, high), d, reinterpret_cast<std::int32_t*>(to));
    }
}

template <Encoding Kind, bool Stereo>
HWY_INLINE void store_frames(const EncodeJob& job, Frame frame, std::byte* to) {
    const Floats d;
    const auto left = hn::LoadU(d, job.left + frame);
    const auto right = hn::LoadU(d, job.right + frame);
    if constexpr (Stereo) {
        store_stereo<Kind>(left, right, job.dither, frame, to);
    } else {
        store_mono<Kind>(hn::Mul(hn::Add(left, right), hn::Set(d, 0.5F)), job.dither, frame, to);
    }
}

template <Encoding Kind, bool Stereo>
void encode_as(const EncodeJob job, std::byte* bytes) {
    constexpr int kFrameBytes = bytes_of(Kind) * (Stereo ? 2 : 1);
    const Frames stride = lanes(Floats());
    Frame i = 0;
    for (; i + stride <= job.frames; i += stride) store_frames<Kind, Stereo>(job, i, bytes + i * kFrameBytes);
    if (i == job.frames) return;
    alignas(float) std::byte last[8 * kMostLanes];
    store_frames<Kind, Stereo>(job, i, last);
    std::copy_n(last, (job.frames - i) * kFrameBytes, bytes + i * kFrameBytes);
}

template <bool Stereo>
void encode_any(const EncodeJob& job, std::byte* bytes) {
    if (job.encoding == Encoding::s16) return encode_as<Encoding::s16, Stereo>(job, bytes);
    if (job.encoding == Encoding::s24) return encode_as<Encoding::s24, Stereo>(job, bytes);
    encode_as<Encoding::f32, Stereo>(job, bytes);
}

}  // namespace

void encode(const EncodeJob& job, std::byte* bytes) {
    job.stereo ? encode_any<true>(job, bytes) : encode_any<false>(job, bytes);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(encode);

void encode(const EncodeJob& job, std::byte* bytes) { HWY_DYNAMIC_DISPATCH(encode)(job, bytes); }

}  // namespace mixdown::kernels
#endif
