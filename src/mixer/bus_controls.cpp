#include "mixer/bus_controls.h"

#include <algorithm>
#include <utility>

#include "dsp/swept_filter.h"
#include "kernels/mix.h"

namespace mixdown::mixer {

BusControls::BusControls(SampleRate rate)
    : lowpass_(dsp::open_cutoff(dsp::FilterKind::lowpass, rate).value),
      highpass_(dsp::open_cutoff(dsp::FilterKind::highpass, rate).value) {}

void BusControls::set(const SetValue& set, KeepAlive& keep, Frames usual_glide, Frame now) {
    const auto move = [&](dsp::Automation& automation) {
        steer(automation, set.value, set.glide, usual_glide, now);
        std::swap(keys_[static_cast<std::size_t>(set.control)], keep);
    };
    switch (set.control) {
        case ScalarControl::gain: return move(gain_);
        case ScalarControl::pitch: return move(pitch);
        case ScalarControl::audible: return move(audible_);
        case ScalarControl::lfe: return move(lfe_);
        case ScalarControl::lowpass: return move(lowpass_);
        case ScalarControl::highpass: return move(highpass_);
        default: return;
    }
}

void BusControls::set(const SetEffectValue& set, KeepAlive& keep, Frames usual_glide, Frame now) {
    if (present().state != nullptr) present().state->set(set, keep, usual_glide, now);
}

void BusControls::remove_layer(std::size_t index) {
    std::rotate(layers_.begin() + index, layers_.begin() + index + 1, layers_.begin() + layer_count_);
    --layer_count_;
}

// The new chain fades in at its input, so that no echo repeats a hard start, and the old one out at its output.
void BusControls::set_effects(BusEffects* state, KeepAlive& keep, Frames fade, Frame now) {
    if (state != nullptr) state->start(now);
    if (state == nullptr && present().state == nullptr) return;
    const bool unheard = fade == 0 || present().input.origin == now;
    present().output = dsp::Ramp::over({now, now + fade}, present().output.at(now), 0);
    if (unheard || layer_count_ == kMostLayers) remove_layer(unheard ? layer_count_ - 1 : 0);

    Layer& layer = layers_[layer_count_++];
    layer.effects = {state, dsp::Ramp::over({now, now + fade}, 0, 1)};
    std::swap(layer.keep, keep);
    clear_due_ = kNever;
}

void BusControls::set_ducking(Ducking* ducking, KeepAlive& keep, Frames fade, Frame now) {
    const auto gain_of = [&](const Ducking* ducks) { return ducks != nullptr ? ducks->activity_gain(now) : 1; };
    if (ducking != nullptr && ducking_ != nullptr) ducking->succeed_by_activity(*ducking_, now);
    const double left_behind =
        last_dip_.at(now) * gain_of(ducking_) / std::max(gain_of(ducking), kernels::kSmallestGain);
    last_dip_ = dsp::Ramp::over({now, now + fade}, left_behind, 1, dsp::Shape::exponential);

    // Ducks that are replaced on their first frame have heard nothing.
    if (std::exchange(ducking_since_, now) != now) {
        former_ducking_ = ducking_;
        std::swap(former_ducking_keep_, ducking_keep_);
    }
    ducking_ = ducking;
    std::swap(ducking_keep_, keep);
}

void BusControls::cut_tails(Frames fade, Frame now) {
    if (present().state == nullptr || clear_due_ <= now + fade) return;
    present().output = dsp::Ramp::over({now, now + fade}, present().output.at(now), 0, dsp::Shape::equal_power);
    clear_due_ = now + fade;
}

Frame BusControls::settle(Frame now, Frames fade_back, Tile& tile,
                          FunctionRef<Activity(const ActivityDuck&)> activity) {
    SpanEnd span_end(now);
    for (dsp::Automation* automation : {&gain_, &audible_, &lfe_, &lowpass_, &highpass_}) span_end.watch(*automation);

    if (clears_at(now)) {
        present() = {present().state, dsp::Ramp::over({now, now + fade_back}, 0, 1), dsp::Ramp::steady(1), now};
        clear_due_ = kNever;
    }
    span_end.until(clear_due_);
    for (std::size_t i = layer_count_; i-- > 0;) {
        span_end.watch(layers_[i].effects.input);
        if (layers_[i].effects.state != nullptr) layers_[i].effects.state->settle(span_end);
        if (span_end.watch(layers_[i].effects.output) || i + 1 == layer_count_) continue;
        tile.retire(layers_[i].keep);
        remove_layer(i);
    }

    span_end.watch(last_dip_);
    if (ducking_ != nullptr) {
        for (ActivityDuck& duck : ducking_->by_activity) {
            const Activity source = activity(duck);
            span_end.until(source.until);
            duck.settle(span_end, source.active);
        }
    }
    return change_ = span_end.frame();
}

void BusControls::describe(BusSpan& span, Tile& tile, Frame now) const {
    span.frames = {now, change_};
    span.lowpass = lowpass_.ramp();
    span.highpass = highpass_.ramp();
    span.lfe = lfe_.ramp();
    span.first_layer = static_cast<std::uint32_t>(tile.layers.size());
    span.layers = static_cast<std::uint32_t>(layer_count_);
    for (std::size_t i = 0; i < layer_count_; ++i) {
        EffectLayer& layer = tile.layers.emplace_back(layers_[i].effects);
        layer.first_ramp = static_cast<std::uint32_t>(tile.ramps.size());
        if (layer.state != nullptr) layer.state->describe(tile.ramps);
    }

    span.fader = tile.new_level();
    tile.multiply(span.fader, gain_.ramp(), now);
    tile.multiply(span.fader, audible_.ramp(), now);

    span.dip = tile.new_level();
    tile.multiply(span.dip, last_dip_, now);
    if (ducking_ != nullptr) {
        for (const ActivityDuck& duck : ducking_->by_activity) tile.multiply(span.dip, duck.gain(), now);
    }
    span.ducking = ducking_;
    span.former_ducking = former_ducking_;
    span.ducking_since = ducking_since_;
}

Frames BusControls::tail() const {
    const BusEffects* state = layers_[layer_count_ - 1].effects.state;
    return state != nullptr ? state->tail() : 0;
}

}  // namespace mixdown::mixer
