// When the cues on buses that have a `queue` play, as far as that has been worked out.
#pragma once

#include <algorithm>

#include "scene/compile/clip_compiler.h"
#include "scene/time/event_timing.h"

namespace mixdown::scene {

/// What a queue does to a cue's `fit`.
struct Leeway {
    Frame at = 0;
    Frames held = 0;  ///< By how much it starts late.
    Frames borrow = 0;
    Frame latest = kNever;  ///< Borrowing ends here.
};

struct Turn {
    FrameRange frames;
    Leeway leeway;
    std::shared_ptr<CompiledClip> compiled;  ///< Null unless it is a clip with no fault.
};

struct QueuedCue {
    Node event;
    std::uint32_t tag = 0;
    mixer::BusId queue = 0;
    Frame due = kNever;  ///< Its `at`, once that is known.
    /// Unknown until each repeat has had its turn. Then it says whether the last one's end can be used.
    Anchor::State end = Anchor::State::unknown;
    std::vector<Turn> turns;

    [[nodiscard]] bool placed() const { return end != Anchor::State::unknown; }
};

struct Turns {
    std::vector<QueuedCue> cues;  ///< In file order.
    /// While the queues are being worked out: a cue that the present reading has needed before its turn.
    const QueuedCue* awaited = nullptr;
    bool settled = false;

    /// Null for an event that is in no queue.
    [[nodiscard]] const QueuedCue* find(Node event) const {
        const auto found = std::ranges::lower_bound(cues, event.address(), std::less<>(),
                                                    [](const QueuedCue& cue) { return cue.event.address(); });
        return found != cues.end() && found->event.address() == event.address() ? &*found : nullptr;
    }

    /// Of several, the last to come is worth waiting for.
    void await(const QueuedCue& cue) {
        if (!settled && (awaited == nullptr || awaited->due <= cue.due)) awaited = &cue;
    }
};

}  // namespace mixdown::scene
