#pragma once

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

/// Whether an MP4, QuickTime, Matroska or AVI file is shorter than its own structure says. ffmpeg reads such a file as
/// far as it goes, and succeeds.
bool is_cut_short(const Bytes& file);

}  // namespace mixdown::audio
