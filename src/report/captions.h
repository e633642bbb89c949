// The cues' texts and transcripts as subtitles, timed as they really play.
#pragma once

#include "render/cues.h"

namespace mixdown::report {

struct Caption {
    FrameRange frames;
    std::string text;
};

/// In order of start, cut to `range` and counted from its beginning.
std::vector<Caption> captions_of(const scene::Score& score, std::span<const render::Cue> cues, FrameRange range);

enum class CaptionFormat : std::uint8_t { subrip, webvtt };

std::string captions_text(std::span<const Caption> captions, CaptionFormat format, SampleRate rate);

}  // namespace mixdown::report
