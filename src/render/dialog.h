// When a scene's dialog speaks.
#pragma once

#include <vector>

#include "audio/analysis/speech_map.h"
#include "mastering/loudness_meter.h"
#include "render/cues.h"

namespace mixdown::render {

/// Where on the timeline a cue plays the speech of its file, with no pause within a phrase.
audio::Spans spoken_in(const CueTiming& timing, const audio::SpeechMap& map, SampleRate rate);

/// Frames count from the start of the range that it was made for.
class Dialog {
public:
    /// A voice on `dialog` or its children. One that is no recording speaks throughout.
    struct Line {
        std::uint32_t tag = 0;
        audio::Spans spoken;
    };

    /// It analyses each of the lines' files.
    Dialog(const scene::Score& score, Frames length, FrameRange range, int threads);

    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
    [[nodiscard]] const audio::Spans& spoken() const { return spoken_; }

    /// The steps of a loudness meter at `rate` whose middles lie in `spans`.
    [[nodiscard]] audio::Spans steps(const audio::Spans& spans, SampleRate rate) const;
    /// That of all that the meter has heard, over the times of speech.
    [[nodiscard]] std::optional<double> loudness(const mastering::LoudnessMeter& meter, SampleRate rate) const;

private:
    SampleRate rate_;
    std::vector<Line> lines_;
    audio::Spans spoken_;
};

}  // namespace mixdown::render
