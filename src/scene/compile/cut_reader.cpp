#include "scene/compile/cut_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/time/times.h"

namespace mixdown::scene {

mixer::Cut CutReader::cut(const std::optional<FrameRange>& own_loop) const {
    mixer::Cut cut{.reverse = voice_[Key::reverse].flag().value_or(false)};
    cut.part.begin = place_inside(voice_[Key::from]).value_or(0);
    cut.part.end = std::min(place(voice_[Key::to]).value_or(kNever), clip_.frames);
    if (cut.part.end < cut.part.begin) voice_[Key::to].refuse(R"("to" lies before "from")");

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

Frames CutReader::lead(const mixer::Cut& cut) const {
    const std::optional<Frame> sync = place_inside(voice_[Key::sync]);
    if (!sync) return 0;
    if (*sync < cut.part.begin || *sync > cut.part.end) {
        voice_[Key::sync].refuse(R"("sync" lies outside "from" and "to"; it is a place in the whole, forward clip)");
    }
    return std::max<Frames>(cut.reverse ? cut.part.end - 1 - *sync : *sync - cut.part.begin, 0);
}

std::optional<Frame> CutReader::place(const Entry& entry) const {
    const std::optional<Rational> frames = read_length(context_, entry, clip_.rate);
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
    const std::uint64_t gaps = context_.faults.gaps();
    const Object points(entry, "a loop");
    const FrameRange loop{place_inside(points[Key::start]).value_or(cut.part.begin),
                          place_inside(points[Key::end]).value_or(cut.part.end)};
    if (context_.faults.gaps() != gaps) return loop;
    if (loop.empty()) {
        entry.refuse("the loop's end must lie after its start");
    } else if (loop.within(cut.part).empty() || loop.within(reach(cut)) != loop) {
        entry.refuse(R"(the loop lies outside "from" and "to"; its points are places in the whole, forward clip)");
    }
    return loop;
}

}  // namespace mixdown::scene
