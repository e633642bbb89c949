// What is kept of a render, so that a later one can be told apart from it and the difference explained.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"

namespace mixdown::golden {

/// Those that change the sound.
struct GoldenOptions {
    std::optional<std::uint64_t> seed;
    std::optional<std::string> duration;
    std::map<std::string, std::string> vars;
    std::optional<int> channels;
    bool operator==(const GoldenOptions&) const = default;
};

struct GoldenInput {
    std::string path;     ///< From the scene's folder.
    std::string samples;  ///< The SHA-256 of its decoded samples.
    bool portable = true;
    bool operator==(const GoldenInput&) const = default;
};

/// The first 32 bits of the SHA-256 of each second, or kSilentSecond. Silence at the end is left out.
using SecondDigests = std::vector<std::uint32_t>;
inline constexpr std::uint32_t kSilentSecond = 0;

struct Golden {
    GoldenOptions options;
    SampleRate rate;
    int channels = 2;
    Frames frames = 0;
    std::string sha256;  ///< The mix's hash, which alone decides whether two renders match.
    Decibels loudness_gain;
    std::vector<GoldenInput> inputs;
    std::map<std::string, SecondDigests>
        buses;  ///< Before the loudness gain. Those that are always silent are left out.
    SecondDigests output;
    bool operator==(const Golden&) const = default;
};

std::string to_json(const Golden& golden);
/// Throws InputError, which names `name`.
Golden from_json(std::string_view text, const std::string& name);

}  // namespace mixdown::golden
