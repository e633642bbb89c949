// Plays a score that looks ahead, whose tiles are too long to mix within one callback.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "live/driver.h"
#include "live/periodic_thread.h"
#include "live/tap.h"
#include "mixer/commands.h"

namespace mixdown::live {

/// Runs another Driver on a thread of its own, two tiles ahead. The callback only takes frames out of a ring.
class MixAhead final : public Driver {
public:
    MixAhead(std::unique_ptr<Driver> mixer, const mixer::Setup& setup);

    [[nodiscard]] bool approach() override { return top_up(); }
    void help() override { top_up(); }
    [[nodiscard]] AudioBlock next(Frames most) noexcept override;
    void end_at(Frame frame) noexcept override { cut_ = std::min(cut_, frame); }
    void abandon() override;

    [[nodiscard]] Frame position() const override { return position_; }
    [[nodiscard]] Frame end() const override { return std::min(cut_, end_.load()); }

private:
    /// False if the mixer has stalled first.
    bool top_up();

    std::mutex mutex_;  ///< For the mixer, and the ring's producing end.
    std::unique_ptr<Driver> mixer_;
    bool abandoned_ = false;
    Frames lead_;
    Tap ring_;
    std::atomic<Frame> position_;
    std::atomic<Frame> end_;
    Frame cut_ = kNever;
    PeriodicThread thread_;
};

}  // namespace mixdown::live
