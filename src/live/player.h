// A score being played: the callback's Driver, and the threads that keep it supplied.
#pragma once

#include <array>
#include <optional>

#include "live/callback_driver.h"
#include "live/device.h"
#include "live/feeder.h"
#include "live/monitor.h"
#include "live/playhead.h"

namespace mixdown::live {

/// It does not know who asks for its blocks: a DeviceOutput, or a program's own callback.
class Player {
public:
    struct Settings {
        Extent extent;
        Decibels loudness_gain;
        double volume = 1;
        bool saved = false;     ///< The mix also goes through tap(), which must be drained.
        bool recorded = false;  ///< It notes where control events are applied.
        mixer::Audition audition;
    };

    /// The score and the warnings must outlive it.
    Player(const scene::Score& score, const Settings& settings, Warnings& warnings);

    // For one thread at a time.

    /// The callback. Returns how many frames the timeline gave; at its end, and while it stalls, zeros follow them.
    Frames fill(const DeviceBlock& block) noexcept;
    /// The same for a thread that may wait, so the timeline never stalls.
    Frames fill_waiting(const DeviceBlock& block);
    /// Works up to the first frame of the range, and reads what it needs of files.
    /// It calls `meanwhile` every few seconds of the timeline, which may throw to give up.
    void get_ready(FunctionRef<void()> meanwhile);
    void get_ready() {
        get_ready([] {});
    }
    /// Once it is ready: mixes on to `frame`, or to its end, for nobody to hear.
    void run_ahead(Frame frame);
    /// The same for the callback, so it stops short if the timeline stalls. False once it is at its end.
    bool pass_over(Frame frame) noexcept;
    /// From here on, tap() gets nothing more.
    void stop_saving() noexcept { saving_ = false; }
    /// The next frame that it will give.
    [[nodiscard]] Frame position() const { return driver_->position(); }
    /// Once nothing more will be played: the control events that were applied, in order.
    std::vector<Applied> conclude();

    // For any other thread.

    void send(scene::ControlEvent event);
    /// No more events will be sent.
    void close() { feeder_.close(); }
    /// Ends the mix in a moment. Only the listener hears it fade.
    void fade_out() { must_fade_ = true; }
    /// Throws what one of its threads has thrown, and once an InputError if the mix has overflowed.
    void check();

    /// The first frame on which an event can still take effect.
    [[nodiscard]] Frame now() const { return channel_.planned; }
    [[nodiscard]] Frame heard() { return playhead_.heard(Clock::now()); }
    /// Set once the last frame has been given.
    [[nodiscard]] std::optional<Frame> end() const;
    /// How often the timeline has stalled, or the device run dry.
    [[nodiscard]] std::int64_t underruns() const { return underruns_; }
    [[nodiscard]] std::int64_t clipped_samples() const { return channel_.clipped; }
    [[nodiscard]] mastering::Overs overs() const {
        return {channel_.first_over, channel_.highest_over, channel_.over_peak};
    }
    std::array<float, 2> take_peaks() { return monitor_.take_peaks(); }
    [[nodiscard]] float envelope_level(mixer::VoiceName name) const { return voices_.envelope_level(name); }
    [[nodiscard]] std::optional<MusicPosition> music() { return voices_.music(heard()); }
    [[nodiscard]] Tap* tap() { return tap_ ? &*tap_ : nullptr; }

private:
    /// Until `samples` is full, or the timeline ends or stalls.
    Frames give(std::span<float> samples, int channels) noexcept;
    void finish_block(const DeviceBlock& block, Frames given, Clock::time_point began) noexcept;
    void supply();
    Clock::duration keep_house();

    const scene::Score& score_;
    SampleRate rate_;
    Warnings& warnings_;
    CommandChannel channel_;
    Loader loader_;
    Feeder feeder_;
    VoiceMonitor voices_;
    std::unique_ptr<Driver> driver_;
    std::optional<Tap> tap_;
    Monitor monitor_;
    Playhead playhead_;

    std::mutex overflow_mutex_;
    bool saving_;
    bool flowing_ = false;  ///< The last block was whole.
    bool told_of_crowding_ = false;
    std::atomic<bool> must_fade_ = false;
    std::atomic<Frame> end_ = kNever;
    std::atomic<std::int64_t> underruns_ = 0;
    PeriodicThread housekeeping_;
};

}  // namespace mixdown::live
