// A feed-forward compressor. The reduction that each frame asks for, in decibels, goes through a peak meter that falls
// with the release and then a low-pass that rises with the attack. So a steady tone is held by its peaks, exactly on
// the ratio, whatever the two times are.
#include "dsp/decay.h"
#include "dsp/history.h"
#include "effects/effect.h"
#include "kernels/dynamics.h"

namespace mixdown::effects {
namespace {

float in_octaves(Decibels level) { return static_cast<float>(level.value / Decibels::from_gain(2).value); }

/// The recursion that joins `weight` x input to `decay` x its last output.
kernels::Follower unrolled(double decay, double weight) {
    constexpr double kNegligible = 1e-12;  // Smaller weights would make denormals.
    kernels::Follower follower{.carry = 1};
    for (float& tap : follower.taps) {
        tap = static_cast<float>(weight * follower.carry);
        follower.carry = follower.carry * decay < kNegligible ? 0 : follower.carry * decay;
    }
    return follower;
}

struct FollowerStage {
    kernels::Follower follower;
    dsp::History<float> inputs{kernels::kFollowerStride, kPieceFrames};
    dsp::History<double> states{kernels::kFollowerStride, kPieceFrames};

    void run(decltype(kernels::follow_peaks)& follow, float* outputs, Frames frames) noexcept {
        follow(follower, {inputs.head(), states.head(), outputs}, frames);
        inputs.advance(frames);
        states.advance(frames);
    }

    void clear() noexcept {
        inputs.clear();
        states.clear();
    }
};

class Compressor final : public Effect {
public:
    Compressor(const CompressorSettings& settings, SampleRate rate)
        : curve_{in_octaves(settings.threshold), in_octaves(settings.knee), static_cast<float>(1 - 1 / settings.ratio)},
          makeup_(static_cast<float>(settings.makeup.gain())) {
        const double attack = dsp::decay_per_frame(settings.attack, rate);
        attack_.follower = unrolled(attack, 1 - attack);
        release_.follower = unrolled(dsp::decay_per_frame(settings.release, rate), 1);
    }

    void process(StereoBlock piece, Frame /*first*/) noexcept override {
        kernels::wanted_reductions(curve_, piece, release_.inputs.head());
        release_.run(kernels::follow_peaks, attack_.inputs.head(), piece.frames);
        attack_.run(kernels::follow_smoothly, gains_.data(), piece.frames);
        kernels::reductions_to_gains(gains_.data(), makeup_, piece.frames);
        kernels::scale_frames(piece, gains_.data(), piece);
    }

    void clear() noexcept override {
        release_.clear();
        attack_.clear();
    }

private:
    kernels::CompressionCurve curve_;
    float makeup_;
    FollowerStage release_;
    FollowerStage attack_;
    Buffer<float> gains_{kPieceFrames};
};

}  // namespace

Traits traits(const CompressorSettings& settings, SampleRate rate) {
    const double constants = math::log(kTailFall.gain());
    return {.memory = rate.frames({constants * (settings.attack.value + settings.release.value)})};
}

std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, SampleRate rate) {
    return std::make_unique<Compressor>(settings, rate);
}

}  // namespace mixdown::effects
