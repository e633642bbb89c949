// A clip's time: which frames of its file play, in what order and at what tempo.
#pragma once

#include <span>
#include <vector>

#include "audio/prepare/time_scale.h"
#include "base/function_ref.h"

namespace mixdown::audio {

/// An edit decision list. It relates three kinds of frame, all at the file's rate:
///
///     file frames --(segments, end to end)--> spliced frames --(tempo)--> played frames
class TimeMap {
public:
    struct Segment {
        FrameRange file;
        Frame at = 0;       ///< The spliced frame on which it starts.
        Frames frames = 0;  ///< A multiple of file.size(): a loop's passes are one segment.

        bool operator==(const Segment&) const = default;
    };

    TimeMap() = default;
    explicit TimeMap(FrameRange part) { append(part); }
    /// Each join is a crossfade of `crossfade` frames that is centred on it.
    TimeMap(std::span<const FrameRange> parts, Frames crossfade);

    /// Plays `file` next, `times` times over. Segments may come in any order, and may overlap.
    void append(FrameRange file, std::int64_t times = 1);
    void set_scale(TimeScale scale) { scale_ = scale; }

    [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
    [[nodiscard]] Frames crossfade() const { return crossfade_; }
    [[nodiscard]] TimeScale scale() const { return scale_; }
    [[nodiscard]] Frames spliced_frames() const {
        return segments_.empty() ? 0 : segments_.back().at + segments_.back().frames;
    }

    /// Where a frame of the file is first heard. One that is left out between segments is at their join, and one before
    /// or after them all lies outside the clip by its distance.
    [[nodiscard]] Frame spliced_at(Frame file) const;
    /// To the nearest frame. The tempo holds beyond the segments, so that a tail has a place too.
    [[nodiscard]] Frame played_at(Frame spliced) const;
    /// The way back from a played frame. From the end on, it is the end of the last segment.
    [[nodiscard]] Frame file_at(Frame played) const;

    /// Visits the unbroken runs of file frames that make up `spliced`, each with the spliced frame on which it starts.
    void for_each_run(FrameRange spliced, FunctionRef<void(FrameRange file, Frame at)> visit) const;

    /// The map that plays, of this one's spliced frames, what `outer` plays of a file's.
    [[nodiscard]] TimeMap played_by(const TimeMap& outer) const;

    bool operator==(const TimeMap&) const = default;

private:
    /// The file frames from a spliced frame, which lies in a segment, up to the next join.
    [[nodiscard]] FrameRange run_at(Frame spliced) const;

    std::vector<Segment> segments_;
    bool ascending_ = true;  ///< As cuts leave them, so that spliced_at() can bisect.
    Frames crossfade_ = 0;
    TimeScale scale_;
};

}  // namespace mixdown::audio
