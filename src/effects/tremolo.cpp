// Amplitude modulation by a low-frequency oscillator. The gain swings between 1 and 1 - depth: a cosine at a duty of a
// half, and otherwise a pulse with cosine edges.
#include "effects/tremolo.h"

#include <algorithm>

#include "effects/curves.h"
#include "kernels/delays.h"
#include "kernels/dynamics.h"

namespace mixdown::effects {
namespace {

constexpr Seconds kShortestTremoloEdge{0.003};

kernels::Lfo tremolo_lfo(const TremoloSettings& settings, SampleRate rate) {
    const double narrower = std::min(settings.duty, 1 - settings.duty);
    const double edge = std::max(narrower, kShortestTremoloEdge.value * settings.speed.value);
    // A pulse too narrow for its edges keeps its area and loses height, so that it vanishes at a duty of 0 or 1.
    const double swing = settings.depth / 2 * narrower / edge;
    const bool mostly_loud = settings.duty > 0.5;
    return {.turns_per_frame = settings.speed.value / rate.hz,
            .duty = static_cast<float>(mostly_loud ? 1 - edge : edge),
            .edge = static_cast<float>(edge),
            .middle = static_cast<float>(mostly_loud ? 1 - swing : 1 - settings.depth + swing),
            .swing = static_cast<float>(swing)};
}

class Tremolo final : public Effect {
public:
    Tremolo(const TremoloSettings& settings, const Placement& placement)
        : settings_(settings), rate_(placement.rate), depth_(placement.control("depth", settings.depth)) {}

    void process(const Piece& piece) noexcept override {
        const dsp::Ramp depth = depth_.over(piece);
        settings_.depth = moves(depth) ? 1 : depth.to;
        kernels::fill_lfo(tremolo_lfo(settings_, rate_), piece.frames(), gains_.data());
        if (moves(depth)) {
            const float* depths = depths_.values(depth, piece.frames());
            for (Frame i = 0; i < piece.sound.frames; ++i) gains_[i] = 1 + depths[i] * (gains_[i] - 1);
        }
        kernels::scale_frames(piece.sound.pair(0), gains_.data(), piece.sound.pair(0));
    }

    void clear() noexcept override {}

private:
    TremoloSettings settings_;
    SampleRate rate_;
    Control depth_;
    PieceCurve depths_;
    Buffer<float> gains_{kPieceFrames};
};

}  // namespace

Descriptor describe(TremoloSettings& settings) {
    return {"tremolo",
            {
                speed_parameter(settings.speed),
                depth_parameter(settings.depth),
                {"duty", &settings.duty, "The loud share of each cycle", kFraction},
            }};
}

Traits traits(const TremoloSettings& /*settings*/, SampleRate /*rate*/) { return {}; }

std::unique_ptr<Effect> make_effect(const TremoloSettings& settings, const Placement& placement) {
    return std::make_unique<Tremolo>(settings, placement);
}

}  // namespace mixdown::effects
