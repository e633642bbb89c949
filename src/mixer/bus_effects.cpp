#include "mixer/bus_effects.h"

#include <algorithm>
#include <cmath>

namespace mixdown::mixer {

BusEffects::BusEffects(const EffectPlan& plan, const Setup& setup)
    : chain(plan.list, setup.rate, setup.layout, plan.moving, setup.lookahead),
      plan_(plan),
      values_(plan.moving.size()),
      peaks_(plan.moving.size()),
      keys_(plan.moving.size()) {
    MIXDOWN_EXPECTS(plan.moving.size() == plan.values.size() && plan.moving.size() <= EffectPlan::kMostMoving);
    MIXDOWN_EXPECTS(plan.key_buses.size() <= EffectPlan::kMostKeyBuses);
}

void BusEffects::note_peak(std::size_t parameter, dsp::ControlValue value) {
    double& peak = peaks_[parameter];
    peak = std::max(peak, std::abs(value.constant));
    if (value.keys == nullptr) return;
    for (const dsp::Keyframe& key : *value.keys) peak = std::max(peak, std::abs(key.value));
}

void BusEffects::start(Frame now) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        values_[i] = dsp::Automation(plan_.values[i].first, now);
        note_peak(i, plan_.values[i].first);
    }
}

void BusEffects::set(const SetEffectValue& set, KeepAlive& keep, Frames usual_glide, Frame now) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (plan_.values[i].effect != set.effect || plan_.moving[i].name != set.parameter) continue;
        steer(values_[i], set.value, set.glide, usual_glide, now);
        note_peak(i, set.value);
        return std::swap(keys_[i], keep);
    }
}

void BusEffects::settle(SpanEnd& span_end) {
    for (dsp::Automation& value : values_) span_end.watch(value);
}

void BusEffects::describe(std::vector<dsp::Ramp>& ramps) const {
    for (const dsp::Automation& value : values_) ramps.push_back(value.ramp());
}

}  // namespace mixdown::mixer
