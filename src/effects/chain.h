// A list of effects with their state, for a bus or for a clip.
#pragma once

#include <memory>
#include <vector>

#include "base/buffer.h"
#include "effects/settings.h"

namespace mixdown::effects {

/// How long the list sounds after its last input: the sum of its effects' times to fall 90 dB.
Frames tail(const EffectList& list, SampleRate rate);

/// After this many frames of zeros, a Chain's state is that of a new one.
Frames memory(const EffectList& list, SampleRate rate);

/// Whether equal left and right inputs can come out different.
bool widens(const EffectList& list);

class Chain {
public:
    Chain(const EffectList& list, SampleRate rate);
    ~Chain();

    /// Works in place on a block of any length that starts at frame `first`, and never allocates. How a signal is cut
    /// into blocks changes no bit. Frames may be skipped between calls only while the chain is at rest.
    void process(StereoBlock block, Frame first) noexcept;

    /// True while zeros in would give zeros out and change nothing, so that process() may be left out.
    [[nodiscard]] bool at_rest() const noexcept;

    /// Drops every tail.
    void clear() noexcept;

    [[nodiscard]] Frames tail() const noexcept { return tail_; }

private:
    struct Slot;
    std::vector<Slot> slots_;
    Frames tail_;
};

}  // namespace mixdown::effects
