// Frames, shown as people read time.
#pragma once

#include <string>
#include <vector>

#include "scene/score/score.h"

namespace mixdown::report {

/// Such as "1:02.500" or "2:00:01.250", with that many decimals, cut rather than rounded.
std::string clock_text(Frame frame, SampleRate rate, int decimals = 3);

struct Tick {
    Frame at = 0;
    std::string label;
};

/// At most about `most` round places in `range`: timecodes if the scene has a frame rate, else bars if it has a tempo,
/// else minutes and seconds.
std::vector<Tick> ticks(const scene::Ruler& ruler, SampleRate rate, FrameRange range, int most);

}  // namespace mixdown::report
