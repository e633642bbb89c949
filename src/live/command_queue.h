// The way of commands into the callback, and of their remains out of it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/ring.h"
#include "mixer/commands.h"
#include "mixer/mix_engine.h"

namespace mixdown::live {

/// Commands in order of time. One is made on the control side and goes back there, so its size has no bound.
struct CommandBatch {
    struct Entry {
        Frame frame = 0;  ///< When it is due, and once it is taken, when it was applied.
        mixer::Command command;
        bool opens_event = false;  ///< It is the first command of a control event.
        std::uint64_t turn = 0;    ///< Once it is taken, how many were before it.
    };

    std::vector<Entry> entries;
    bool scored = false;  ///< They are the score's, which go first on their frame.
    std::size_t taken = 0;
    Frame not_before = -kNever;
    std::uint64_t arrival = 0;
};

/// What the feeder and the callback share.
struct CommandChannel {
    /// No more batches than this are ever on their way out, waiting, or on their way back.
    static constexpr std::size_t kMostBatches = 1 << 15;

    Ring<std::unique_ptr<CommandBatch>> sent{kMostBatches};
    Ring<mixer::Overflow> overflow{1};  ///< The first.
    Ring<std::unique_ptr<CommandBatch>> spent{kMostBatches};
    Ring<mixer::KeepAlive> retired{1 << 15};

    std::atomic<Frame> horizon = 0;         ///< All that is due before it has been sent. The mixer goes no further.
    std::atomic<bool> complete = false;     ///< All that there will ever be has been sent.
    std::atomic<Frame> planned = 0;         ///< The first frame on which a command can still take effect.
    std::atomic<bool> crowded = false;      ///< A start has found no free voice.
    std::atomic<std::int64_t> clipped = 0;  ///< Samples that the clamp has changed.
    // The fields of a mastering::Overs.
    std::atomic<Frame> first_over = kNever;
    std::atomic<Frame> highest_over = 0;
    std::atomic<float> over_peak = 0;
};

/// The callback's end of a CommandChannel: it merges the batches.
class CommandQueue final : public mixer::CommandSource {
public:
    explicit CommandQueue(CommandChannel& channel);

    /// Takes in what has been sent. Control events that are late will be applied `now`.
    void receive(Frame now);
    /// Sends back every batch, finished or not.
    void abandon();

    Frame next_frame() override;
    mixer::Command take(Frame now) override;

private:
    CommandChannel& channel_;
    std::vector<std::unique_ptr<CommandBatch>> waiting_;  ///< A heap.
    std::uint64_t arrivals_ = 0;
    std::uint64_t turns_ = 0;
};

}  // namespace mixdown::live
