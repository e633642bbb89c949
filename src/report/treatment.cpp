#include "report/treatment.h"

#include <fmt/format.h>

#include "render/dialog.h"

namespace mixdown::report {
namespace {

std::vector<std::pair<Seconds, Seconds>> in_seconds(const audio::Spans& spans, SampleRate rate) {
    std::vector<std::pair<Seconds, Seconds>> times;
    for (const FrameRange span : spans) times.emplace_back(rate.seconds(span.begin), rate.seconds(span.end));
    return times;
}

std::vector<Treatment::Gain> gains_in_file(const audio::PreparedSound& sound, const audio::GainRide& ride) {
    const audio::Recipe& recipe = sound.recipe();
    const auto moment = [&](Frame spliced) {
        return Seconds{sound.rate().seconds(recipe.time.file_at(recipe.time.played_at(spliced))).value *
                       recipe.drift.ratio()};
    };
    std::vector<Treatment::Gain> gains;
    for (const auto& [frames, gain] : ride) gains.push_back({moment(frames.begin), moment(frames.end - 1), gain});
    return gains;
}

}  // namespace

Treatment treatment_of(const scene::Score& score, const render::Cue& cue) {
    const auto notes = score.notes.find(cue.tag);
    Treatment done{.analysed = notes != score.notes.end() && notes->second.by_speech,
                   .spliced = cue.prepared != nullptr && cue.prepared->recipe().time.crossfade() > 0};
    if (!done.analysed && !done.spliced) return done;
    const mixer::ClipFormat file = audio::Playback(*cue.view, score.setup.rate).file();
    const render::CueTiming timing(cue, score.setup.rate);
    audio::Spans played;
    for (const render::CuePart& part : timing.parts())
        played.push_back({file.rate.frames({std::min(part.from.value, part.to.value)}),
                          file.rate.frames({std::max(part.from.value, part.to.value)})});
    done.removed = in_seconds(audio::without({{0, file.frames}}, audio::merged(played)), file.rate);
    if (!done.analysed) return done;

    const audio::SpeechMap& map = notes->second.analysis->speech();
    const Frames pause = file.rate.frames(audio::kPhrasePause);
    done.floor = map.floor;
    done.speech = in_seconds(audio::merged(audio::shared(audio::merged(played), map.speech), pause), file.rate);
    done.spoken = render::spoken_in(timing, map, score.setup.rate);
    if (const auto ride = cue.prepared != nullptr ? cue.prepared->ride() : nullptr)
        done.ride = gains_in_file(*cue.prepared, *ride);
    return done;
}

std::string alignment_fields(const scene::Score& score, std::uint32_t tag) {
    const auto notes = score.notes.find(tag);
    const std::optional<audio::Alignment> found = notes != score.notes.end() ? notes->second.alignment : std::nullopt;
    if (!found) return "";
    return fmt::format(R"(, "offset": {:.6f}, "drift_ppm": {:.3f}, "confidence": {:.2f})", found->offset.value,
                       1e6 * found->drift, found->confidence);
}

}  // namespace mixdown::report
