#include "scene/compile/cut_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/time/times.h"

namespace mixdown::scene {

FrameRange CutReader::part() const {
    const FrameRange part{place_inside(voice_[Key::from]).value_or(0),
                          std::min(place(voice_[Key::to]).value_or(kNever), clip_.frames)};
    if (part.end < part.begin) voice_[Key::to].refuse(R"("to" lies before "from")");
    return part;
}

mixer::Cut CutReader::with_loop(FrameRange part, const std::optional<FrameRange>& own_loop) const {
    mixer::Cut cut{part, voice_[Key::reverse].flag().value_or(false)};
    const Entry loop = voice_[Key::loop];
    if (loop.node.is(Kind::object)) {
        cut.loop = written_loop(loop, cut);
    } else if (loop && !loop.node.is(Kind::boolean)) {
        loop.mismatch(R"(true, false or {"start": ..., "end": ...})");
    } else if (loop.flag().value_or(false)) {
        const FrameRange trimmed_loop = own_loop.value_or(cut.part).within(reach(cut));
        cut.loop = trimmed_loop.within(cut.part).empty() ? cut.part : trimmed_loop;
        if (cut.part.end == cut.part.begin) loop.refuse("there is nothing to loop: the part that plays is empty");
    }
    return cut;
}

bool CutReader::reaches_end(const mixer::Cut& cut) const {
    if (cut.loop && cut.loop->end < cut.part.end && !cut.reverse) return false;
    // A place that moves with the end of a longer clip counts from it.
    const CutReader longer(context_, voice_, {clip_.rate, clip_.channels, clip_.frames + 1});
    const auto counts_from_end = [&](Key key) { return place(voice_[key]) != longer.place(voice_[key]); };
    return place(voice_[Key::to]).value_or(kNever) > clip_.frames || counts_from_end(Key::from) ||
           counts_from_end(Key::to) || counts_from_end(Key::sync);
}

std::optional<Frame> CutReader::sync(FrameRange part) const {
    const std::optional<Frame> sync = place_inside(voice_[Key::sync]);
    if (!sync || (*sync >= part.begin && *sync <= part.end)) return sync;
    return voice_[Key::sync].refuse(R"("sync" lies outside "from" and "to"; it is a place in the whole, forward clip)");
}

std::optional<Frame> CutReader::place(const Entry& entry) const {
    const std::optional<Rational> frames = read_clip_place(context_, entry, clip_.rate, clip_.frames);
    return frames ? std::optional(frames->nearest()) : std::nullopt;
}

std::optional<Frame> CutReader::place_inside(const Entry& entry) const {
    const std::optional<Frame> frame = place(entry);
    if (frame <= clip_.frames) return frame;
    return entry.refuse(fmt::format("{} lies past the end of the clip, which has {} frames ({:g} s)",
                                    in_quotes(entry.node.name()), clip_.frames,
                                    clip_.rate.seconds(clip_.frames).value));
}

FrameRange CutReader::reach(const mixer::Cut& cut) const {
    return cut.reverse ? FrameRange{cut.part.begin, clip_.frames} : FrameRange{0, cut.part.end};
}

FrameRange CutReader::written_loop(const Entry& entry, const mixer::Cut& cut) const {
    const std::uint64_t errors = context_.faults.error_count();
    const Object points(entry, "a loop");
    const FrameRange loop{place_inside(points[Key::start]).value_or(cut.part.begin),
                          place_inside(points[Key::end]).value_or(cut.part.end)};
    if (context_.faults.error_count() != errors) return loop;
    if (loop.empty()) {
        entry.refuse("the loop's end must lie after its start");
    } else if (loop.within(cut.part).empty() || loop.within(reach(cut)) != loop) {
        entry.refuse(
            fmt::format(R"(the loop lies outside {}; its points are places in the whole, forward clip)",
                        voice_.has(Key::trim) ? R"(what "from", "to" and "trim" leave)" : R"("from" and "to")"));
    }
    return loop;
}

}  // namespace mixdown::scene
