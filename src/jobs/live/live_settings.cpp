#include "jobs/live/live_settings.h"

#include <algorithm>

#include "base/limits.h"
#include "render/length.h"
#include "render/wiring.h"

namespace mixdown::jobs {

live::Player::Settings player_settings(Job& job, const LiveRequest& live) {
    job.waive_misses();
    const scene::Score& score = job.score();
    mixer::Audition audition = render::plan_audition(score, live.audition);
    // A control event may yet bring a duck by level.
    if (audition.narrows() && !live.control.empty()) audition.mixes_twice = true;

    const bool foreseeable = live.control.empty() && score.streams.empty();
    if (score.loudness && !foreseeable) {
        throw InputError(
            R"("loudness" is measured before playing, so it cannot go with --control or a stream: give the master a "gain" instead)");
    }
    const Frames length =
        foreseeable ? render::length_of(score) : score.duration.value_or(limits::kSeconds * score.setup.rate.hz);
    live::Extent extent{job.range(length), length, !foreseeable && !score.duration};
    if (extent.range.begin > 0) {
        if (!score.streams.empty()) throw InputError("--from cannot go with a live stream, which has no past to skip");
        start_at(extent, score, extent.range.begin);
    }
    const render::MixOutcome outcome =
        render::find_loudness_gain(score, length, job.request().speed, job.request().progress);
    job.add(outcome);
    return {extent, outcome.loudness_gain, live.volume, !live.mix.empty(), !live.record.empty(), std::move(audition)};
}

void start_at(live::Extent& extent, const scene::Score& score, Frame frame) {
    const std::vector<bool> feeds_state = render::Wiring(score).feeds_state();
    extent.range.begin = frame;
    extent.can_skip = std::count(feeds_state.begin(), feeds_state.end(), true) == 0;
}

}  // namespace mixdown::jobs
