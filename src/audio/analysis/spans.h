// Sets of frames, as ranges that are in order and apart.
#pragma once

#include <span>
#include <vector>

#include "base/units.h"

namespace mixdown::audio {

using Spans = std::vector<FrameRange>;

/// From ranges in any order. Those that overlap, or that lie no more than `gap` apart, become one.
Spans merged(Spans ranges, Frames gap = 0);
Spans without(const Spans& spans, const Spans& removed);
/// Those that have a frame in `range`, whole.
std::span<const FrameRange> touching(const Spans& spans, FrameRange range);
/// The frames that are in both.
Spans shared(const Spans& spans, const Spans& others);
Frames total_frames(std::span<const FrameRange> spans);
/// At most `most` pieces of `piece` frames, spread evenly over the spans.
Spans excerpts(const Spans& spans, Frames piece, std::int64_t most);

}  // namespace mixdown::audio
