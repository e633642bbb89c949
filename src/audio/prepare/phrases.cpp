#include "audio/prepare/phrases.h"

namespace mixdown::audio {
namespace {

/// The windows of the analysis, and a word's last faint sound, make each pause seem shorter by about this.
constexpr Seconds kUnseenPause{0.04};
/// No cut is made for less.
constexpr Seconds kLeastPauseCut{0.03};
constexpr Seconds kLongestBreath{0.8};
constexpr double kBreathShare = 0.03;

}  // namespace

bool is_breath(const Phrase& phrase, double speech_power, SampleRate rate) {
    return phrase.power() < kBreathShare * speech_power && phrase.frames.size() < rate.frames(kLongestBreath);
}

std::vector<Phrase> phrases_in(const SpeechMap& map, const Spans& speech, const TimeMap& time, ClockDrift drift) {
    const auto in_file = [&](FrameRange frames) {
        return FrameRange{math::nearest(static_cast<double>(frames.begin) * drift.ratio()),
                          math::nearest(static_cast<double>(frames.end) * drift.ratio())};
    };
    std::vector<Phrase> phrases;
    time.for_each_run({0, time.spliced_frames()}, [&](FrameRange run, Frame at) {
        for (const FrameRange span : touching(speech, in_file(run))) {
            const FrameRange heard = run.within({drift.corrected(span.begin), drift.corrected(span.end)});
            if (heard.empty()) continue;
            const FrameRange spliced{at + heard.begin - run.begin, at + heard.end - run.begin};
            if (phrases.empty() || spliced.begin - phrases.back().frames.end >= map.rate.frames(kPhrasePause))
                phrases.push_back({spliced});
            phrases.back().frames.end = spliced.end;
            phrases.back().energy += map.energy(in_file(heard));
        }
    });
    return phrases;
}

Spans excess_of_pauses(const Spans& speech, const Spans& kept, Seconds longest, SampleRate rate) {
    const Spans heard = shared(speech, kept);
    if (heard.empty()) return {};
    const TimeMap time(kept, 0);
    const Frames left = rate.frames({longest.value - kUnseenPause.value});
    Spans excess;
    for (std::size_t next = 1; next < heard.size(); ++next) {
        const FrameRange pause{time.spliced_at(heard[next - 1].end), time.spliced_at(heard[next].begin)};
        if (pause.size() < rate.frames({longest.value + kLeastPauseCut.value})) continue;
        // A word dies away more slowly than the next begins.
        time.for_each_run({pause.begin + left * 3 / 5, pause.end - left * 2 / 5},
                          [&](FrameRange file, Frame /*at*/) { excess.push_back(file); });
    }
    return excess;
}

}  // namespace mixdown::audio
