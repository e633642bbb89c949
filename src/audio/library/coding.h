// How a file stores its sound.
#pragma once

#include <optional>

#include "base/paths.h"

namespace mixdown::audio {

struct Coding {
    bool lossless = true;
    std::optional<int> mp3_bitrate;  ///< If it is MP3, and that is constant.
};

/// By its content. Throws InputError.
Coding coding_of(const Path& path);

}  // namespace mixdown::audio
