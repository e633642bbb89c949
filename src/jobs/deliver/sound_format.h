#pragma once

#include <optional>

#include "audio/output/sound_writer.h"
#include "scene/score/score.h"

namespace mixdown::jobs {

/// Whether it has the form of a code of ISO 639-2.
bool is_language_code(std::string_view text);

/// How samples are stored.
struct SoundFormat {
    std::optional<audio::Encoding> encoding;  ///< Unset: 24-bit, or 16-bit for integer arithmetic.
    bool dither = false;
    bool raw = false;
    std::optional<int> bitrate;  ///< In bits a second.
    std::string language;        ///< A code of ISO 639-2, or empty.

    /// For the file `path`, which holds `range` of the score. One that ends at kNever has no known length.
    /// Throws InputError.
    [[nodiscard]] audio::SoundFileSettings settings(const scene::Score& score, const Path& path,
                                                    FrameRange range) const;

    /// A stem is a WAV file, with no tags or chapters.
    [[nodiscard]] audio::SoundFileSettings stem_settings(const scene::Score& score, FrameRange range) const;
    [[nodiscard]] std::optional<std::uint64_t> dither_seed(const scene::Score& score) const {
        return dither ? std::optional(score.seed) : std::nullopt;
    }
};

}  // namespace mixdown::jobs
