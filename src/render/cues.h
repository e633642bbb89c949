#pragma once

#include <cstdint>
#include <vector>

#include "audio/prepare/prepared_sound.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// A voice as it really played: stolen, stopped, pitched or released. The timeline's ends cut it.
struct Cue {
    FrameRange frames;
    std::uint32_t tag = 0;
    mixer::BusId bus = 0;
    bool is_clip = false;
    /// Where its `for`, or its clip's part without the effects' tail, ends or would have ended; kNever if it has no
    /// end.
    Frame natural_end = kNever;
    Frame part_end = 0;     ///< Where it really stopped, without that tail.
    Frames lost_start = 0;  ///< What `sync` has put before frame 0.
    const audio::PreparedSound* prepared = nullptr;

    [[nodiscard]] double tempo() const { return prepared != nullptr ? prepared->recipe().time.scale().tempo() : 1; }
    /// What the clip's `loudness` came to. It makes the clip if nothing else has.
    [[nodiscard]] Decibels loudness_gain() const {
        return prepared != nullptr ? prepared->loudness_gain() : Decibels{};
    }
};

/// Those that sound within `range` of a timeline of `length`, in start order. It runs the planner alone.
std::vector<Cue> cues_of(const scene::Score& score, Frames length, FrameRange range);

}  // namespace mixdown::render
