// A list of effects with their state, for a bus or for a clip.
#pragma once

#include <span>
#include <vector>

#include "base/audio_block.h"
#include "base/buffer.h"
#include "effects/controls.h"
#include "effects/settings.h"
#include "effects/slot.h"

namespace mixdown::effects {

/// How long the list sounds after its last input: the sum of its effects' times to fall 90 dB.
Frames tail(const EffectList& list, SampleRate rate);

/// After this many frames of zeros, a Chain's state is that of a new one.
Frames memory(const EffectList& list, SampleRate rate);

/// About how much memory a Chain of it takes.
std::int64_t state_bytes(const EffectList& list, SampleRate rate, Layout layout);

/// Whether equal left and right inputs can come out different.
bool widens(const EffectList& list);

/// Whether it has a convolution that is not `realtime`.
bool may_look_ahead(const EffectList& list);

class Chain {
public:
    /// `channels` is 2, 6 or 8. The list has no whole-clip effect: effect_stream.h runs those.
    /// With a `lookahead`, no block crosses a multiple of it, and a convolution is quicker on one that fills that span.
    /// Its rounding then depends on where blocks end, so that must follow from the scene alone.
    Chain(const EffectList& list, SampleRate rate, Layout layout = {}, std::span<const MovingParameter> moving = {},
          Frames lookahead = 0);
    ~Chain();

    /// Works in place on a block of any length that starts at frame `first`, and never allocates. How a signal is cut
    /// into blocks changes no bit. Frames may be skipped between calls only while the chain is at rest.
    void process(const AudioBlock& block, Frame first, const Controls& controls = {}) noexcept;
    void process(StereoBlock block, Frame first) noexcept { process(AudioBlock::of(block), first); }

    /// True while zeros in would give zeros out and change nothing, so that process() may be left out. A
    /// chain with a key input never is.
    [[nodiscard]] bool at_rest() const noexcept;

    [[nodiscard]] bool looks_ahead() const noexcept;
    /// Drops every tail.
    void clear() noexcept;

    /// `peaks` has the greatest size of each MovingParameter, so far or in its keys. It never allocates.
    [[nodiscard]] Frames tail(std::span<const double> peaks = {}) const noexcept;

private:
    int channels_;
    std::vector<EffectSlot> slots_;
};

}  // namespace mixdown::effects
