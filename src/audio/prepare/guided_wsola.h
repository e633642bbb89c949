// The stretch of an aligned clip. It jumps where its reference does, so that the two stay in phase.
#pragma once

#include <optional>

#include "audio/prepare/wsola.h"

namespace mixdown::audio {

/// Where a follower's frame 0 lies in its guide.
struct GuideEntry {
    Seconds input;
    Seconds output;

    bool operator==(const GuideEntry&) const = default;
};

class GuidedWsola final : public dsp::HopStream {
public:
    GuidedWsola(std::unique_ptr<dsp::SoundStream> input, SampleRate rate, std::unique_ptr<Wsola> guide,
                GuideEntry entry);

private:
    AudioBlock next_hop() override;
    [[nodiscard]] Frame own_frame(Frame guides, Seconds entry) const;

    SampleRate rate_;
    std::unique_ptr<Wsola> guide_;
    GuideEntry entry_;
    dsp::SlidingInput input_;
    Buffer<float> rise_;
    AudioBuffer spliced_;
    std::optional<Frame> place_;  ///< In the input, once it has entered.
};

}  // namespace mixdown::audio
