#pragma once

#include <deque>

#include "base/audio_block.h"
#include "base/function_ref.h"
#include "base/ring.h"
#include "live/timing.h"

namespace mixdown::live {

struct alignas(8) StereoFrame {
    float left = 0;
    float right = 0;
};

/// Carries sound from the callback to a thread that saves it. While it is full the timeline stalls, so none is lost.
class Tap {
public:
    /// `channels` is even.
    explicit Tap(SampleRate rate, int channels = 2) : drained_(channels, 4 * kLongestTile) {
        for (int pair = 0; pair < channels / 2; ++pair) rings_.emplace_back(rate.frames(Seconds{5}));
    }

    // The first pair is pushed last and popped first: a frame that is in its ring is in all of them, and the last
    // ring has the least room.

    /// For the callback.
    [[nodiscard]] Frames room() const { return static_cast<Frames>(rings_.back().room()); }
    void push(const AudioBlock& block) {
        for (int pair = block.pairs() - 1; pair >= 0; --pair) {
            const StereoBlock sides = block.pair(pair);
            Ring<StereoFrame>& ring = rings_[pair];
            for (Frame i = 0; i < sides.frames; ++i) ring.push({sides.left[i], sides.right[i]});
        }
    }

    /// Hands over all that it holds, a block at a time.
    void drain(FunctionRef<void(const AudioBlock&)> save) {
        for (AudioBlock block = take(kNever); block.frames > 0; block = take(kNever)) {
            save(block);
            if (block.frames < drained_.frames()) return;
        }
    }

    /// Some of what it holds, up to `most` frames, which are valid until the next call.
    AudioBlock take(Frames most) {
        AudioBlock block = drained_.first(std::min(most, drained_.frames()));
        for (int pair = 0; pair < block.pairs(); ++pair) block.frames = pop(rings_[pair], block.pair(pair));
        return block;
    }

private:
    static Frames pop(Ring<StereoFrame>& ring, StereoBlock to) {
        for (Frame i = 0; i < to.frames; ++i) {
            const auto frame = ring.pop();
            if (!frame) return i;
            to.left[i] = frame->left;
            to.right[i] = frame->right;
        }
        return to.frames;
    }

    std::deque<Ring<StereoFrame>> rings_;  ///< One for each pair of channels.
    AudioBuffer drained_;
};

}  // namespace mixdown::live
