// Clipping with little aliasing and no delay.
//
// Oversampling would delay the signal. Instead, take the signal near each frame as a straight line with its present
// slope. Clipping that line and low-passing it by a B-spline before it is sampled comes to the same as rounding the
// clipping curve's corners by that spline, stretched by the slope, which has a closed form. The soft shape is the
// same curve with corners that are round to begin with.
#include <algorithm>

#include "dsp/history.h"
#include "effects/effect.h"
#include "kernels/shapers.h"

namespace mixdown::effects {
namespace {

kernels::Saturation saturation_for(const DistortionSettings& settings) {
    constexpr double kSoftSlope = 23.0 / 24;  // At 0, where the two round corners overlap.
    const bool soft = settings.shape == DistortionSettings::Shape::soft;
    return {.drive = settings.drive.gain() / (soft ? kSoftSlope : 1),
            .softness = soft ? 1.0 : 0.0,
            .dry = 1 - settings.mix,
            .wet = settings.mix};
}

class Distortion final : public Effect {
public:
    explicit Distortion(const kernels::Saturation& saturation) : saturation_(saturation) {}

    void process(StereoBlock piece, Frame /*first*/) noexcept override {
        shape(left_, piece.left, piece.frames);
        shape(right_, piece.right, piece.frames);
    }

    void clear() noexcept override {
        left_.clear();
        right_.clear();
    }

private:
    void shape(dsp::History<float>& input, float* samples, Frames frames) const noexcept {
        std::copy_n(samples, frames, input.head());
        kernels::saturate(saturation_, input.head(), samples, frames);
        input.advance(frames);
    }

    kernels::Saturation saturation_;
    dsp::History<float> left_{1, kPieceFrames};
    dsp::History<float> right_{1, kPieceFrames};
};

}  // namespace

Traits traits(const DistortionSettings& /*settings*/, SampleRate /*rate*/) { return {}; }

std::unique_ptr<Effect> make_effect(const DistortionSettings& settings, SampleRate /*rate*/) {
    return std::make_unique<Distortion>(saturation_for(settings));
}

}  // namespace mixdown::effects
