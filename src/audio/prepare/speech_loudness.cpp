#include "audio/prepare/speech_loudness.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

constexpr Seconds kLeastSpeech{0.1};
/// A part with no more pause than this is measured whole, as any meter would.
constexpr Seconds kLeastPause{0.25};
/// A long file's speech is sampled, in that many tenths of a second.
constexpr std::int64_t kMostSpeechExcerpts = 1200;

Decibels gain_of_file(const ClipPairs& dry, const Recipe& recipe, LoudnessTarget target, RecipeRunner& runner) {
    const mixer::ClipFormat& format = dry.front()->format();
    Spans speech;
    for (const Phrase& phrase : phrases_in(recipe.analysis->speech(), runner.own_speech(), TimeMap({0, format.frames})))
        speech.push_back(phrase.frames);
    const Frames piece = format.rate.milliseconds(100);
    if (total_frames(speech) > 2 * kMostSpeechExcerpts * piece) speech = excerpts(speech, piece, kMostSpeechExcerpts);
    const TimeMap reel(speech, format.rate.milliseconds(10));
    const std::unique_ptr<dsp::SoundStream> stream = runner.open_reel(reel);
    ClipLoudness loudness(format.rate, stream->channels(), reel.spliced_frames(), target);
    AudioBuffer samples(stream->channels(), piece);
    for_each_piece({0, reel.spliced_frames()}, piece, [&](FrameRange frames) {
        stream->read(samples.first(frames.size()));
        loudness.add(samples.first(frames.size()));
    });
    return loudness.gain();
}

}  // namespace

std::variant<ClipLoudness, Decibels> plan_loudness(const ClipPairs& dry, const Recipe& recipe, RecipeRunner& runner) {
    const LoudnessTarget target = recipe.loudness.value_or(LoudnessTarget{});
    const SampleRate rate = dry.front()->format().rate;
    const auto whole = [&] { return ClipLoudness(rate, recipe.channels(dry), recipe.tail_start(), target); };
    if (!target.of_speech) return whole();
    const SpeechMap& map = recipe.analysis->speech();
    if (map.dead) return Decibels{};

    const std::vector<Phrase> phrases = phrases_in(map, runner.own_speech(), recipe.time, recipe.drift);
    const bool breathes =
        std::ranges::all_of(phrases, [&](const Phrase& phrase) { return is_breath(phrase, map.speech_power, rate); });
    if (breathes && !map.speech.empty()) return gain_of_file(dry, recipe, target, runner);
    Spans speech;
    for (const Phrase& phrase : phrases)
        speech.push_back({recipe.time.played_at(phrase.frames.begin), recipe.time.played_at(phrase.frames.end)});
    const Frames spoken = total_frames(speech);
    if (map.speech.empty() || (spoken > 0 && recipe.tail_start() - spoken < rate.frames(kLeastPause))) return whole();
    if (spoken < rate.frames(kLeastSpeech)) return gain_of_file(dry, recipe, target, runner);
    return ClipLoudness(rate, recipe.channels(dry), std::move(speech), target);
}

}  // namespace mixdown::audio
