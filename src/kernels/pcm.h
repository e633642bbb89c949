// Between floats and the bytes of PCM. No function here reads or writes past the counts that it is given, but that
// planes of floats to encode() must be readable for kOverrun values more.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/units.h"

namespace mixdown::kernels {

enum class Encoding : std::uint8_t { u8, s8, s16, s24, s32, f32, f64 };

constexpr int bytes_of(Encoding encoding) {
    constexpr std::array kBytes{1, 1, 2, 3, 4, 4, 8};
    return kBytes[static_cast<std::size_t>(encoding)];
}

/// An n-bit integer x becomes x / 2^(n-1). A finite double stays finite. `bytes` need no alignment.
void decode(const std::byte* bytes, Encoding encoding, bool big_endian, float* samples, std::int64_t count);

/// Splits interleaved stereo into two planes.
void deinterleave(const float* samples, float* left, float* right, Frames frames);

/// What bound() had to change.
struct Repairs {
    bool non_finite = false;
    bool excessive = false;
};

/// Makes infinities and NaN 0, and holds the rest within -limit..limit.
Repairs bound(float* samples, std::int64_t count, float limit);

/// sum += gain * samples.
void add_scaled(const float* samples, float gain, float* sum, std::int64_t count);

/// TPDF dither of up to one step either way: a function of a channel's key and of a counter.
struct Dither {
    std::array<std::uint64_t, 2> keys{};
    std::uint32_t counter = 0;  ///< For the first frame. It goes up by one a frame.
};

struct EncodeJob {
    const float* left = nullptr;
    const float* right = nullptr;
    Frames frames = 0;
    Encoding encoding = Encoding::s16;  ///< s16, s24 or f32.
    bool stereo = true;                 ///< Or else (left + right) / 2.
    const Dither* dither = nullptr;     ///< Integers only.
};

/// To interleaved little-endian samples. An integer is x * 2^(n-1), rounded to nearest even and clamped, for x in
/// -1..1; a float keeps its value, and its zeros become positive. `bytes` is aligned to a frame of s16 or to a float.
void encode(const EncodeJob& job, std::byte* bytes);

}  // namespace mixdown::kernels
