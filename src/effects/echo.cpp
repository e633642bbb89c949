// A feedback comb filter on each side.
#include "effects/echo.h"

#include "dsp/comb.h"

namespace mixdown::effects {
namespace {

class Echo final : public Effect {
public:
    Echo(Frames time, kernels::CombGains gains) : left_(time, gains), right_(time, gains) {}

    void process(StereoBlock piece, Frame /*first*/) noexcept override {
        left_.process(piece.left, piece.frames);
        right_.process(piece.right, piece.frames);
    }

    void clear() noexcept override {
        left_.clear();
        right_.clear();
    }

private:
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
    const Frames repeats = settings.mix > 0 ? 1 + math::floor(passes_in_tail(settings.feedback)) : 0;
    return {.tail = repeats * settings.time};
}

std::unique_ptr<Effect> make_effect(const EchoSettings& settings, SampleRate /*rate*/) {
    MIXDOWN_EXPECTS(settings.time >= 1);
    return std::make_unique<Echo>(settings.time, dsp::comb_gains(settings.feedback, settings.mix));
}

}  // namespace mixdown::effects
