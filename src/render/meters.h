#pragma once

#include <optional>

#include "mastering/loudness_meter.h"
#include "mastering/rms_meter.h"
#include "mastering/true_peak_meter.h"
#include "render/listener.h"

namespace mixdown::render {

/// The levels of a mix. Places count from the first frame that it was given.
class Meters final : public SoundListener {
public:
    Meters(SampleRate rate, Layout layout) : loudness(rate, layout), true_peak(layout.channels()), rms_(rate) {}

    void hear(TileJob& job, Frame /*first*/, const AudioBlock& block) override {
        job.in_order(loudness_stage_, [&] { loudness.add(block); });
        job.in_order(peak_stage_, [&] { true_peak.add(block); });
        job.in_order(rms_stage_, [&] { rms_.add(block); });
    }

    /// For sound that does not come from a render. Mono is one plane, or the same samples on two.
    void add(const AudioBlock& block) {
        loudness.add(block);
        true_peak.add(block);
        rms_.add(block);
    }

    /// The mean over the channels, with a full-scale sine at -3 dB. Nothing for digital silence.
    [[nodiscard]] std::optional<Decibels> rms_db() const { return rms_.rms(); }
    /// The same for the quietest half second, which starts at noise_floor_at().
    [[nodiscard]] std::optional<Decibels> noise_floor_db() const { return rms_.noise_floor(); }
    [[nodiscard]] Frame noise_floor_at() const { return rms_.noise_floor_at(); }
    [[nodiscard]] Frame true_peak_at() const { return true_peak.peak_at(); }

    mastering::LoudnessMeter loudness;
    mastering::TruePeakMeter true_peak;

private:
    mastering::RmsMeter rms_;
    OrderedStage loudness_stage_;
    OrderedStage peak_stage_;
    OrderedStage rms_stage_;
};

}  // namespace mixdown::render
