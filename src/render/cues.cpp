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
            const Frame frame = std::max<Frame>(notice.frame, 0);
            if (notice.kind == mixer::Notice::Kind::started) cues.push_back({{frame, length}, notice.tag, notice.bus});
            if (notice.kind == mixer::Notice::Kind::ended) cues[notice.serial].frames.end = frame;
        }
    }
    std::erase_if(cues, [&](const Cue& cue) { return cue.frames.within(range).empty(); });
    return cues;
}

}  // namespace mixdown::render
