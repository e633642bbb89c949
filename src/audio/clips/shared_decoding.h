#pragma once

#include <memory>

#include "audio/bytes/scratch_file.h"
#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// The same sound, for `readers` that each read all its channels, as the pairs of a surround mix do, and that should
/// decode it only once between them. One that cannot seek is decoded now, into `spool`.
Sound with_shared_decoding(Sound sound, int readers, const std::shared_ptr<ScratchFile>& spool);

}  // namespace mixdown::audio
