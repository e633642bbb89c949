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

    /// For a span that has a resampler and a steady pan: adds it to `bus` in the same pass, times `level` unless that
    /// is null.
    void mix(const VoiceSpan& span, FrameRange part, const float* level, StereoBlock bus) noexcept;

private:
    /// One outlet for each channel of the view.
    void interpolate(const VoiceSpan& span, FrameRange part, const std::array<kernels::Outlet, 2>& outlets) noexcept;
    void interpolate_copy(const VoiceSpan& span, FrameRange part,
                          const std::array<kernels::Outlet, 2>& outlets) noexcept;

    int pink_octaves_;
    StereoBuffer window_;
    StereoBuffer copy_;
    ClipView::Scratch scratch_;
};

}  // namespace mixdown::mixer
