#include "mixer/survey.h"

#include <algorithm>

#include "mixer/planner.h"
#include "mixer/tail_tracker.h"

namespace mixdown::mixer {

Survey survey(const Setup& setup, CommandSource& commands, Frame limit) {
    Planner planner(setup);
    Tile tile(setup, 0);
    TailTracker watch(setup, planner.buses(), commands);
    Survey survey;
    do {
        planner.skip(tile, limit + 1, watch);
        for (const Notice& notice : tile.notices) {
            if (notice.kind == Notice::Kind::refused) return {.refused = notice.tag};
        }
    } while (planner.now() <= limit);

    if (const VoiceSlot* playing = planner.voices().first_sounding()) {
        survey.unfinished = playing->tag;
        survey.endless = commands.next_frame() == kNever && playing->voice->next_change() == kNever;
    } else {
        survey.end = std::max<Frame>(watch.end(), 0);
    }
    return survey;
}

}  // namespace mixdown::mixer
