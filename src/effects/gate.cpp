// A noise gate. A Schmitt trigger and a hold keep it from chattering, and its gain crosses the range on an S-curve in
// decibels, so that an open gate leaves the bits alone.
#include "effects/gate.h"

#include <algorithm>

#include "effects/dynamics.h"

namespace mixdown::effects {
namespace {

/// Once it is open, peaks this far under the threshold keep it so.
constexpr Decibels kHysteresis{3};
/// From one peak of a 20 Hz tone to the next, so that the gate never follows a waveform.
constexpr Seconds kShortestHold{0.025};

Frames hold_frames(const GateSettings& settings, SampleRate rate) {
    return rate.frames({std::max(settings.hold.value, kShortestHold.value)});
}

double share_per_frame(Seconds time, SampleRate rate) { return 1 / std::max(time.value * rate.hz, 1.0); }

class Gate final : public Effect {
public:
    Gate(const GateSettings& settings, const Placement& placement)
        : threshold_(placement.control("threshold_db", settings.threshold.value)),
          range_(in_octaves(settings.range)),
          hold_(hold_frames(settings, placement.rate)),
          opening_(share_per_frame(settings.attack, placement.rate)),
          closing_(share_per_frame(settings.release, placement.rate)) {}

    void process(const Piece& piece) noexcept override {
        float* values = values_.data();
        detector_.frame_peaks(piece.key, values);
        detector_.relate(values, threshold_.over(piece), piece.frames());
        for (Frame i = 0; i < piece.sound.frames; ++i) {
            open_for_ = values[i] > (open_for_ > 0 ? keeping_level_ : 1) ? hold_ : std::max<Frames>(open_for_ - 1, 0);
            shut_ = open_for_ > 0 ? std::max(shut_ - opening_, 0.0) : std::min(shut_ + closing_, 1.0);
            values[i] = static_cast<float>(range_ * shut_ * shut_ * (3 - 2 * shut_));
        }
        kernels::reductions_to_gains(values, 1, piece.sound.frames);
        scale_channels(piece.sound, values);
    }

    void clear() noexcept override {
        open_for_ = 0;
        shut_ = 1;
    }

private:
    Control threshold_;
    double range_;  ///< In octaves.
    Frames hold_;
    double opening_;
    double closing_;
    float keeping_level_ = static_cast<float>(1 / kHysteresis.gain());
    PeakDetector detector_;
    Buffer<float> values_{kPieceFrames};
    Frames open_for_ = 0;
    double shut_ = 1;  ///< From 0, open, to 1.
};

}  // namespace

Descriptor describe(GateSettings& settings) {
    return {"gate",
            {
                threshold_parameter(settings.threshold, "The peak level that opens it"),
                {"range_db", &settings.range, "How far it lowers the sound while it is shut", {0, 100}},
                {"attack", &settings.attack, "The time that it takes to open", {0, 10}},
                {"hold", &settings.hold, "How long it stays open after the last peak", {0, 10}},
                {"release", &settings.release, "The time that it takes to shut", {0, 10}},
                key_parameter(settings.key),
            }};
}

Traits traits(const GateSettings& settings, SampleRate rate) {
    return {
        .memory = hold_frames(settings, rate) + rate.frames(settings.release) + 1, .linked = true, .key = settings.key};
}

std::unique_ptr<Effect> make_effect(const GateSettings& settings, const Placement& placement) {
    return std::make_unique<Gate>(settings, placement);
}

}  // namespace mixdown::effects
