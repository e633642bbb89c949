#include "mixer/survey.h"

#include "mixer/end_finder.h"
#include "mixer/planner.h"

namespace mixdown::mixer {

Survey survey(const Setup& setup, CommandSource& commands, Frame limit) {
    Planner planner(setup);
    Tile tile(setup, 0);
    EndFinder finder(setup, planner, commands);
    Survey survey;
    do {
        planner.skip(tile, limit + 1, finder);
        for (const Notice& notice : tile.notices) {
            if (notice.kind == Notice::Kind::refused) return {.refused = notice.tag};
        }
    } while (planner.now() <= limit);

    if (const std::optional<Frame> end = finder.end(planner.now())) return {.end = *end};
    if (const VoiceSlot* playing = planner.voices().first_sounding()) {
        survey.unfinished = playing->tag;
        survey.endless = commands.next_frame() == kNever && playing->voice && playing->voice->next_change() == kNever;
    }
    return survey;
}

}  // namespace mixdown::mixer
