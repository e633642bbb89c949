// One bus, as the planner sees it: its controls, but none of the state that holds sound.
#pragma once

#include <array>

#include "mixer/bus_effects.h"
#include "mixer/ducking.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

class BusControls {
public:
    explicit BusControls(SampleRate rate);

    // Each of these swaps `keep` for what the bus no longer needs. A `fade` of 0 is for a bus that has been silent.
    void set(const SetValue& set, KeepAlive& keep, Frames usual_glide, Frame now);
    void set(const SetEffectValue& set, KeepAlive& keep, Frames usual_glide, Frame now);
    void set_effects(BusEffects* state, KeepAlive& keep, Frames fade, Frame now);
    void set_ducking(Ducking* ducking, KeepAlive& keep, Frames fade, Frame now);
    void cut_tails(Frames fade, Frame now);

    /// Whether a cut of the tails ends on this frame, for which settle() must know if sound is still coming in.
    [[nodiscard]] bool clears_at(Frame now) const { return now >= clear_due_; }
    /// Works out the piece that starts at `now`, and returns its end. `fade_back` is the way in after a cut.
    /// `activity` tells a duck about its source.
    Frame settle(Frame now, Frames fade_back, Tile& tile, FunctionRef<Activity(const ActivityDuck&)> activity);
    void describe(BusSpan& span, Tile& tile, Frame now) const;

    [[nodiscard]] Ducking* ducking() const { return ducking_; }
    [[nodiscard]] Frames tail() const;

    dsp::Automation pitch{1};

private:
    struct Layer {
        EffectLayer effects;
        KeepAlive keep;
    };
    /// The last is the one in force; the others are on their way out.
    static constexpr std::size_t kMostLayers = 4;

    [[nodiscard]] EffectLayer& present() { return layers_[layer_count_ - 1].effects; }
    void remove_layer(std::size_t index);

    dsp::Automation gain_{1};
    dsp::Automation audible_{1};
    dsp::Automation lfe_{0};
    dsp::Automation lowpass_;
    dsp::Automation highpass_;
    std::array<KeepAlive, kControls> keys_;  ///< By ScalarControl.

    std::array<Layer, kMostLayers> layers_;
    std::size_t layer_count_ = 1;
    Frame clear_due_ = kNever;

    Ducking* ducking_ = nullptr;
    KeepAlive ducking_keep_;
    const Ducking* former_ducking_ = nullptr;  ///< Kept for the bus stage, which takes over its meters.
    KeepAlive former_ducking_keep_;
    Frame ducking_since_ = -kNever;
    dsp::Ramp last_dip_ = dsp::Ramp::steady(1);  ///< What replaced ducks left behind, on its way back to 1.
    Frame change_ = kNever;
};

}  // namespace mixdown::mixer
