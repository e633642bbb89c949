// The way in for formats that none of our own decoders knows.
#pragma once

#include <memory>

#include "audio/bytes/scratch_file.h"
#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// Opens the file at `path`, whose `bytes` are given, with ffmpeg as the last resort. Throws InputError.
Sound open_sound_file(const Path& path, const Bytes& bytes, const std::shared_ptr<ScratchFile>& scratch,
                      std::optional<int> track = {});

}  // namespace mixdown::audio
