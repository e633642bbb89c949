// The Mixer's three stages and the mastering, driven a block at a time.
#pragma once

#include "live/command_queue.h"
#include "live/driver.h"
#include "live/live_clips.h"
#include "live/live_pins.h"
#include "live/voice_monitor.h"
#include "mastering/mastering.h"
#include "mixer/audition.h"
#include "mixer/end_finder.h"
#include "mixer/mix_engine.h"

namespace mixdown::live {

/// What is to be played of a score.
struct Extent {
    FrameRange range{0, kNever};
    Frames length = kNever;  ///< The mix is silent from here, and ends here at the latest.
    /// Whether it ends with the last voice and tail, once CommandChannel::complete.
    bool ends_by_itself = false;
    /// Whether the sound before the range leaves no trace in it, and so need not be made.
    bool can_skip = false;
};

/// Once made, it never allocates, frees, locks or reads a file: when it lacks
/// something, it stalls the timeline until another thread has provided it.
class CallbackDriver final : public Driver {
public:
    CallbackDriver(const mixer::Setup& setup, const mastering::MasteringSettings& mastering, const Extent& extent,
                   const mixer::Audition& audition, CommandChannel& channel, Loader& loader, VoiceMonitor& monitor);

    [[nodiscard]] bool approach() noexcept override;
    [[nodiscard]] AudioBlock next(Frames most) noexcept override;
    /// The mix is then as if that had always been its length.
    void end_at(Frame frame) noexcept override;
    void abandon() override { queue_.abandon(); }

    [[nodiscard]] Frame position() const override { return position_; }
    [[nodiscard]] Frame end() const override { return std::min(extent_.range.end, extent_.length); }

private:
    /// One tile further toward `until`. False if it has stalled.
    bool step(Frame until);
    bool plan(Frame until);
    bool send_back_retired();
    void master(const AudioBlock& block);

    Extent extent_;
    Frames lookahead_;
    CommandChannel& channel_;
    VoiceMonitor& voices_;
    mixer::Planner planner_;
    mixer::MixEngine engine_;
    mixer::MixEngine::Worker worker_;
    mastering::Mastering mastering_;
    CommandQueue queue_;
    LiveClips clips_;
    mixer::EndFinder commands_;
    LivePins pins_;
    AudioBuffer silence_;

    mastering::Overs overs_;
    Frame mixed_ = 0;  ///< How far the mastering has been fed.
    Frame position_;
    AudioBlock ready_;  ///< Mastered frames, from position_ on.
    bool tile_waits_ = false;
    bool has_overflowed_ = false;
};

}  // namespace mixdown::live
