// A render to files: the mix, its stems, and what describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "audio/sound_writer.h"
#include "render/perform.h"

namespace mixdown::render {

/// How samples are stored.
struct SoundFormat {
    std::optional<audio::Encoding> encoding;  ///< Unset: 24-bit, or 16-bit for integer arithmetic.
    bool dither = false;
    bool raw = false;

    /// For the file `path`, which holds `range` of the score. One that ends at kNever has no known length.
    [[nodiscard]] audio::SoundFileSettings settings(const scene::Score& score, const std::filesystem::path& path,
                                                    FrameRange range) const;
    [[nodiscard]] std::optional<std::uint64_t> dither_seed(const scene::Score& score) const {
        return dither ? std::optional(score.seed) : std::nullopt;
    }
};

/// An empty path is an output that is not wanted.
struct Order {
    std::filesystem::path scene;
    std::filesystem::path output;
    std::filesystem::path stems;
    std::filesystem::path report;
    std::filesystem::path plot;
    std::filesystem::path depfile;
    std::filesystem::path video;  ///< The picture that `output` gets.
    SoundFormat format;
    Frames length = 0;
    FrameRange range;
    Speed speed;
    Progress progress;
    std::vector<std::string> warnings;  ///< Those given so far, for the report.
};

struct Delivered {
    Outcome outcome;             ///< Its warnings are the new ones.
    std::optional<double> lufs;  ///< If it was measured.
    std::size_t stems = 0;
};

/// `approve` is called when all is written and nothing is in place yet. If it throws, nothing ever is.
Delivered deliver(const scene::Score& score, const audio::Library& library, const Order& order,
                  FunctionRef<void(const Delivered&)> approve);

}  // namespace mixdown::render
