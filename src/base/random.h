// Randomness without state: a draw is a function of what it is for, so no draw can disturb another.
#pragma once

#include <cstdint>
#include <string_view>

namespace mixdown {

struct RandomKey {
    std::uint64_t bits = 0;

    /// The key for one part, or one occurrence, of whatever this key stands for.
    [[nodiscard]] constexpr RandomKey with(std::uint64_t part) const { return {scramble(scramble(bits) + part)}; }

    [[nodiscard]] constexpr RandomKey with(std::string_view name) const {
        RandomKey key = with(name.size());
        for (const char letter : name) key = key.with(static_cast<unsigned char>(letter));
        return key;
    }

    /// Uniform in 0..1, 1 excluded.
    [[nodiscard]] constexpr double unit() const { return static_cast<double>(bits >> 11) * 0x1p-53; }
    /// Uniform in -1..1, 1 excluded.
    [[nodiscard]] constexpr double bipolar() const { return 2 * unit() - 1; }
    /// Uniform in 0..count, `count` excluded.
    [[nodiscard]] constexpr std::uint32_t below(std::uint32_t count) const {
        return static_cast<std::uint32_t>(((bits >> 32) * count) >> 32);
    }

    bool operator==(const RandomKey&) const = default;

private:
    /// One step of SplitMix64 (Steele, Lea and Flood).
    static constexpr std::uint64_t scramble(std::uint64_t x) {
        x += 0x9e3779b97f4a7c15;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }
};

}  // namespace mixdown
