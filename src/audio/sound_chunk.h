// Where a WAV or AIFF file keeps its samples. libsndfile shortens the size of a truncated file without a word.
#pragma once

#include <cstdint>
#include <optional>

#include "audio/bytes.h"

namespace mixdown::audio {

struct SoundChunk {
    std::int64_t offset = 0;
    /// As announced, which may be more than there is. Empty where the writer did not know: it then runs to the end.
    std::optional<std::int64_t> size;
};

/// Nothing for other formats. Throws InputError if the file has no such chunk.
std::optional<SoundChunk> find_sound_chunk(const Bytes& bytes);

}  // namespace mixdown::audio
