#include "live/live_pins.h"

namespace mixdown::live {
namespace {

constexpr Seconds kBetweenRounds{0.2};

void silence_clip(mixer::Tile& tile, const mixer::Clip* clip) {
    for (mixer::VoiceSpan& span : tile.voice_spans) {
        if (span.view != nullptr && &span.view->clip() == clip) span.left = span.right = 0;
    }
}

void unpin_first(const mixer::Tile& tile, std::size_t count) {
    tile.for_each_streamed([&](const mixer::Clip& clip, FrameRange frames) {
        if (count == 0) return;
        --count;
        clip.unpin(frames);
    });
}

}  // namespace

bool LivePins::take(mixer::Tile& tile, FunctionRef<void(const mixer::Clip*)> lose) {
    const bool answered = loader_.answered == asked_;
    while (const auto failure = loader_.failures.pop()) {
        if (failure->until != lease_end(tile)) continue;
        silence_clip(tile, failure->clip);
        lose(failure->clip);
    }
    ask_ahead(tile);

    std::size_t pinned = 0;
    bool missing = false;
    tile.for_each_streamed([&](const mixer::Clip& clip, FrameRange frames) {
        missing = missing || !clip.try_pin(frames);
        if (!missing) ++pinned;
    });
    if (!missing) return true;

    unpin_first(tile, pinned);
    if (!answered) return false;
    tile.for_each_streamed([&](const mixer::Clip& clip, FrameRange frames) {
        if (clip.try_pin(frames)) return clip.unpin(frames);
        if (ask(clip, frames, lease_end(tile), true)) ++asked_;
    });
    return false;
}

void LivePins::release(const mixer::Tile& tile) { unpin_first(tile, SIZE_MAX); }

bool LivePins::ask(const mixer::Clip& clip, FrameRange frames, Frame until, bool urgent) {
    if (loader_.requests.room() == 0) return false;
    loader_.requests.push({clip.shared_from_this(), frames, until, urgent});
    return true;
}

void LivePins::ask_ahead(const mixer::Tile& tile) {
    if (tile.frames.begin < next_round_) return;
    next_round_ = tile.frames.begin + rate_.frames(kBetweenRounds);
    tile.for_each_streamed(
        [&](const mixer::Clip& clip, FrameRange frames) { ask(clip, frames, lease_end(tile), false); },
        rate_.frames(kLead));
}

}  // namespace mixdown::live
