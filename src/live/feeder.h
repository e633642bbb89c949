// The control side of a CommandChannel.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "live/command_queue.h"
#include "live/loader.h"
#include "scene/control/control_compiler.h"

namespace mixdown::live {

/// One occurrence of a control event, as the mixer took it.
struct Applied {
    std::uint64_t turn = 0;
    std::uint32_t tag = 0;
    Frame frame = 0;
};

/// Sends the score's commands and control events kLead ahead of the mixer, and frees what comes back.
/// Any thread but the callback's may call it.
class Feeder {
public:
    /// Sound is wanted from frame `from`. Only a Feeder that is `recording` keeps what applied() returns.
    /// `mixes_twice` is that of the audition.
    Feeder(const scene::Score& score, CommandChannel& channel, Loader& loader, Frame from, bool recording,
           bool mixes_twice);

    /// An event that is due has been sent when this returns. `first` is what its first take() gave, for frame `due`.
    void schedule(scene::ControlEvent event, std::vector<mixer::Command> first, Frame due);
    /// No more events will be scheduled.
    void close();
    /// Collects and sends. It must be called far more often than once in kLead.
    void tend();
    /// In order.
    [[nodiscard]] std::vector<Applied> applied();

private:
    struct Scheduled {
        std::vector<mixer::Command> commands;
        scene::ControlEvent repeats;
    };

    void collect();
    void feed();
    void add_scored(CommandBatch& batch, Frame until);
    void add_scheduled(CommandBatch& batch, Frame until);
    void send(CommandBatch batch);

    mixer::Setup setup_;
    SampleRate rate_;
    CommandChannel& channel_;
    Loader& loader_;
    Frame from_;
    bool recording_;
    bool mixes_twice_;

    std::mutex mutex_;
    std::shared_ptr<void> preparers_;
    std::unique_ptr<mixer::CommandSource> scored_;
    /// By when they are due, and then by their number.
    std::map<std::pair<Frame, std::uint64_t>, Scheduled> scheduled_;
    std::uint64_t events_ = 0;
    std::size_t batches_out_ = 0;
    bool closed_ = false;
    std::vector<Applied> applied_;
};

}  // namespace mixdown::live
