#pragma once

#include "base/buffer.h"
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
    explicit Tap(SampleRate rate) : ring_(rate.frames(Seconds{5})), drained_(4 * kLongestTile) {}

    /// For the callback.
    [[nodiscard]] Frames room() const { return static_cast<Frames>(ring_.room()); }
    void push(StereoBlock block) {
        for (Frame i = 0; i < block.frames; ++i) ring_.push({block.left[i], block.right[i]});
    }

    /// Hands over all that it holds, a block at a time.
    void drain(FunctionRef<void(StereoBlock)> save) {
        for (StereoBlock block = next_block(); block.frames > 0; block = next_block()) {
            save(block);
            if (block.frames < drained_.frames()) return;
        }
    }

private:
    StereoBlock next_block() {
        StereoBlock block = drained_.first(0);
        for (; block.frames < drained_.frames(); ++block.frames) {
            const auto frame = ring_.pop();
            if (!frame) break;
            block.left[block.frames] = frame->left;
            block.right[block.frames] = frame->right;
        }
        return block;
    }

    Ring<StereoFrame> ring_;
    StereoBuffer drained_;
};

}  // namespace mixdown::live
