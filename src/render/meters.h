#pragma once

#include "dsp/loudness_meter.h"
#include "dsp/true_peak_meter.h"
#include "render/listener.h"

namespace mixdown::render {

class Meters final : public SoundListener {
public:
    Meters(SampleRate rate, int channels) : loudness(rate, channels) {}

    void hear(Lap& lap, Frame /*first*/, StereoBlock block) override {
        lap.in_order(loudness_station_, [&] { loudness.add(block); });
        lap.in_order(peak_station_, [&] { true_peak.add(block); });
    }

    dsp::LoudnessMeter loudness;
    dsp::TruePeakMeter true_peak;

private:
    Station loudness_station_;
    Station peak_station_;
};

}  // namespace mixdown::render
