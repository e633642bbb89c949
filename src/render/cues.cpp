#include "render/cues.h"

#include "mixer/planner.h"

namespace mixdown::render {

std::vector<Cue> cues_of(const scene::Score& score, Frames length, FrameRange range) {
    mixer::Planner planner(score.setup);
    mixer::Tile tile(score.setup, 0);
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
                                .prepared = clip != nullptr ? audio::PreparedSound::of(*clip) : nullptr});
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
