#pragma once

#include "base/audio_block.h"

namespace mixdown::live {

/// Where a Player's finished mix comes from. One thread at a time may call it.
class Driver {
public:
    virtual ~Driver() = default;

    /// Works up to the start of the range. False if it has stalled. It is not for the callback.
    [[nodiscard]] virtual bool approach() = 0;
    /// For a thread that waits for next(), and may as well do its work.
    virtual void help() {}
    /// The next frames, no more than `most`. None at the end, or if it has stalled.
    [[nodiscard]] virtual AudioBlock next(Frames most) noexcept = 0;
    /// Ends the mix on `frame`, or as soon after it as it can.
    virtual void end_at(Frame frame) noexcept = 0;
    /// Sends back all commands, once nothing more will be played.
    virtual void abandon() = 0;

    /// The first frame that next() has not given.
    [[nodiscard]] virtual Frame position() const = 0;
    [[nodiscard]] virtual Frame end() const = 0;
};

}  // namespace mixdown::live
