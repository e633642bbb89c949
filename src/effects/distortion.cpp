// A waveshaper with two defences against aliasing.
//
// The first is akin to the band-limited ramp (polyBLAMP) of Esqueda, Bilbao and Valimaki, and adds no delay. Near each
// frame the signal is taken as a straight line with its present slope. Clipping that line, and low-passing it by a
// B-spline before it is sampled, is the same as rounding the curve's corners by that spline, stretched by the slope.
// That has a closed form. The soft shape is the same curve with corners that are round to begin with.
//
// The second runs that curve at four times the rate.
#include "effects/distortion.h"

#include <algorithm>
#include <array>

#include "dsp/history.h"
#include "effects/curves.h"
#include "effects/oversampler.h"
#include "kernels/shapers.h"

namespace mixdown::effects {
namespace {

constexpr Frames kFactor = Oversampler::kFactor;

/// The curve on both sides, at the oversampled rate.
class Shaper {
public:
    Shaper(const DistortionSettings& settings, const Placement& placement)
        : soft_(settings.shape == DistortionSettings::Shape::soft),
          drive_(placement.control("drive_db", settings.drive.value)),
          mix_(placement.control("mix", settings.mix)),
          inputs_{{{1, kFactor * kPieceFrames}, {1, kFactor * kPieceFrames}}},
          driven_(can_move() ? 1 + kFactor * kPieceFrames : 0),
          shares_(can_move() ? kFactor * kPieceFrames : 0) {}

    /// Where a side's next samples are to be written.
    [[nodiscard]] float* input(int side) noexcept { return inputs_[side].head(); }

    void shape(const Piece& piece, int side, float* to) noexcept {
        const dsp::Ramp drive = drive_.over(piece);
        const dsp::Ramp mix = mix_.over(piece);
        const Frames count = kFactor * piece.sound.frames;
        if (moves(drive) || moves(mix)) {
            shape_along(drive, mix, piece.frames(), side, to);
        } else {
            const double gain = Decibels{drive.to}.gain();
            kernels::saturate(saturation(gain, mix.to), input(side), to, count);
            last_driven_[side] = input(side)[count - 1] * static_cast<float>(gain);
        }
        inputs_[side].advance(count);
    }

    void clear() noexcept {
        for (dsp::History<float>& input : inputs_) input.clear();
        last_driven_ = {};
    }

private:
    [[nodiscard]] bool can_move() const noexcept { return drive_.can_move() || mix_.can_move(); }

    [[nodiscard]] kernels::Saturation saturation(double drive, double mix) const noexcept {
        constexpr double kSoftSlope = 23.0 / 24;  // At 0, where the two round corners overlap.
        return {.drive = drive / (soft_ ? kSoftSlope : 1), .softness = soft_ ? 1.0 : 0.0, .dry = 1 - mix, .wet = mix};
    }

    void shape_along(const dsp::Ramp& drive, const dsp::Ramp& mix, FrameRange frames, int side, float* to) noexcept {
        const float* gains = gains_.gains(drive, frames);
        const float* mixes = mixes_.values(mix, frames);
        const float* dry = input(side);
        driven_[0] = last_driven_[side];
        Frames count = 0;
        for (Frame frame = 0; frame < frames.size(); ++frame) {
            for (Frame within = 0; within < kFactor; ++within, ++count) {
                driven_[1 + count] = dry[count] * gains[frame];
                shares_[count] = mixes[frame];
            }
        }
        last_driven_[side] = driven_[count];
        kernels::saturate(saturation(1, 1), driven_.data() + 1, to, count);
        kernels::blend(dry, to, shares_.data(), count);
    }

    bool soft_;
    Control drive_;
    Control mix_;
    std::array<dsp::History<float>, 2> inputs_;
    std::array<float, 2> last_driven_{};  ///< The curve needs the slope into its first sample.
    PieceCurve gains_;
    PieceCurve mixes_;
    Buffer<float> driven_;
    Buffer<float> shares_;
};

/// The filter before the curve rings, the drive raises that ringing, and the filter after the curve rings in turn.
Frames oversampled_tail() { return 2 * math::ceil(passes_in_tail(Oversampler::ringing())); }

/// Dry and wet are mixed at the high rate, so both pass through the same filters and their sum has no comb.
class Distortion final : public Effect {
public:
    Distortion(const DistortionSettings& settings, const Placement& placement) : shaper_(settings, placement) {}

    void process(const Piece& piece) noexcept override {
        MIXDOWN_EXPECTS(piece.sound.frames <= kPieceFrames);
        for (const int side : {0, 1}) {
            float* samples = piece.sound.planes[side];
            oversamplers_[side].up(samples, shaper_.input(side), piece.sound.frames, piece.first);
            shaper_.shape(piece, side, shaped_.data());
            oversamplers_[side].down(shaped_.data(), samples, piece.sound.frames, piece.first);
        }
    }

    void clear() noexcept override {
        oversamplers_ = {};
        shaper_.clear();
    }

    [[nodiscard]] Traits ringing_at(ParameterPeaks /*peaks*/) const noexcept override {
        return {.tail = oversampled_tail()};
    }

private:
    Shaper shaper_;
    std::array<Oversampler, 2> oversamplers_;
    Buffer<float> shaped_{Oversampler::kFactor * kPieceFrames};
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
    return {.tail = settings.mix > 0 ? oversampled_tail() : 0};
}

std::unique_ptr<Effect> make_effect(const DistortionSettings& settings, const Placement& placement) {
    if (settings.mix == 0 && !placement.control("mix", settings.mix).can_move()) return nullptr;
    return std::make_unique<Distortion>(settings, placement);
}

}  // namespace mixdown::effects
