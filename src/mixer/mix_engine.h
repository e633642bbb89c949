// The Mixer's stages that make sound. It does not know whether a file or a device drives it.
#pragma once

#include <optional>

#include "base/function_ref.h"
#include "mixer/audition.h"
#include "mixer/bus_stage.h"
#include "mixer/voice_stage.h"

namespace mixdown::mixer {

/// The first sample that is too large for the mastering to work on, or that is not a number.
struct Overflow {
    BusId bus = 0;
    Frame frame = 0;
};

/// A driver plans a tile with a Planner, pins its streamed clips, and calls mix(). The master's sound is then ready for
/// mastering. Once made, neither the engine nor a worker allocates.
class MixEngine {
public:
    /// What one thread needs for its tiles.
    struct Worker {
        Worker(const MixEngine& engine, Frames tile_frames);

        Tile tile;
        VoiceStage voices;
        BusStage::Scratch scratch;
        std::optional<AuditionFilter> filter;
    };

    /// Runs `work` once all earlier tiles have passed the stage of that number, which is below ordered_stages().
    using InOrder = FunctionRef<void(std::size_t stage, FunctionRef<void()> work)>;

    explicit MixEngine(const Setup& setup, Audition audition = {});

    [[nodiscard]] std::size_t ordered_stages() const { return (full_mix_ ? 2 : 1) * setup_.buses; }

    /// Any thread may call it, for any tile. `on_overflow` is called in order of time.
    void mix(Worker& worker, InOrder in_order, FunctionRef<void(Overflow)> on_overflow);

private:
    Setup setup_;
    Audition audition_;
    BusStage buses_;
    std::optional<BusStage> full_mix_;  ///< For an audition that mixes twice.
};

}  // namespace mixdown::mixer
