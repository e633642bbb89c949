// A way in for each format. Each of them throws InputError for a file that is of its format but cannot be read.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "audio/chunked_file.h"
#include "audio/sound.h"
#include "audio/spool.h"

namespace mixdown::audio {

/// Tells the format by the content, never by the name. Nothing if none of our own decoders knows it.
std::optional<Sound> open_sound(const Bytes& bytes);

/// The same for the file at `path`, with ffmpeg as the last resort; its output is appended to `spool`.
Sound open_sound_file(const std::filesystem::path& path, const Bytes& bytes, const std::shared_ptr<Spool>& spool);

std::optional<Sound> open_plain_wav(const ChunkedFile& file);
/// AIFF, compressed WAV and the rarer formats of libsndfile.
std::optional<Sound> open_with_sndfile(const Bytes& bytes, const std::optional<ChunkedFile>& chunks);
Sound open_flac(const Bytes& bytes);
/// Vorbis or Opus.
std::optional<Sound> open_ogg(const Bytes& bytes);
std::optional<Sound> open_mp3(const Bytes& bytes);

}  // namespace mixdown::audio
