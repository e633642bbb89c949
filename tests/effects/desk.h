// Plays any number of channels through a chain, with moving parameters and a key input, as the mixer does.
#pragma once

#include "dsp/automation.h"
#include "effects/chain.h"
#include "effects/rig.h"

namespace mixdown::test {

using Channels = std::vector<Signal>;

struct Move {
    effects::MovingParameter parameter;
    dsp::Keyframes keys;
};

struct Desk {
    effects::EffectList list;
    std::vector<Move> moves;
    Channels key;  ///< As long as the sound, if it has any channels.
    int rate = kRate;

    /// Blocks end at each key, and are left out while they are silent and the chain is at rest. No block may allocate.
    [[nodiscard]] Channels play(const Channels& sound, Cuts cuts = {}) const;
    [[nodiscard]] Signal left(const Signal& sound) const { return play({sound, sound})[0]; }
};

Signal joined(std::initializer_list<Signal> parts);

/// `channels` of silence, but for `sound` on `channel`.
Channels only_on(int channel, const Signal& sound, int channels);

}  // namespace mixdown::test
