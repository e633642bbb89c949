#include "render/length.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "mixer/survey.h"

namespace mixdown::render {
namespace {

/// Voices that have been stolen and are fading out are not counted: the render itself finds an excess of those.
bool may_pass_voice_limit(const scene::Score& score) {
    std::int64_t voices = 0;
    std::map<mixer::FamilyId, std::int64_t> capped;
    score.for_each_action([&](const mixer::Action& action, std::int64_t times) {
        const auto* start = std::get_if<mixer::Start>(&action);
        if (start == nullptr) return;
        if (start->patch->cap && start->family != mixer::kNoFamily) {
            std::int64_t& counted = capped[start->family];
            times = std::clamp<std::int64_t>(start->patch->cap->voices - counted, 0, times);
            counted += times;
        }
        voices += times;
    });
    return voices > limits::kVoices;
}

}  // namespace

void refuse_voices(const scene::Score& score, std::uint32_t tag) {
    throw SceneError({score.fault_at(
        tag,
        fmt::format("this voice would pass the limit of {} voices at once; a named sound's \"max_voices\" caps them",
                    limits::kVoices))});
}

Frames length_of(const scene::Score& score) {
    if (score.duration && !may_pass_voice_limit(score)) return *score.duration;

    const Frames most = limits::kSeconds * score.setup.rate.hz;
    const mixer::Survey survey =
        mixer::survey(score.setup, *score.commands(), score.duration ? *score.duration - 1 : most);
    if (survey.refused) refuse_voices(score, *survey.refused);
    if (score.duration) return *score.duration;

    if (survey.unfinished) {
        throw SceneError({score.fault_at(
            *survey.unfinished,
            survey.endless
                ? R"(this voice never ends: give it a "for" or a "stop", or give the scene a "duration")"
                : R"(this voice plays past the limit of 100 hours: end it, or give the scene a "duration")")});
    }
    if (survey.end > most) {
        throw InputError(R"(the scene's effects ring on past the limit of 100 hours: give it a "duration")");
    }
    return survey.end;
}

}  // namespace mixdown::render
