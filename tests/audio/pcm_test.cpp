#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "fixture.h"

namespace mixdown::test {
namespace {

using audio::Encoding;

std::string encoded(const audio::PcmEncoder& encoder, const Signal& left, const Signal& right, Frame first = 0) {
    StereoBuffer buffer(std::ssize(left));
    std::copy(left.begin(), left.end(), buffer.block().left);
    std::copy(right.begin(), right.end(), buffer.block().right);
    std::vector<std::byte> bytes(encoder.format().bytes(buffer.frames()));
    encoder.encode(buffer.block(), first, bytes);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Sample `index` of signed little-endian integers.
std::int64_t integer_at(const std::string& bytes, std::size_t index, int width) {
    std::int64_t top = 0;
    std::memcpy(reinterpret_cast<char*>(&top) + 8 - width, &bytes[index * width], width);
    return top >> (64 - 8 * width);
}

/// Noise, the ends of the range, and the ties of 16 and 24 bits.
Signal awkward_samples(std::uint64_t seed) {
    Signal samples = noise(301, seed, 1);
    samples.insert(samples.end(), {1, -1, 0, -0.0F, 0x1p-140F, 1 - 0x1p-24F, 0x1p-24F - 1});
    for (const float step : {0x1p-15F, 0x1p-23F}) {
        for (const float tie : {0.5F, 1.5F, 2.5F, -0.5F, -1.5F, 32766.5F, -32767.5F}) samples.push_back(tie * step);
    }
    return samples;
}

std::string encoded_by_formula(const Signal& samples, Encoding encoding) {
    const int width = kernels::bytes_of(encoding);
    const long scale = 1L << (8 * width - 1);
    std::string bytes;
    for (const float x : samples) {
        const long integer = std::min(std::lrint(static_cast<double>(x) * static_cast<double>(scale)), scale - 1);
        bytes += number_bytes(width < 4 ? integer : x == 0 ? 0 : std::bit_cast<std::int32_t>(x), width);
    }
    return bytes;
}

TEST_CASE("encoding rounds to nearest even and clamps, on every target") {
    const Signal left = awkward_samples(1);
    const Signal right = awkward_samples(2);
    Signal mono(left.size());
    for (std::size_t i = 0; i < mono.size(); ++i) mono[i] = (left[i] + right[i]) / 2;
    on_every_target([&] {
        for (const Encoding encoding : {Encoding::s16, Encoding::s24, Encoding::f32}) {
            const std::string stereo = encoded_by_formula(interleave(left, right), encoding);
            CHECK((encoded(audio::PcmEncoder({encoding, 2}), left, right) == stereo));
            CHECK((encoded(audio::PcmEncoder({encoding, 1}), left, right) == encoded_by_formula(mono, encoding)));
        }
    });
}

TEST_CASE("decoding scales by a power of two in either byte order, on every target") {
    constexpr std::size_t kFrames = 1237;
    std::mt19937_64 random(1);
    for (const Encoding encoding :
         {Encoding::u8, Encoding::s8, Encoding::s16, Encoding::s24, Encoding::s32, Encoding::f32, Encoding::f64}) {
        const int width = kernels::bytes_of(encoding);
        std::array<std::string, 2> by_order;
        Signal expected;
        while (expected.size() < 2 * kFrames) {
            std::string bytes = number_bytes(random(), width);
            if (encoding == Encoding::u8) bytes[0] ^= '\x80';
            const double value = std::ldexp(static_cast<double>(integer_at(bytes, 0, width)), 1 - 8 * width);
            expected.push_back(static_cast<float>(value));
            if (encoding == Encoding::u8) bytes[0] ^= '\x80';
            if (encoding == Encoding::f32) bytes = number_bytes(std::bit_cast<std::uint32_t>(expected.back()), 4);
            if (encoding == Encoding::f64) bytes = number_bytes(std::bit_cast<std::uint64_t>(value), 8);
            by_order[0] += bytes;
            by_order[1].append(bytes.rbegin(), bytes.rend());
        }
        on_every_target([&] {
            for (const int order : {0, 1}) {
                Signal left(kFrames);
                Signal right(kFrames);
                audio::decode_pcm(std::as_bytes(std::span(by_order[order])), {encoding, 2, order == 1},
                                  std::array{left.data(), right.data()});
                CHECK(same_bits(interleave(left, right), expected));
            }
        });
    }
}

TEST_CASE("dither leaves white noise of half a step, whatever the signal's level") {
    constexpr std::size_t kFrames = 40'000;
    for (const Encoding encoding : {Encoding::s16, Encoding::s24}) {
        const int width = kernels::bytes_of(encoding);
        for (const double steps : {0.0, 0.25, 0.5, 20'000.25}) {
            const Signal level(kFrames, static_cast<float>(std::ldexp(steps, 1 - 8 * width)));
            const std::string bytes = encoded(audio::PcmEncoder({encoding, 2}, 7), level, level);
            const auto error = [&](std::size_t i) { return static_cast<double>(integer_at(bytes, i, width)) - steps; };
            std::array<double, 4> sums{};  // The mean, the power, and the products with the other side and frame.
            for (std::size_t i = 0; i + 2 < 2 * kFrames; i += 2) {
                const std::array terms{1.0, error(i), error(i + 1), error(i + 2)};
                for (std::size_t k = 0; k < 4; ++k) sums[k] += terms[1] * terms[k] / kFrames;
            }
            INFO(width << " bytes, " << steps << " steps");
            CHECK(sums[1] == Approx(0.25).margin(0.01));
            CHECK(std::max({std::abs(sums[0]), std::abs(sums[2]), std::abs(sums[3])}) < 0.01);
        }
    }
}

TEST_CASE("dither depends on the seed and the frame alone, and never wraps") {
    constexpr Frame kFirst = (Frame{1} << 33) - 100;
    const Signal whole = awkward_samples(3);
    const Signal tail(whole.begin() + 37, whole.end());
    for (const Encoding encoding : {Encoding::s16, Encoding::s24}) {
        const audio::PcmEncoder encoder({encoding, 2}, 1);
        const std::string expected = encoded(encoder, whole, whole, kFirst).substr(encoder.format().bytes(37));
        on_every_target([&] { CHECK((encoded(encoder, tail, tail, kFirst + 37) == expected)); });
        CHECK((encoded(audio::PcmEncoder({encoding, 2}, 2), tail, tail, kFirst + 37) != expected));

        const int width = kernels::bytes_of(encoding);
        const std::string ends = encoded(encoder, Signal(200, 1), Signal(200, -1));
        int wrapped = 0;
        for (std::size_t i = 0; i < 400; ++i) wrapped += (integer_at(ends, i, width) < 0) == (i % 2 == 0) ? 1 : 0;
        CHECK(wrapped == 0);
    }
}

}  // namespace
}  // namespace mixdown::test
