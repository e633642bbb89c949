#include "jobs/live/live_watch.h"

#include <thread>

#include "jobs/live/live_files.h"
#include "jobs/live/live_settings.h"
#include "jobs/watch/watch.h"
#include "live/device_output.h"
#include "live/relay.h"

namespace mixdown::jobs {
namespace {

constexpr std::chrono::milliseconds kBetweenStatuses{35};
/// How far ahead of the old version a new one must stand, beyond the device's buffer, to spare the callback
/// the work of catching up.
constexpr Seconds kJoinMargin{0.03};

/// A version of the scene and its player.
struct Performance {
    Performance(std::shared_ptr<SceneVersion> scene, const live::Player::Settings& settings)
        : version(std::move(scene)), range(settings.extent.range), player(score(), settings, warnings) {}

    [[nodiscard]] const scene::Score& score() const { return version->job().score(); }

    std::shared_ptr<SceneVersion> version;
    FrameRange range;
    live::Warnings warnings;
    live::Player player;
    live::Relay::Join join = live::Relay::Join::at_once;
    bool concluded = false;
};

std::shared_ptr<const mixer::Clip> refuse_stream(const scene::StreamRequest& /*stream*/) {
    throw InputError("--watch cannot go with a live stream, which has no past to play again");
}

Request without_streams(Request request) {
    request.overrides.open_stream = refuse_stream;
    return request;
}

class LiveWatch {
public:
    LiveWatch(Request request, const LiveRequest& live, const LiveWatchObserver& observer)
        : live_(live),
          observer_(observer),
          watch_(without_streams(std::move(request)), {[this] { return goes_on(); }, observer.on_failure}) {}

    void run() {
        watch_.run([&](const std::shared_ptr<SceneVersion>& version) { take_over(prepare(version)); });
        if (!present_) return;
        present_->player.fade_out();
        wait_until([&] { return has_ended(); });
        output_.reset();
        conclude();
        files_->finish_sound(present_->player);
        files_->commit();
    }

private:
    /// All that can fail, and all that takes time, while the present version plays on.
    std::unique_ptr<Performance> prepare(const std::shared_ptr<SceneVersion>& version) {
        Job& job = version->job();
        const scene::Score& score = job.score();
        if (present_ && !live_.mix.empty() &&
            !(fits_device(score) && score.mastering.layout == present_->score().mastering.layout)) {
            throw InputError("the rate and the channels cannot change while -o saves what is played");
        }
        live::Player::Settings settings = player_settings(job, live_);
        job.enforce_strictness();
        if (files_) files_->add_inputs(job);

        const FrameRange range = settings.extent.range;
        const std::optional<Frame> place = place_in(score);
        const bool goes_on = place && *place >= range.begin && *place < range.end;
        if (goes_on) start_at(settings.extent, score, *place);
        auto next = std::make_unique<Performance>(version, settings);
        next->player.get_ready([&] { watch_.checkpoint(); });
        if (goes_on) catch_up(*next);
        if (!files_) files_.emplace(job, live_, range.begin);
        return next;
    }

    /// Where the present version is being mixed, at the rate of `score`. Nothing once it has ended.
    [[nodiscard]] std::optional<Frame> place_in(const scene::Score& score) const {
        if (!present_ || present_->player.end()) return std::nullopt;
        return score.setup.rate.frames(present_->score().setup.rate.seconds(present_->player.now()));
    }

    void catch_up(Performance& next) {
        next.join = live::Relay::Join::in_step;
        const SampleRate rate = next.score().setup.rate;
        const Frames margin = live_.device.buffer + rate.frames(kJoinMargin);
        while (const std::optional<Frame> place = place_in(next.score())) {
            const Frame position = next.player.position();
            if (position >= std::min(*place + margin, next.range.end)) return;
            next.player.run_ahead(std::min(*place + 2 * margin, position + rate.hz));
            watch_.checkpoint();
        }
    }

    [[nodiscard]] bool fits_device(const scene::Score& score) const {
        const mixer::Setup& open = present_->score().setup;
        return score.setup.rate == open.rate && score.setup.layout == open.layout;
    }

    void take_over(std::unique_ptr<Performance> next) {
        const mixer::Setup& setup = next->score().setup;
        const Frame from = next->player.position();
        if (present_ && fits_device(next->score())) {
            relay_->hand_to(next->player, next->join);
            // Nothing may throw while the callback has both players.
            while (relay_->handing_over() && !output_->failure()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            }
        } else {
            output_.reset();
            live::Relay& relay = relay_.emplace(next->player, setup.rate);
            const live::DeviceRequest device{live_.device.name, setup.rate, live_.device.buffer, setup.layout};
            output_.emplace(
                device, [&relay](const live::DeviceBlock& block) { relay.fill(block); }, false);
        }
        former_ = std::exchange(present_, std::move(next));
        if (!output_->failure()) observer_.on_playing(from, setup.rate);
    }

    /// What a session has to do all the time.
    void tend() {
        if (const auto failure = output_->failure()) throw OutputError(*failure);
        if (former_) {
            files_->save_sound(former_->player);
            underruns_ += former_->player.underruns();
            former_.reset();
        }
        present_->player.check();
        files_->save_sound(present_->player);
        for (Fault& warning : present_->warnings.take()) present_->version->job().add(std::move(warning));
    }

    void wait_until(FunctionRef<bool()> done) {
        for (tend(); !done(); tend()) std::this_thread::sleep_for(live::kTick);
    }

    [[nodiscard]] bool has_ended() const { return present_->player.heard() >= present_->player.end().value_or(kNever); }

    void conclude() {
        if (std::exchange(present_->concluded, true)) return;
        Job& job = present_->version->job();
        job.collect_late_warnings();
        const live::Player& player = present_->player;
        if (auto warning = render::over_warning(player.clipped_samples(), player.overs(), job.score().setup.rate))
            job.warn({std::move(*warning)});
    }

    bool goes_on() {
        if (present_) tend();
        if (live::Clock::now() < next_status_) return true;
        next_status_ = live::Clock::now() + kBetweenStatuses;
        if (present_ && !present_->concluded && has_ended()) {
            conclude();
            observer_.on_end();
        }
        if (!present_ || present_->concluded) return observer_.on_status(std::nullopt);
        live::Player& player = present_->player;
        return observer_.on_status(LiveStatus{present_->score().setup.rate, player.heard(), present_->range.end,
                                              player.take_peaks(), underruns_ + player.underruns()});
    }

    const LiveRequest& live_;
    const LiveWatchObserver& observer_;
    Watch watch_;
    std::optional<LiveFiles> files_;
    std::unique_ptr<Performance> former_;  ///< Until its last frames are saved.
    std::unique_ptr<Performance> present_;
    std::optional<live::Relay> relay_;
    std::optional<live::DeviceOutput> output_;
    std::int64_t underruns_ = 0;  ///< Of the former versions.
    live::Clock::time_point next_status_;
};

}  // namespace

void watch_live(Request request, const LiveRequest& live, const LiveWatchObserver& observer) {
    LiveWatch(std::move(request), live, observer).run();
}

}  // namespace mixdown::jobs
