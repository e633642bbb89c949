// The steady noises of a file, of which there are several if a fan starts or stops.
#pragma once

#include "audio/analysis/speech_map.h"

namespace mixdown::audio {

class RoomTones {
public:
    explicit RoomTones(const SpeechMap& map);

    /// For each tone, the parts of the file to learn it from. The quietest is first.
    [[nodiscard]] const std::vector<Spans>& excerpts() const { return excerpts_; }
    /// Between the pauses of two tones, the quieter holds, which takes less from the speech.
    [[nodiscard]] std::size_t tone_at(Frame file) const;

private:
    struct LoudStretch {
        FrameRange frames;
        std::size_t tone = 0;
    };

    std::vector<Spans> excerpts_;
    std::vector<LoudStretch> stretches_;  ///< Those of every tone but the first, in order.
};

}  // namespace mixdown::audio
