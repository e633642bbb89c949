#include "kernels/oscillators.h"

#include <algorithm>
#include <cmath>

#include "base/buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/oscillators.cpp"
#include <hwy/foreach_target.h>

#include "kernels/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t kQuarterTurn = 1U << 30;

/// A triangle wave from -1 to 1, with the zeros and peaks of the sine whose phase is a quarter turn behind.
HWY_INLINE FloatVec triangle(WordVec phase) {
    const auto magnitude = hn::Xor(as_signed(phase), hn::BroadcastSignBit(as_signed(phase)));
    return hn::Mul(hn::ConvertTo(Floats(), hn::Sub(magnitude, hn::Set(Ints(), kQuarterTurn))),
                   hn::Set(Floats(), 0x1p-30F));
}

/// Of evenly spaced phases.
struct SinesAndCosines {
    static constexpr Frames kMost = 64;
    HWY_ALIGN float sines[kMost + kMostLanes];
    HWY_ALIGN float cosines[kMost + kMostLanes];

    HWY_INLINE void fill(std::uint64_t first, std::uint64_t step, Frames count) {
        const Position phase{static_cast<std::int64_t>(first), static_cast<std::int64_t>(step)};
        for_each_position(phase, count, [&](Frame i, WordVec high, WordVec /*low*/, std::uint64_t /*first*/) HWY_ATTR {
            store(hn::Add(high, hn::Set(Words(), kQuarterTurn)), sines + i);
            store(hn::Add(high, hn::Set(Words(), 2 * kQuarterTurn)), cosines + i);
        });
    }

    /// A minimax fit of sin(x pi / 2) times 1 - 2.5e-7, so that the rounded sum of two products stays under 1.
    static HWY_INLINE void store(WordVec phase, float* to) {
        const Floats d;
        const auto x = triangle(phase);
        const auto odd =
            horner(d, hn::Mul(x, x), 1.57079589F, -0.645963192F, 0.0796884522F, -0.00467221905F, 0.000150817126F);
        hn::Store(hn::Mul(x, odd), d, to);
    }
};

/// The ramp from -1 to 1 that jumps at phase 0, with the jump rounded.
HWY_INLINE FloatVec rounded_ramp(WordVec phase, float edge) {
    const Floats d;
    const auto ramp = hn::ConvertTo(d, as_signed(hn::Xor(phase, hn::Set(Words(), 2 * kQuarterTurn))));
    const auto frames_from_jump = hn::Mul(hn::ConvertTo(d, as_signed(phase)), hn::Set(d, 0x1p-32F / edge));
    const auto nearness = hn::ZeroIfNegative(hn::Sub(hn::Set(d, 1), hn::Abs(frames_from_jump)));
    const auto rounding = hn::CopySignToAbs(hn::Mul(nearness, nearness), frames_from_jump);
    return hn::Add(hn::Mul(ramp, hn::Set(d, 0x1p-31F)), rounding);
}

/// Calls body(i, values) for each vector of the noise from index `first` on.
template <typename Body>
HWY_INLINE void for_each_noise(RandomKey key, Frame first, Frames frames, const Body& body) {
    const Words d;
    // The hash counts in 32 bits, so each 2^32 frames take a key of their own.
    for (Frame done = 0; done < frames;) {
        const Frame era = (first + done) >> 32;
        const Frame end = std::min(frames, ((era + 1) << 32) - first);
        const std::uint64_t bits = key.with(static_cast<std::uint64_t>(era)).bits;
        const auto salt = hn::Set(d, static_cast<std::uint32_t>(bits >> 32));
        auto index = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<std::uint32_t>(bits + first + done)));
        for (; done < end; done += lanes(d)) {
            auto x = hn::Mul(hn::Xor(index, hn::ShiftRight<16>(index)), hn::Set(d, 0x7feb352d));
            x = hn::Mul(hn::Xor(hn::Xor(x, hn::ShiftRight<15>(x)), salt), hn::Set(d, 0x846ca68b));
            x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(d, 0x9e3779b1));
            body(done, hn::Mul(hn::ConvertTo(Floats(), as_signed(x)), hn::Set(Floats(), 0x1p-31F)));
            index = hn::Add(index, hn::Set(d, static_cast<std::uint32_t>(lanes(d))));
        }
        done = end;
    }
}

constexpr Frames kPinkPiece = 512;

/// Rows `row` and up at row `row`'s rate, for `indices`. Returns their place in `mine`; `spare` is working room.
const float* pink_rows(RandomKey key, int row, int octaves, FrameRange indices, float* mine, float* spare) {
    const Floats d;
    if (row == octaves) return std::fill_n(mine, indices.size() + 2 * kMostLanes, 0.0F), mine;
    const FrameRange coarse{indices.begin / 2, indices.end / 2 + 1};
    const float* slower = pink_rows(key, row + 1, octaves, coarse, spare, mine);
    for (Frame i = 0; i < coarse.size(); i += lanes(d)) {
        const auto here = hn::LoadU(d, slower + i);
        const auto between = hn::Mul(hn::Add(here, hn::LoadU(d, slower + i + 1)), hn::Set(d, 0.5F));
        hn::StoreInterleaved2(here, between, d, mine + 2 * i);
    }
    float* sums = mine + indices.begin % 2;
    // The top row makes up for the faster rows that are not there. That keeps the slope within 0.5 dB.
    const auto weight = hn::Set(d, row == 0 ? 1.1F : 1.0F);
    for_each_noise(key.with(static_cast<std::uint64_t>(row)), indices.begin, indices.size(),
                   [&](Frame i, FloatVec noise) HWY_ATTR {
                       const Frame era_end = ((((indices.begin + i) >> 32) + 1) << 32) - indices.begin;
                       store_within(hn::Add(hn::LoadU(d, sums + i), hn::Mul(noise, weight)), d, sums + i, era_end - i);
                   });
    return sums;
}

}  // namespace

