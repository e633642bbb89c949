#pragma once

#include <memory>
#include <vector>

#include "mixer/move_times.h"

namespace mixdown::mixer {

/// The state of a bus's effects. The planner moves their parameters, and the bus stage runs their chain.
class BusEffects {
public:
    /// `plan` must outlive it.
    BusEffects(const EffectPlan& plan, const Setup& setup);

    /// Starts the keys of the parameters that have them.
    void start(Frame now);
    /// Does nothing if the effect is not one of these. It swaps `keep` for what it no longer needs.
    void set(const SetEffectValue& set, KeepAlive& keep, Frames usual_glide, Frame now);
    void settle(SpanEnd& span_end);
    /// Appends the parameters' ramps.
    void describe(std::vector<dsp::Ramp>& ramps) const;

    [[nodiscard]] Frames tail() const { return chain.tail(peaks_); }
    [[nodiscard]] const EffectPlan& plan() const { return plan_; }
    [[nodiscard]] std::size_t parameters() const { return values_.size(); }
    [[nodiscard]] std::span<const BusId> key_buses() const { return plan_.key_buses; }

    effects::Chain chain;
    /// For the second mix of an audition. Only its chain is used.
    std::unique_ptr<BusEffects> twin;
    /// The StemStage's: for each effect of the master, one for each stem.
    std::vector<std::unique_ptr<effects::Chain>> stem_chains;

private:
    void note_peak(std::size_t parameter, dsp::ControlValue value);

    const EffectPlan& plan_;
    std::vector<dsp::Automation> values_;
    std::vector<double> peaks_;
    std::vector<KeepAlive> keys_;
};

}  // namespace mixdown::mixer
