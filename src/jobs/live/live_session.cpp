#include "jobs/live/live_session.h"

#include <thread>

#include "base/limits.h"
#include "jobs/live/live_files.h"
#include "jobs/live/live_settings.h"
#include "jobs/load/job.h"
#include "live/control_reader.h"
#include "live/device_output.h"

namespace mixdown::jobs {
namespace {

constexpr std::chrono::milliseconds kBetweenUpdates{40};

Request with_live_streams(Request request, const LiveRequest& live, live::Streams& streams) {
    request.overrides.open_stream = [&streams](const scene::StreamRequest& stream) { return streams.open(stream); };
    request.overrides.realtime = !live.control.empty() || !live.record.empty();
    if (!live.control.empty()) request.overrides.spare_names = limits::kVoices;
    return request;
}

class LiveSession {
public:
    LiveSession(Request request, const LiveRequest& live)
        : live_(live),
          streams_({true, !live.record.empty(), live.control == "-"}, warnings_),
          request_(with_live_streams(std::move(request), live, streams_)),
          job_(request_),
          settings_(player_settings(job_, live)),
          files_(job_, live, settings_.extent.range.begin),
          control_(job_.score(), job_.library(), settings_.recorded),
          player_(job_.score(), settings_, warnings_) {}

    LiveResult run(LiveObserver observe) {
        job_.enforce_strictness();
        player_.get_ready();
        play(observe);
        player_.check();
        files_.finish(player_, streams_, control_);
        pass_on_warnings();
        job_.collect_late_warnings();
        if (auto warning = render::over_warning(player_.clipped_samples(), player_.overs(), job_.score().setup.rate))
            job_.warn({std::move(*warning)});
        job_.enforce_strictness();
        files_.commit();
        return result();
    }

private:
    void play(LiveObserver observe) {
        // The observer hears of the start before there is any sound, so that it can be ready to end it.
        bool goes_on = observe(status());
        std::optional<live::ControlReader> reader;
        if (live_.control.empty()) {
            player_.close();
        } else {
            reader.emplace(live_.control, control_, player_, warnings_);
        }
        live::DeviceRequest device = live_.device;
        device.rate = job_.score().setup.rate;
        device.layout = job_.score().setup.layout;
        if (!goes_on) player_.fade_out();
        const live::DeviceOutput output(
            device, [&](const live::DeviceBlock& block) { player_.fill(block); }, false);

        while (player_.heard() < player_.end().value_or(kNever)) {
            pass_on_warnings();
            if (const auto failure = output.failure()) throw OutputError(*failure);
            if (reader) reader->check();
            player_.check();
            files_.save(player_, streams_);
            if (!observe(status()) && std::exchange(goes_on, false)) player_.fade_out();
            std::this_thread::sleep_for(kBetweenUpdates);
        }
    }

    void pass_on_warnings() {
        for (Fault& warning : warnings_.take()) job_.add(std::move(warning));
    }

    LiveStatus status() {
        const live::Extent& extent = settings_.extent;
        return {job_.score().setup.rate, player_.heard(),
                extent.ends_by_itself ? std::nullopt : std::optional(extent.range.end), player_.take_peaks(),
                player_.underruns()};
    }

    LiveResult result() {
        LiveResult result{job_.score().setup.rate, player_.end().value_or(0) - settings_.extent.range.begin,
                          player_.underruns()};
        for (const auto& stream : streams_.all())
            result.streams.push_back({stream->request().source, stream->counters()});
        return result;
    }

    const LiveRequest& live_;
    live::Warnings warnings_;
    live::Streams streams_;
    Request request_;
    Job job_;
    live::Player::Settings settings_;
    LiveFiles files_;
    scene::ControlCompiler control_;
    live::Player player_;
};

}  // namespace

LiveResult play_live(Request request, const LiveRequest& live, LiveObserver observe) {
    if (request.scene.file == "-" && live.control == "-") {
        throw InputError("the scene and --control cannot both come on standard input");
    }
    return std::make_unique<LiveSession>(std::move(request), live)->run(observe);
}

}  // namespace mixdown::jobs
