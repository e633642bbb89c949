#pragma once

#include "dsp/loudness_meter.h"
#include "dsp/true_peak_meter.h"
#include "render/listener.h"

namespace mixdown::render {

class Meters final : public SoundListener {
public:
    Meters(SampleRate rate, int channels) : loudness(rate, channels) {}

    void hear(TileJob& job, Frame /*first*/, StereoBlock block) override {
        job.in_order(loudness_stage_, [&] { loudness.add(block); });
        job.in_order(peak_stage_, [&] { true_peak.add(block); });
    }

    dsp::LoudnessMeter loudness;
    dsp::TruePeakMeter true_peak;

private:
    OrderedStage loudness_stage_;
    OrderedStage peak_stage_;
};

}  // namespace mixdown::render
