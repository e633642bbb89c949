// Repeats at a fixed interval, each quieter than the last.
#include "dsp/comb.h"
#include "effects/effect.h"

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

Traits traits(const EchoSettings& settings, SampleRate /*rate*/) {
    const Frames repeats = settings.mix > 0 ? 1 + math::floor(passes_in_tail(settings.feedback)) : 0;
    return {.tail = repeats * settings.time};
}

std::unique_ptr<Effect> make_effect(const EchoSettings& settings, SampleRate /*rate*/) {
    return std::make_unique<Echo>(settings.time, dsp::comb_gains(settings.feedback, settings.mix));
}

}  // namespace mixdown::effects
