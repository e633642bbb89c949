// The third stage: each bus's filters, effects, fader and ducks, and its way to its parent and sends.
#pragma once

#include <optional>
#include <vector>

#include "dsp/swept_filter.h"
#include "mixer/automix_stage.h"
#include "mixer/lfe_feed.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

/// It holds the state that depends on the sound. Each bus must see the tiles in order, and each tile its buses in
/// the order of its plan; within those two rules, different buses may run at once on different threads.
class BusStage {
public:
    /// Working memory, one for each thread.
    struct Scratch {
        explicit Scratch(const Setup& setup);

        Buffer<float> curve;
        AudioBuffer dry;
        AudioBuffer wet;
        Partner* partner = nullptr;
    };

    explicit BusStage(const Setup& setup);

    void run(Tile& tile, BusId bus, Scratch& scratch) noexcept;

    /// Gives `block`, which covers the tile, the gain and mute of `bus`.
    static void apply_fader(const Tile& tile, BusId bus, const AudioBlock& block, Scratch& scratch) noexcept;
    /// Adds the sound of the bus that `route` leaves to `block`, which covers the tile and has at least as many
    /// channels.
    static void follow(Tile& tile, const Route& route, const AudioBlock& block, Scratch& scratch) noexcept;

private:
    struct Filters {
        dsp::SweptFilter highpass;
        dsp::SweptFilter lowpass;
    };

    struct alignas(64) State {
        std::vector<Filters> filters;  ///< For each pair of channels.
        std::optional<LfeFeed> lfe;
        std::unique_ptr<AutomixStage> automix;
        dsp::Ramp last_level = dsp::Ramp::steady(1);  ///< What replaced level ducks left behind, on its way back to 1.
    };

    void process(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, Scratch& scratch);
    void duck(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, Scratch& scratch);
    void duck_by_level(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, float* gains, Scratch& scratch);

    std::vector<State> states_;
    Frames reroute_;
    Arithmetic arithmetic_;
};

}  // namespace mixdown::mixer
