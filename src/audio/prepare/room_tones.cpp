#include "audio/prepare/room_tones.h"

#include <algorithm>

#include "dsp/noise_floor.h"

namespace mixdown::audio {
namespace {

/// With less than this of pauses, the quiet bands between a voice's harmonics have more to say about the noise.
constexpr Seconds kEnoughPauses{2};
constexpr Seconds kPauseMargin{0.08};
/// The floors of one tone lie within 6 dB.
constexpr float kSameTone = 4;
constexpr std::size_t kMostTones = 4;

/// A window at the edge of a mute would have a part of it.
Spans well_unmuted(const SpeechMap& map) {
    const Frames margin = map.rate.milliseconds(20);
    Spans unmuted = map.unmuted;
    for (FrameRange& span : unmuted) span = {span.begin + (span.begin > 0 ? margin : 0), span.end - margin};
    return merged(std::move(unmuted));
}

Spans pauses_of(const SpeechMap& map) {
    const Frames margin = map.rate.frames(kPauseMargin);
    Spans spoken = map.speech;
    for (FrameRange& span : spoken) span = {span.begin - margin, span.end + margin};
    return without(well_unmuted(map), merged(std::move(spoken)));
}

/// The quietest floor of each tone, in rising order.
std::vector<float> tone_levels(std::vector<FloorLevel> floors) {
    std::ranges::sort(floors, {}, &FloorLevel::power);
    std::vector<float> levels;
    for (const FloorLevel& floor : floors) {
        if (levels.empty() || floor.power > kSameTone * levels.back()) levels.push_back(floor.power);
    }
    return levels;
}

/// From each floor of at least that power, through any that follow it directly.
Spans spans_above(const std::vector<FloorLevel>& floors, float power) {
    Spans spans;
    bool above = false;
    for (const FloorLevel& floor : floors) {
        const bool was_above = std::exchange(above, floor.power >= power);
        if (above && !was_above) spans.push_back(floor.frames);
        if (above) spans.back().end = floor.frames.end;
    }
    if (above) spans.back().end = kNever;
    if (floors.front().power >= power) spans.front().begin = 0;
    return spans;
}

}  // namespace

RoomTones::RoomTones(const SpeechMap& map) {
    const auto add_tone = [&](const Spans& spans) {
        excerpts_.push_back(audio::excerpts(spans, dsp::glimpse_frames(map.rate), dsp::kMostGlimpses));
    };
    const Spans pauses = pauses_of(map);
    const Frames enough = map.rate.frames(kEnoughPauses);
    if (!map.floor || total_frames(pauses) < enough) {
        add_tone(well_unmuted(map));
        return;
    }
    // From the loudest down. One with too few pauses of its own counts as the next quieter.
    const std::vector<float> levels = tone_levels(map.floors);
    std::vector<Spans> tones;
    Spans taken;
    for (std::size_t level = levels.size() - 1; level > 0 && tones.size() + 1 < kMostTones; --level) {
        Spans above = spans_above(map.floors, levels[level]);
        Spans own = without(above, taken);
        if (total_frames(shared(pauses, own)) < enough / 2 || total_frames(without(pauses, above)) < enough / 2)
            continue;
        tones.insert(tones.begin(), std::move(own));
        taken = std::move(above);
    }
    add_tone(without(pauses, taken));
    for (const Spans& tone : tones) {
        for (const FrameRange span : tone) stretches_.push_back({span, excerpts_.size()});
        add_tone(shared(pauses, tone));
    }
    std::ranges::sort(stretches_, {}, [](const LoudStretch& stretch) { return stretch.frames.begin; });
}

std::size_t RoomTones::tone_at(Frame file) const {
    const auto found =
        std::ranges::upper_bound(stretches_, file, {}, [](const LoudStretch& stretch) { return stretch.frames.end; });
    return found != stretches_.end() && found->frames.begin <= file ? found->tone : 0;
}

}  // namespace mixdown::audio
