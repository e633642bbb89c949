#pragma once

#include <optional>

#include "mastering/loudness_meter.h"
#include "mastering/rms_meter.h"
#include "mastering/true_peak_meter.h"
#include "render/listener.h"

namespace mixdown::render {

/// The levels of a mix or of a file. Places count from the first frame that it was given.
class Meters final : public SoundListener {
public:
    Meters(SampleRate rate, Layout layout);

    void hear(TileJob& job, Frame first, const AudioBlock& block) override;
    /// For sound that does not come from a pipeline. Mono is one plane, or the same samples on two.
    void add(const AudioBlock& block);

    /// All but those that need a scene.
    [[nodiscard]] mastering::Levels levels() const;
    [[nodiscard]] SampleRate rate() const { return rate_; }

    mastering::LoudnessMeter loudness;
    mastering::TruePeakMeter true_peak;

private:
    void add_fold_down(const AudioBlock& block);

    SampleRate rate_;
    Layout layout_;
    mastering::RmsMeter rms_;
    std::optional<mastering::LoudnessMeter> fold_down_;  ///< Of surround, for its loss in mono.
    AudioBuffer folded_;
    OrderedStage loudness_stage_;
    OrderedStage peak_stage_;
    OrderedStage rms_stage_;
};

}  // namespace mixdown::render
