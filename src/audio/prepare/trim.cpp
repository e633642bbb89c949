#include "audio/prepare/trim.h"

#include <algorithm>
#include <vector>

namespace mixdown::audio {

namespace {

constexpr Decibels kUsualThreshold{-40};
constexpr Seconds kUsualPad{0.02};
/// Speech fades into the floor, where its first and last sounds cannot be seen.
constexpr Seconds kPadBeforeSpeech{0.03};
constexpr Seconds kPadAfterSpeech{0.08};

FrameRange loud_part(const ClipPairs& pairs, const Spans& kept, const TrimSettings& trim) {
    const mixer::ClipFormat& format = pairs.front()->format();
    const Frames window = format.level_window();
    std::vector<std::pair<Frame, float>> powers;
    for (const FrameRange span : kept) {
        const std::size_t first = powers.size();
        for (Frame at = span.begin; at < span.end; at += window) powers.emplace_back(at, 0);
        for (const auto& pair : pairs) {
            std::size_t next = first;
            mixer::for_each_window_power(*pair, span, [&](float power) {
                powers[next++].second += power;
                return true;
            });
        }
    }
    const double least = std::ranges::max(powers, {}, &std::pair<Frame, float>::second).second *
                         Decibels{2 * trim.threshold.value_or(kUsualThreshold).value}.gain();
    const auto loud = [least](const std::pair<Frame, float>& reading) { return reading.second >= least; };
    const Frames pad = format.rate.frames(trim.pad.value_or(kUsualPad));
    return {std::find_if(powers.begin(), powers.end(), loud)->first - pad,
            std::find_if(powers.rbegin(), powers.rend(), loud)->first + window + pad};
}

}  // namespace

FrameRange padded_speech(const Spans& speech, const TrimSettings& trim, SampleRate rate) {
    return {speech.front().begin - rate.frames(trim.pad.value_or(kPadBeforeSpeech)),
            speech.back().end + rate.frames(trim.pad.value_or(kPadAfterSpeech))};
}

FrameRange trimmed_part(const ClipPairs& pairs, const Analysis& analysis, const Spans& kept, const TrimSettings& trim,
                        int threads) {
    const bool has_floor = !trim.threshold && analysis.speech(threads).floor;
    const Spans speech = has_floor ? shared(analysis.speech().speech, kept) : Spans();
    return speech.empty() ? loud_part(pairs, kept, trim) : padded_speech(speech, trim, pairs.front()->format().rate);
}

bool is_silent(const ClipPairs& pairs, FrameRange part) {
    bool silent = true;
    for (const auto& pair : pairs) {
        if (silent) mixer::for_each_window_power(*pair, part, [&](float power) { return silent = power == 0; });
    }
    return silent;
}

}  // namespace mixdown::audio
