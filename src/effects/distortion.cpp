// A waveshaper with two defences against aliasing.
//
// The first is akin to the band-limited ramp (polyBLAMP) of Esqueda, Bilbao and Valimaki, and adds no delay. Near each
// frame the signal is taken as a straight line with its present slope. Clipping that line, and low-passing it by a
// B-spline before it is sampled, is the same as rounding the curve's corners by that spline, stretched by the slope.
// That has a closed form. The soft shape is the same curve with corners that are round to begin with.
//
// The second, which is optional, runs that curve at four times the rate.
#include "effects/distortion.h"

#include <algorithm>

#include "dsp/history.h"
#include "effects/oversampler.h"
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

/// Dry and wet are mixed at the high rate, so both pass through the same filters and their sum has no comb.
class OversampledDistortion final : public Effect {
public:
    explicit OversampledDistortion(const kernels::Saturation& saturation) : saturation_(saturation) {}

    void process(StereoBlock piece, Frame first) noexcept override {
        shape(left_, piece.left, piece.frames, first);
        shape(right_, piece.right, piece.frames, first);
    }

    void clear() noexcept override {
        for (Side* side : {&left_, &right_}) {
            side->oversampler = {};
            side->input.clear();
        }
    }

private:
    static constexpr Frames kMostSamples = Oversampler::kFactor * kPieceFrames;

    struct Side {
        Oversampler oversampler;
        dsp::History<float> input{1, kMostSamples};
    };

    void shape(Side& side, float* samples, Frames frames, Frame first) noexcept {
        const Frames count = Oversampler::kFactor * frames;
        MIXDOWN_EXPECTS(count <= kMostSamples);
        side.oversampler.up(samples, side.input.head(), frames, first);
        kernels::saturate(saturation_, side.input.head(), shaped_.data(), count);
        side.input.advance(count);
        side.oversampler.down(shaped_.data(), samples, frames, first);
    }

    kernels::Saturation saturation_;
    Side left_;
    Side right_;
    Buffer<float> shaped_{kMostSamples};
};

}  // namespace

Descriptor describe(DistortionSettings& settings) {
    using enum DistortionSettings::Shape;
    return {"distortion",
            {
                mix_parameter(settings.mix),
                {"drive_db", &settings.drive, "The gain into the curve", {0, 60}, Mobility::movable},
                {"shape", choice_of(settings.shape, {{"soft", soft}, {"hard", hard}}), "The curve"},
            }};
}

Traits traits(const DistortionSettings& settings, SampleRate /*rate*/) {
    if (!settings.oversampled || settings.mix == 0) return {};
    // The filter before the curve rings, the drive raises that ringing, and the filter after the curve rings in turn.
    return {.tail = 2 * math::ceil(passes_in_tail(Oversampler::ringing()))};
}

std::unique_ptr<Effect> make_effect(const DistortionSettings& settings, SampleRate /*rate*/) {
    if (!settings.oversampled) return std::make_unique<Distortion>(saturation_for(settings));
    if (settings.mix == 0) return nullptr;
    return std::make_unique<OversampledDistortion>(saturation_for(settings));
}

}  // namespace mixdown::effects
