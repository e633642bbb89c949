#pragma once

#include "mixer/move_times.h"

namespace mixdown::mixer {

/// A voice's ADSR, as one ramp after another. With no envelope it stands at 1.
class EnvelopeState {
public:
    [[nodiscard]] bool present() const { return stage_ != Stage::none; }
    [[nodiscard]] bool attacking() const { return stage_ == Stage::attack; }
    [[nodiscard]] bool released() const { return stage_ == Stage::release; }
    [[nodiscard]] const dsp::Ramp& level() const { return level_; }

    void attack(const Envelope& settings, Frames edge, Frame now) {
        settings_ = settings;
        enter(Stage::attack, {now, now + std::max(settings.attack, edge)}, 0, 1);
    }

    /// Goes to the top of the decay, over `rise`.
    void replace(const Envelope& settings, Frames rise, Frame now) {
        settings_ = settings;
        if (rise == 0) return enter(Stage::decay, {now, now + settings.decay}, 1, settings.sustain);
        stage_ = Stage::attack;
        // With no decay, its top is the sustain level.
        level_ = dsp::Ramp::over({now, now + rise}, level_.at(now), settings.decay > 0 ? 1 : settings.sustain);
    }

    void remove(Frames edge, Frame now) {
        settings_ = {};
        enter(Stage::none, {now, now + edge}, level_.at(now), 1);
    }

    /// Falls from the present level over the release or `at_least`, unless a release that ends sooner is under way.
    /// Returns the frame on which it is over.
    Frame release(Frames at_least, Frame now) {
        const Frame end = now + std::max(settings_.release, at_least);
        if (!released() || end < level_.end()) enter(Stage::release, {now, end}, level_.at(now), 0);
        return level_.end();
    }

    void settle(SpanEnd& span_end) {
        if (stage_ == Stage::attack && span_end.now() >= level_.end()) replace(settings_, 0, span_end.now());
        if (stage_ == Stage::attack) span_end.until(level_.end());
        span_end.watch(level_);
    }

private:
    enum class Stage : std::uint8_t { none, attack, decay, release };

    void enter(Stage stage, FrameRange frames, double from, double to) {
        stage_ = stage;
        level_ = dsp::Ramp::over(frames, from, to, settings_.shape);
    }

    Envelope settings_;
    dsp::Ramp level_ = dsp::Ramp::steady(1);
    Stage stage_ = Stage::none;
};

}  // namespace mixdown::mixer
