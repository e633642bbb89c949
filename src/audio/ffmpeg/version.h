// Which ffmpeg is on the PATH, and what it can do.
#pragma once

#include <string>
#include <string_view>

namespace mixdown::audio {

/// Throws InputError unless ffmpeg's major release is at least `release`. `task` is the subject of the message, and
/// `otherwise` follows its advice.
void require_ffmpeg(int release, std::string_view task, std::string_view otherwise = "");

bool ffmpeg_is_at_least(int release);
bool ffmpeg_has_encoder(std::string_view encoder);
bool ffmpeg_decodes(std::string_view codec);

}  // namespace mixdown::audio
