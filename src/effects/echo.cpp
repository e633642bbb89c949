// A feedback comb filter on each side.
#include "effects/echo.h"

#include "dsp/comb.h"
#include "effects/curves.h"

namespace mixdown::effects {
namespace {

Frames echo_tail(Frames time, double feedback) { return time * (1 + math::floor(passes_in_tail(feedback))); }

class Echo final : public Effect {
public:
    Echo(const EchoSettings& settings, const Placement& placement)
        : time_(settings.time),
          feedback_(placement.control("feedback", settings.feedback)),
          mix_(placement, settings.mix),
          left_(time_, {}),
          right_(time_, {}) {}

    void process(const Piece& piece) noexcept override {
        const dsp::Ramp feedback = feedback_.over(piece);
        const float* feedbacks = moves(feedback) ? feedbacks_.values(feedback, piece.frames()) : nullptr;
        mix_.apply(piece, piece.sound, [&](double mix) {
            const StereoBlock sides = piece.sound.pair(0);
            left_.process(sides.left, sides.frames, dsp::comb_gains(feedback.to, mix), feedbacks);
            right_.process(sides.right, sides.frames, dsp::comb_gains(feedback.to, mix), feedbacks);
        });
    }

    void clear() noexcept override {
        left_.clear();
        right_.clear();
    }

    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept override {
        return mix_.ringing(echo_tail(time_, feedback_.peak(peaks)), peaks);
    }

private:
    Frames time_;
    Control feedback_;
    PieceCurve feedbacks_;
    WetShare mix_;
    dsp::Comb left_;
    dsp::Comb right_;
};

}  // namespace

Descriptor describe(EchoSettings& settings) {
    return {"echo",
            {
                mix_parameter(settings.mix),
                {"time",
                 WholeFrames{&settings.time, 250, "an echo's time is at least one frame"},
                 "The time between repeats",
                 {0, 60, Range::open_below}},
                {"feedback", &settings.feedback, "Each repeat's gain against the last", {0, 0.99}, Mobility::movable},
            }};
}

Traits traits(const EchoSettings& settings, SampleRate /*rate*/) {
    return {.tail = settings.mix > 0 ? echo_tail(settings.time, settings.feedback) : 0, .stored = 2 * settings.time};
}

std::unique_ptr<Effect> make_effect(const EchoSettings& settings, const Placement& placement) {
    MIXDOWN_EXPECTS(settings.time >= 1);
    return std::make_unique<Echo>(settings, placement);
}

}  // namespace mixdown::effects
