#include "cli/live_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/limits.h"
#include "cli/live_files.h"
#include "live/control_reader.h"
#include "live/output.h"
#include "render/length.h"
#include "render/ruler.h"
#include "render/wiring.h"

namespace mixdown::cli {
namespace {

constexpr std::chrono::milliseconds kBetweenUpdates{40};

/// While it exists, the first Ctrl-C is only noted. A second ends the program as ever.
class FirstInterrupt {
public:
    FirstInterrupt() {
        noted = false;
        sigaction(SIGINT, nullptr, &usual);
        if (usual.sa_handler == SIG_IGN) return;
        struct sigaction action {};
        action.sa_handler = [](int) {
            sigaction(SIGINT, &usual, nullptr);
            noted = true;
        };
        action.sa_flags = SA_RESTART;
        sigaction(SIGINT, &action, nullptr);
    }
    FirstInterrupt(const FirstInterrupt&) = delete;
    FirstInterrupt& operator=(const FirstInterrupt&) = delete;
    ~FirstInterrupt() { sigaction(SIGINT, &usual, nullptr); }

    /// True once.
    [[nodiscard]] bool came() const { return noted.exchange(false); }

private:
    static inline std::atomic<bool> noted;
    static inline struct sigaction usual;
};

/// Such as "[######    ] -24 dB": ten steps over 60 dB.
std::string level_text(float peak) {
    constexpr double kFloor = -60;
    const double level = peak > 0 ? Decibels::from_gain(peak).value : kFloor;
    if (level <= kFloor) return fmt::format("[{:10}]{:7}", "", "");
    return fmt::format("[{:<10}] {:3.0f} dB", std::string(math::ceil(10 * (1 - level / kFloor)), '#'), level);
}

void check_live_order(const RenderOptions& options) {
    if (!options.order.output.empty()) check_output_name(options.order);
    if (options.order.scene == "-" && options.live.control == "-") {
        throw InputError("the scene and --control cannot both come on standard input");
    }
}

scene::Overrides live_overrides(const RenderOptions& options, live::Streams& streams) {
    scene::Overrides overrides = options.overrides;
    overrides.open_stream = [&streams](const scene::StreamRequest& request) { return streams.open(request); };
    if (!options.live.control.empty()) overrides.spare_names = limits::kVoices;
    return overrides;
}

/// Works out what is to be played, which for a score with a loudness takes a pass over all of it.
live::Player::Settings prepare_player(const RenderOptions& options, const scene::Score& score, Console& console) {
    const bool foreseeable = options.live.control.empty() && score.streams.empty();
    if (score.loudness && !foreseeable) {
        throw InputError(
            R"("loudness" is measured before playing, so it cannot go with --control or a stream: give the master a "gain" instead)");
    }
    const Frames length =
        foreseeable ? render::length_of(score) : score.duration.value_or(limits::kSeconds * score.setup.rate.hz);
    live::Extent extent{options.range.of(score, length), length, !foreseeable && !score.duration};
    if (extent.range.begin > 0) {
        if (!score.streams.empty()) throw InputError("--from cannot go with a live stream, which has no past to skip");
        const std::vector<bool> remembered = render::Wiring(score).remembered();
        extent.can_skip = std::count(remembered.begin(), remembered.end(), true) == 0;
    }
    const render::Outcome outcome = render::find_loudness_gain(score, length, options.order.speed, console.progress());
    console.warn(outcome.warnings);
    return {extent, outcome.loudness_gain, options.live.volume, !options.order.output.empty(),
            !options.live.record.empty()};
}

class Concert {
public:
    Concert(const RenderOptions& options, Console& console)
        : options_(options),
          console_(console),
          streams_({true, !options.live.record.empty(), options.live.control == "-"}, warnings_),
          score_(load_scene(options.order.scene, live_overrides(options, streams_), library_, console)),
          settings_(prepare_player(options, *score_, console)),
          files_(options, *score_, settings_.extent.range.begin),
          control_(*score_, library_, settings_.recorded),
          player_(*score_, settings_, warnings_) {}

