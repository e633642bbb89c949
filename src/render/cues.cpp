#include "render/cues.h"

#include <cmath>

#include "mixer/planner.h"

namespace mixdown::render {

namespace {

/// Places that agree within this many frames are one pace.
constexpr double kPaceTolerance = 4;

void follow_pace(Cue& cue, Cue::Pace pace) {
    const Cue::Pace last = cue.paces.empty() ? Cue::Pace{cue.frames.begin - cue.lost_start} : cue.paces.back();
    const double expected = last.place + last.step * static_cast<double>(pace.frame - last.frame);
    if (cue.view == nullptr || (pace.step == last.step && std::abs(pace.place - expected) < kPaceTolerance)) return;
    if (cue.paces.empty()) cue.paces.push_back(last);
    if (cue.paces.back().frame == pace.frame) cue.paces.pop_back();
    // A line through two known places follows a glide better than its first step does.
    if (!cue.paces.empty() && cue.paces.back().step > 0) {
        Cue::Pace& former = cue.paces.back();
        former.step = (pace.place - former.place) / static_cast<double>(pace.frame - former.frame);
    }
    cue.paces.push_back(pace);
}

}  // namespace

CueTiming::CueTiming(const Cue& cue, SampleRate rate) : paces_(cue.paces) {
    if (cue.view == nullptr) return;
    if (paces_.empty()) paces_.push_back({cue.frames.begin - cue.lost_start});
    const double first = place_at(cue.frames.begin);
    for (audio::Playback::Part part : audio::Playback(*cue.view, rate).parts(place_at(cue.frames.end))) {
        if (part.end <= first) continue;
        if (part.begin < first) part = {part.moment_at(first), part.to, first, part.end};
        places_.push_back(part);
        parts_.push_back({part.from, part.to, FrameRange{frame_at(part.begin), frame_at(part.end)}.within(cue.frames)});
    }
}

double CueTiming::place_at(Frame frame) const {
    const Cue::Pace& pace =
        *std::prev(std::ranges::upper_bound(paces_.begin() + 1, paces_.end(), frame, {}, &Cue::Pace::frame));
    return pace.place + pace.step * static_cast<double>(frame - pace.frame);
}

Frame CueTiming::frame_at(double place) const {
    const Cue::Pace& pace =
        *std::prev(std::ranges::lower_bound(paces_.begin() + 1, paces_.end(), place, {}, &Cue::Pace::place));
    return pace.frame + (pace.step > 0 ? math::nearest((place - pace.place) / pace.step) : 0);
}

std::vector<Frame> joins_of(const Cue& cue, SampleRate rate) {
    std::vector<Frame> joins;
    if (cue.prepared == nullptr || cue.prepared->recipe().time.crossfade() == 0) return joins;
    const CueTiming timing(cue, rate);
    for (std::size_t next = 1; next < timing.parts().size(); ++next) joins.push_back(timing.parts()[next].frames.begin);
    return joins;
}

std::vector<Cue> cues_of(const scene::Score& score, Frames length, FrameRange range) {
    mixer::Planner planner(score.setup);
    mixer::Tile tile(score.setup, 0);
    tile.traces_voices = true;
    const auto commands = score.commands();
    std::vector<Cue> cues;  // By serial.
    while (planner.now() < length) {
        planner.skip(tile, length, *commands);
        for (const mixer::Notice& notice : tile.notices) {
            if (notice.kind == mixer::Notice::Kind::started) {
                const mixer::Clip* clip = notice.view != nullptr ? &notice.view->clip() : nullptr;
                cues.push_back({.frames = {std::max<Frame>(notice.frame, 0), length},
                                .tag = notice.tag,
                                .bus = notice.bus,
                                .is_clip = clip != nullptr,
                                .lost_start = std::max<Frames>(-notice.frame, 0),
                                .prepared = clip != nullptr ? audio::PreparedSound::of(*clip) : nullptr,
                                .view = notice.view});
                if (const auto held = score.delays.find({notice.tag, notice.frame}); held != score.delays.end())
                    cues.back().delay = held->second;
            } else if (notice.kind == mixer::Notice::Kind::moved) {
                follow_pace(cues[notice.serial], {notice.frame, notice.place, notice.step});
            } else if (notice.kind == mixer::Notice::Kind::ended) {
                cues[notice.serial].frames.end = notice.frame;
                cues[notice.serial].natural_end = notice.natural_end;
            }
        }
    }
    planner.voices().for_each(
        [&](const mixer::VoiceSlot& slot) { cues[slot.serial].natural_end = slot.voice->natural_end(length); });
    for (Cue& cue : cues) cue.part_end = std::min(cue.frames.end, cue.natural_end);
    std::erase_if(cues, [&](const Cue& cue) { return cue.frames.within(range).empty(); });
    return cues;
}

}  // namespace mixdown::render
