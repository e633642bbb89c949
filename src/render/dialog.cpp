#include "render/dialog.h"

#include <algorithm>
#include <map>
#include <set>

#include "audio/analysis/analysis.h"
#include "audio/prepare/phrases.h"
#include "audio/prepare/prepared_sound.h"
#include "platform/parallel.h"
#include "platform/threads.h"
#include "scene/time/names.h"

namespace mixdown::render {

audio::Spans spoken_in(const CueTiming& timing, const audio::SpeechMap& map, SampleRate rate) {
    audio::Spans spoken;
    for (std::size_t number = 0; number < timing.parts().size(); ++number) {
        const CuePart& part = timing.parts()[number];
        const auto [early, late] = std::minmax(part.from.value, part.to.value);
        const FrameRange played{map.rate.frames({early}), map.rate.frames({late})};
        for (const FrameRange whole : audio::touching(map.speech, played)) {
            const FrameRange span = whole.within(played);
            const Frame one = timing.frame_of(number, map.rate.seconds(span.begin));
            const Frame other = timing.frame_of(number, map.rate.seconds(span.end));
            spoken.push_back({std::min(one, other), std::max(one, other)});
        }
    }
    return audio::merged(std::move(spoken), rate.frames(audio::kPhrasePause));
}

Dialog::Dialog(const scene::Score& score, Frames length, FrameRange range, int threads) : rate_(score.setup.rate) {
    if (std::ranges::none_of(score.buses, [&](const scene::BusInfo& bus) {
            return bus.in_use &&
                   score.lies_within(static_cast<mixer::BusId>(&bus - score.buses.data()), scene::kDialogBus);
        }))
        return;
    std::vector<Cue> cues = cues_of(score, length, range);
    std::erase_if(cues, [&](const Cue& cue) { return !score.lies_within(cue.bus, scene::kDialogBus); });

    std::map<const mixer::Clip*, const audio::Analysis*> of_clips;
    for (const auto& input : score.inputs) of_clips[input->clip().get()] = input->analysis.get();
    const auto analysis_of = [&](const Cue& cue) -> const audio::Analysis* {
        if (const auto notes = score.notes.find(cue.tag); notes != score.notes.end() && notes->second.analysis)
            return notes->second.analysis.get();
        if (cue.prepared != nullptr) return cue.prepared->recipe().analysis.get();
        return cue.view != nullptr ? of_clips[&cue.view->clip()] : nullptr;
    };
    std::set<const audio::Analysis*> needed;
    for (const Cue& cue : cues) needed.insert(analysis_of(cue));
    needed.erase(nullptr);
    const std::vector files(needed.begin(), needed.end());
    const int cores = threads > 0 ? threads : platform::usable_cores();
    platform::parallel_for(files.size(), cores, [&](std::size_t index) {
        static_cast<void>(files[index]->speech(files.size() == 1 ? cores : 1));
    });

    for (const Cue& cue : cues) {
        const audio::Analysis* analysis = analysis_of(cue);
        audio::Spans spoken{{cue.frames.begin, cue.part_end}};
        if (analysis != nullptr && !analysis->speech().speech.empty())
            spoken = spoken_in(CueTiming(cue, rate_), analysis->speech(), rate_);
        if (analysis != nullptr && analysis->speech().dead) continue;
        spoken = audio::shared(spoken, {range});
        for (FrameRange& span : spoken) span = {span.begin - range.begin, span.end - range.begin};
        spoken_.insert(spoken_.end(), spoken.begin(), spoken.end());
        lines_.push_back({cue.tag, std::move(spoken)});
    }
    spoken_ = audio::merged(std::move(spoken_));
}

audio::Spans Dialog::steps(const audio::Spans& spans, SampleRate rate) const {
    const double step = rate.seconds(rate.milliseconds(100)).value;
    audio::Spans found;
    for (const FrameRange span : spans)
        found.push_back({math::nearest(rate_.seconds(span.begin).value / step),
                         math::nearest(rate_.seconds(span.end).value / step)});
    return found;
}

std::optional<double> Dialog::loudness(const mastering::LoudnessMeter& meter, SampleRate rate) const {
    return mastering::integrated_loudness(mastering::powers_in(meter.powers(), steps(spoken_, rate)));
}

}  // namespace mixdown::render
