#include "audio/prepare/time_map.h"

#include <algorithm>

#include "base/assert.h"

namespace mixdown::audio {

TimeMap::TimeMap(std::span<const FrameRange> parts, Frames crossfade) : crossfade_(crossfade) {
    for (const FrameRange part : parts) append(part);
}

TimeMap TimeMap::played_by(const TimeMap& outer) const {
    TimeMap both;
    both.crossfade_ = crossfade_;
    outer.for_each_run({0, outer.spliced_frames()}, [&](FrameRange spliced, Frame /*at*/) {
        for_each_run(spliced, [&](FrameRange file, Frame /*at*/) { both.append(file); });
    });
    return both.segments_.empty() ? TimeMap({segments_.front().file.begin, segments_.front().file.begin}) : both;
}

void TimeMap::append(FrameRange file, std::int64_t times) {
    // An empty clip keeps one segment, which says where in the file it lies.
    if ((file.empty() || times == 0) && !segments_.empty()) return;
    ascending_ = ascending_ && (segments_.empty() || segments_.back().file.end <= file.begin);
    segments_.push_back({file, spliced_frames(), times * file.size()});
}

Frame TimeMap::spliced_at(Frame file) const {
    MIXDOWN_EXPECTS(!segments_.empty());
    const auto lies_before = [&](const Segment& segment) { return segment.file.end <= file; };
    auto found = segments_.end();
    if (ascending_) {
        found = std::ranges::partition_point(segments_, lies_before);
    } else {
        found = std::ranges::find_if(segments_,
                                     [&](const Segment& one) { return one.file.begin <= file && !lies_before(one); });
        if (found == segments_.end()) found = std::ranges::find_if_not(segments_, lies_before);
    }
    if (found == segments_.end()) return spliced_frames() + file - segments_.back().file.end;
    const Frames into = file - found->file.begin;
    return found->at + (found == segments_.begin() ? into : std::max<Frames>(into, 0));
}

Frame TimeMap::played_at(Frame spliced) const {
    const Int128 twice = 2 * Int128{spliced} * scale_.to;
    return static_cast<Frame>((twice + (spliced < 0 ? -scale_.from : scale_.from)) / (Int128{2} * scale_.from));
}

Frame TimeMap::file_at(Frame played) const {
    const Frame spliced = math::nearest(static_cast<double>(played) * scale_.tempo());
    return spliced < spliced_frames() ? run_at(std::max<Frame>(spliced, 0)).begin : segments_.back().file.end;
}

FrameRange TimeMap::run_at(Frame spliced) const {
    const Segment& segment = *std::prev(std::ranges::upper_bound(segments_, spliced, {}, &Segment::at));
    return {segment.file.begin + (spliced - segment.at) % segment.file.size(), segment.file.end};
}

void TimeMap::for_each_run(FrameRange spliced, FunctionRef<void(FrameRange file, Frame at)> visit) const {
    const Frame end = std::min(spliced.end, spliced_frames());
    for (Frame at = spliced.begin; at < end;) {
        FrameRange run = run_at(at);
        run.end = std::min(run.end, run.begin + end - at);
        visit(run, at);
        at += run.size();
    }
}

}  // namespace mixdown::audio
