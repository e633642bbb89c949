// A way in for each format. Each of them throws InputError for a file that is of its format but cannot be read.
#pragma once

#include <optional>

#include "audio/bytes/scratch_file.h"
#include "audio/codecs/chunked_file.h"
#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// Taggers put ID3v2 in front of files of every format, and some pad it with more zeros than it counts.
Bytes without_id3_tags(Bytes bytes);

/// Tells the format by the content, never by the name. Nothing if none of our own decoders knows it.
std::optional<Sound> open_sound(const Bytes& bytes);

std::optional<Sound> open_plain_wav(const ChunkedFile& file);
/// AIFF, compressed WAV and the rarer formats of libsndfile.
std::optional<Sound> open_with_sndfile(const Bytes& bytes, const std::optional<ChunkedFile>& chunks);
Sound open_flac(const Bytes& bytes);
/// Vorbis or Opus.
std::optional<Sound> open_ogg(const Bytes& bytes);
std::optional<Sound> open_mp3(const Bytes& bytes);

}  // namespace mixdown::audio
