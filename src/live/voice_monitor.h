// What other threads can learn of the voices while they play.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "base/ring.h"
#include "mixer/planner.h"

namespace mixdown::live {

struct MusicPosition {
    std::uint32_t tag = 0;  ///< Of the track's start.
    Seconds rendered;       ///< These two are places in its file.
    Seconds heard;
};

class VoiceMonitor {
public:
    explicit VoiceMonitor(const mixer::Setup& setup);

    /// For the callback, once it has planned `tile`.
    void update(const mixer::Planner& planner, const mixer::Tile& tile);

    /// 0 if no voice has the name, and 1 if it has no envelope.
    [[nodiscard]] float envelope_level(mixer::VoiceName name) const {
        return levels_[name].load(std::memory_order_relaxed);
    }
    /// `heard` is the frame of the timeline that is being heard, and never goes back. It must be called now and then.
    std::optional<MusicPosition> music(Frame heard);

private:
    /// Where the music stood on one frame of the timeline.
    struct Mark {
        Frame frame = 0;
        std::optional<std::uint64_t> serial;  ///< Unset for no music.
        std::uint32_t tag = 0;
        Frame place = 0;
        SampleRate rate;
        mixer::Cut cut;
    };

    void watch_envelopes(const mixer::Planner& planner, const mixer::Tile& tile);
    void mark(const mixer::VoiceSlot* music, Frame frame, Frame view_frame);
    [[nodiscard]] static double place_between(const Mark& before, const Mark& after, Frame frame);

    std::vector<std::atomic<float>> levels_;  ///< By name.
    std::vector<bool> is_watched_;
    std::vector<mixer::VoiceName> watched_;
    Ring<Mark> new_marks_{1 << 12};
    bool had_music_ = false;

    std::mutex mutex_;
    std::deque<Mark> marks_;  ///< The present track's, from the last that has been heard.
};

}  // namespace mixdown::live
