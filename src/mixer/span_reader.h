#pragma once

#include "kernels/oscillators.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

/// Makes the samples of a voice span, before any gain. It holds working memory only.
class SpanReader {
public:
    /// The most frames of one read().
    static constexpr Frames kPiece = 2048;
    static constexpr Frames kRoom = kPiece + kernels::kSineCell;

    explicit SpanReader(const Setup& setup);

    /// The samples of `part`: where they already lie, or else made in `room`, which holds kRoom frames.
    kernels::Samples read(const VoiceSpan& span, FrameRange part, StereoBlock room) noexcept;

private:
    kernels::Samples read_view(const ClipView& view, FrameRange frames, StereoBlock room, bool as_floats) noexcept;
    void interpolate(const VoiceSpan& span, FrameRange part, StereoBlock room) noexcept;

    int pink_octaves_;
    StereoBuffer window_;
    ClipView::Scratch scratch_;
};

}  // namespace mixdown::mixer