    void give() {
        console_.enforce_strictness();
        player_.get_ready();
        const FirstInterrupt interrupt;
        play(interrupt);
        files_.finish(player_, streams_, control_);
        review();
        console_.enforce_strictness();
        files_.commit();
        sum_up();
    }

private:
    void play(const FirstInterrupt& interrupt) {
        std::optional<live::ControlReader> reader;
        if (options_.live.control.empty()) {
            player_.close();
        } else {
            reader.emplace(options_.live.control, control_, player_, warnings_);
        }
        live::DeviceRequest device = options_.live.device;
        device.rate = score_->setup.rate;
        const live::Output output(
            device, [&](const live::DeviceBlock& block) { player_.fill(block); }, false);

        while (player_.heard() < player_.end().value_or(kNever)) {
            pass_on_warnings();
            if (const auto failure = output.failure()) throw OutputError(*failure);
            if (reader) reader->check();
            player_.check();
            if (interrupt.came()) player_.fade_out();
            files_.save(player_, streams_);
            show_status();
            std::this_thread::sleep_for(kBetweenUpdates);
        }
    }

    void pass_on_warnings() {
        for (const scene::Fault& warning : warnings_.take()) console_.warn(warning);
    }

    void show_status() {
        const std::array<float, 2> peaks = player_.take_peaks();
        // The meters fall at about 25 dB a second, or the eye could not follow them.
        for (std::size_t side = 0; side < peaks.size(); ++side)
            meters_[side] = std::max(peaks[side], 0.9F * meters_[side]);
        const SampleRate rate = score_->setup.rate;
        const live::Extent& extent = settings_.extent;
        console_.status(fmt::format("{}{}  L {}  R {}  {}", render::clock_text(player_.heard(), rate, 1),
                                    extent.ends_by_itself ? "" : " / " + render::clock_text(extent.range.end, rate, 1),
                                    level_text(meters_[0]), level_text(meters_[1]),
                                    counted(player_.underruns(), "underrun")));
    }

    void review() {
        pass_on_warnings();
        console_.warn(library_.late_warnings());
        if (const std::int64_t clipped = player_.clipped_samples(); clipped > 0)
            console_.warn(render::clipping_warning(clipped));
    }

    void sum_up() {
        for (const auto& stream : streams_.all()) {
            const auto [consumed, starved] = stream->counters();
            console_.say(fmt::format("stream {}: {} consumed, {} starved", stream->request().source,
                                     counted(consumed, "frame"), starved));
        }
        const Frames played = player_.end().value_or(0) - settings_.extent.range.begin;
        const std::filesystem::path& scene = options_.order.scene;
        console_.say(fmt::format("{}: played {} on {}, {}", scene == "-" ? "mixdown" : scene.string(),
                                 render::clock_text(played, score_->setup.rate),
                                 live::describe_device(options_.live.device.name),
                                 counted(player_.underruns(), "underrun")));
    }

    const RenderOptions& options_;
    Console& console_;
    live::Warnings warnings_;
    audio::Library library_;
    live::Streams streams_;
    std::unique_ptr<const scene::Score> score_;
    live::Player::Settings settings_;
    LiveFiles files_;
    scene::Control control_;
    live::Player player_;
    std::array<float, 2> meters_{};
};

}  // namespace

void add_live_options(CLI::App& command, LiveOptions& options) {
    const auto set_volume = [&](const std::string& text) {
        const std::optional<double> gain = scene::read_gain(text);
        if (!gain)
            throw InputError(
                fmt::format("--volume takes a gain from 0 to 10, such as 0.5, -6dB or 50%, not \"{}\"", text));
        options.volume = *gain;
    };
    const auto set_buffer = [&](std::uint64_t frames) { options.device.buffer = static_cast<Frames>(frames); };

    CLI::Option* flag =
        command.add_flag("--live", options.wanted, "Play it on a device; -o then saves what was played");
    flag->group("Live")->excludes("--stems", "--report", "--plot", "--depfile", "--video");
    for (CLI::Option* option : {
             command
                 .add_option("--device", options.device.name, "One that \"mixdown info\" lists, or a part of its name")
                 ->type_name("NAME"),
             add_whole_option(command, "--buffer", live::kBufferSizes.begin, live::kBufferSizes.end - 1, set_buffer,
                              "Frames that the device takes at a time. Default: 512")
                 ->type_name("FRAMES"),
             command
                 .add_option_function<std::string>("--volume", set_volume, "A gain after the mix, on the device only")
                 ->type_name("GAIN"),
             add_path_option(command, "--control", options.control,
                             "Take further events as JSON Lines; - is standard input"),
             add_path_option(command, "--record", options.record, "Write a scene that replays the performance")
                 ->excludes("--from", "--to"),
         }) {
        option->group("Live")->needs(flag);
    }
}

Exit play_live(const RenderOptions& options, Console& console) {
    check_live_order(options);
    std::make_unique<Concert>(options, console)->give();
    return Exit::done;
}

}  // namespace mixdown::cli
