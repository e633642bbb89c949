// What is kept of a render, so that a later one can be told apart from it and the difference explained.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/layout.h"
#include "base/units.h"

namespace mixdown::golden {

/// Format 2 adds surround, batches, `sources`, `outline` and `levels`. Format 3 adds `release`, and the
/// options `loudness`, `video` and `media`.
inline constexpr int kLatestFormat = 3;
/// Bits are frozen within a major release.
inline constexpr int kRelease = MIXDOWN_MAJOR_RELEASE;

/// Those that change the sound.
struct GoldenOptions {
    std::optional<std::uint64_t> seed;
    std::optional<std::string> duration;
    std::map<std::string, std::string> vars;
    std::optional<Layout> layout;
    std::optional<double> loudness;
    // From the scene's folder.
    std::string video;
    std::vector<std::string> media;
    bool operator==(const GoldenOptions&) const = default;
};

struct GoldenInput {
    std::string path;     ///< From the scene's folder.
    std::string samples;  ///< The SHA-256 of its decoded samples.
    bool portable = true;
    auto operator<=>(const GoldenInput&) const = default;
};

/// The first 32 bits of the SHA-256 of each second, or kSilentSecond. Silence at the end is left out.
using SecondDigests = std::vector<std::uint32_t>;
inline constexpr std::uint32_t kSilentSecond = 0;

/// The RMS level of each second that sounds, in hundredths of a decibel from full scale.
using SecondLevels = std::map<std::int64_t, std::int32_t>;

/// One thing that a scene says, as it was written and as it was played.
struct OutlineItem {
    /// "cue" for an event that starts a voice, "event" for any other, "marker", "sound", "bus" or "settings".
    std::string kind;
    std::string name;
    std::optional<Frame> start;  ///< Of a cue's first voice, or a marker.
    std::optional<Frame> end;    ///< Of a cue's last voice, unless the timeline's end cuts that off.
    std::int64_t times = 1;      ///< How many voices a cue starts.
    std::map<std::string, std::string> fields;
    auto operator<=>(const OutlineItem&) const = default;
};

/// In order.
using Outline = std::vector<OutlineItem>;

struct Golden {
    int release = kRelease;  ///< The major release that made it.
    GoldenOptions options;
    SampleRate rate;
    Layout layout;
    Frames frames = 0;
    std::string sha256;  ///< The mix's hash, which alone decides whether two renders match.
    Decibels loudness_gain;
    std::vector<GoldenInput> inputs;  ///< In order.
    /// The SHA-256 of each included file and table, by its path from the scene's folder.
    std::map<std::string, std::string> sources;
    /// Unset for a scene with too many events.
    std::optional<Outline> outline;
    /// Before the loudness gain. Those that are always silent are left out.
    std::map<std::string, SecondDigests> buses;
    SecondDigests output;
    SecondLevels levels;  ///< Of the output.
    bool operator==(const Golden&) const = default;
};

/// A scene's goldens for all rows of a table.
struct BatchGolden {
    struct Row {
        std::string key;
        Golden golden;
        bool operator==(const Row&) const = default;
    };

    std::string table;      ///< From the scene's folder; "-" is standard input.
    std::vector<Row> rows;  ///< At least one. All have the same options.
    bool operator==(const BatchGolden&) const = default;
};

/// What one file holds.
using GoldenFile = std::variant<Golden, BatchGolden>;

/// In the latest format.
std::string to_json(const GoldenFile& file);
/// Throws InputError, which names `name`.
GoldenFile from_json(std::string_view text, const std::string& name);

}  // namespace mixdown::golden