void sine_wave(Position phase, float* output, Frames frames) {
    const Floats d;
    phase.position = static_cast<std::int64_t>(static_cast<std::uint64_t>(phase.position) + (1ULL << 62));
    for_each_position(phase, frames, [&](Frame i, WordVec high, WordVec /*low*/, std::uint64_t /*first*/) HWY_ATTR {
        const auto x = triangle(high);
        // A minimax fit of sin(x pi / 2), within 6e-7 and never above 1.
        const auto odd =
            horner(d, hn::Mul(x, x), 1.5707910110773F, -0.6458928495746F, 0.0794343446572F, -0.0043330953069F);
        hn::StoreU(hn::Mul(x, odd), d, output + i);
    });
}

/// sin(a + b) = sin a cos b + cos a sin b, where a is the phase at which a cell begins and b the phase within it.
HWY_FLATTEN void steady_sine(Position phase, float* output, Frames frames) {
    const Floats d;
    const auto step = static_cast<std::uint64_t>(phase.step);
    SinesAndCosines within;
    SinesAndCosines starts;
    within.fill(0, step, kSineCell);
    for (Frame done = 0; done < frames;) {
        const Frames cells = std::min(SinesAndCosines::kMost, (frames - done + kSineCell - 1) / kSineCell);
        starts.fill(static_cast<std::uint64_t>(phase.position) + static_cast<std::uint64_t>(done) * step,
                    kSineCell * step, cells);
        for (Frame cell = 0; cell < cells; ++cell, done += kSineCell) {
            const auto sine = hn::Set(d, starts.sines[cell]);
            const auto cosine = hn::Set(d, starts.cosines[cell]);
            HWY_UNROLL(4)
            for (Frame i = 0; i < kSineCell; i += lanes(d)) {
                const auto sum = hn::Add(hn::Mul(sine, hn::Load(d, within.cosines + i)),
                                         hn::Mul(cosine, hn::Load(d, within.sines + i)));
                hn::StoreU(sum, d, output + done + i);
            }
        }
    }
}

void square_wave(Position phase, float edge, float* output, Frames frames) {
    const Floats d;
    for_each_position(phase, frames, [&](Frame i, WordVec high, WordVec /*low*/, std::uint64_t /*first*/) HWY_ATTR {
        const auto opposite = hn::Xor(high, hn::Set(Words(), 2 * kQuarterTurn));
        const auto square = hn::Sub(rounded_ramp(opposite, edge), rounded_ramp(high, edge));
        hn::StoreU(hn::Min(hn::Max(square, hn::Set(d, -1)), hn::Set(d, 1)), d, output + i);
    });
}

void saw_wave(Position phase, float edge, float* output, Frames frames) {
    for_each_position(phase, frames, [&](Frame i, WordVec high, WordVec /*low*/, std::uint64_t /*first*/) HWY_ATTR {
        hn::StoreU(rounded_ramp(high, edge), Floats(), output + i);
    });
}

void white_noise(RandomKey key, Frame first, float* output, Frames frames) {
    for_each_noise(key, first, frames,
                   [&](Frame i, FloatVec noise) HWY_ATTR { hn::StoreU(noise, Floats(), output + i); });
}

void pink_noise(RandomKey key, int octaves, Frame first, float* output, Frames frames) {
    const Floats d;
    // A uniform row has a variance of 1/3, of which interpolation leaves 2/3; the fastest rows lose less.
    const auto gain = hn::Set(d, static_cast<float>(0.2 / std::sqrt(octaves * 2.0 / 9 + 0.218)));
    HWY_ALIGN float rows[2][kPinkPiece + kOverrun] = {};
    for (Frame done = 0; done < frames; done += kPinkPiece) {
        const Frames count = std::min(kPinkPiece, frames - done);
        const float* sums = pink_rows(key, 0, octaves, {first + done, first + done + count}, rows[0], rows[1]);
        for (Frame i = 0; i < count; i += lanes(d)) {
            const auto pink = hn::Mul(hn::LoadU(d, sums + i), gain);
            hn::StoreU(hn::Min(hn::Max(pink, hn::Set(d, -1)), hn::Set(d, 1)), d, output + done + i);
        }
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(sine_wave);
HWY_EXPORT(steady_sine);
HWY_EXPORT(square_wave);
HWY_EXPORT(saw_wave);
HWY_EXPORT(white_noise);
HWY_EXPORT(pink_noise);

void sine_wave(Position phase, float* output, Frames frames) { HWY_DYNAMIC_DISPATCH(sine_wave)(phase, output, frames); }
void steady_sine(Position phase, float* output, Frames frames) {
    HWY_DYNAMIC_DISPATCH(steady_sine)(phase, output, frames);
}
void square_wave(Position phase, float edge, float* output, Frames frames) {
    HWY_DYNAMIC_DISPATCH(square_wave)(phase, edge, output, frames);
}
void saw_wave(Position phase, float edge, float* output, Frames frames) {
    HWY_DYNAMIC_DISPATCH(saw_wave)(phase, edge, output, frames);
}
void white_noise(RandomKey key, Frame first, float* output, Frames frames) {
    HWY_DYNAMIC_DISPATCH(white_noise)(key, first, output, frames);
}
void pink_noise(RandomKey key, int octaves, Frame first, float* output, Frames frames) {
    HWY_DYNAMIC_DISPATCH(pink_noise)(key, octaves, first, output, frames);
}

}  // namespace mixdown::kernels
#endif
