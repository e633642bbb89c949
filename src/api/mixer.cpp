#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

#include "base/limits.h"
#include "boundary.h"
#include "jobs/load/job.h"
#include "live/device_output.h"
#include "live/player.h"
#include "live/streams.h"
#include "sender_state.h"

namespace mixdown {
namespace {

constexpr std::size_t kSpareNames = limits::kVoices;
constexpr std::size_t kSpareSounds = 65'536;

jobs::Request request_to_play(const Scene& scene, live::Streams& streams) {
    jobs::Request request = api::options_for(scene).request;
    request.overrides.open_stream = [&streams](const scene::StreamRequest& stream) { return streams.open(stream); };
    request.overrides.realtime = true;
    request.overrides.spare_names = kSpareNames;
    request.overrides.spare_families = kSpareSounds;
    return request;
}

const scene::Score& playable_score(jobs::Job& job) {
    const scene::Score& score = job.score();
    if (score.loudness) {
        throw InputError(R"(a Mixer cannot know its "loudness" beforehand: give the master a "gain" instead)");
    }
    return score;
}

std::string event_json(const char* verb, std::string_view object, Fields fields, When when) {
    fields.emplace_back(verb, object);
    if (when.frame >= 0) {
        fields.emplace_back("at", fmt::format("{}smp", when.frame));
    } else if (!(when.delay <= 0)) {
        fields.emplace_back("at", fmt::format("+{:.9f}s", std::min<double>(when.delay, limits::kSeconds)));
    }
    return Value::object(fields).json();
}

}  // namespace

struct Mixer::State {
    /// Who is taking blocks from the player, which serves one thread at a time.
    enum class Puller : std::uint8_t { none, caller, device };

    explicit State(const Scene& scene)
        : streams({}, warnings),
          request(request_to_play(scene, streams)),
          job(request),
          score(playable_score(job)),
          control(score, job.library()),
          player(score, {.extent = {.length = score.duration.value_or(kNever)}}, warnings) {
        job.waive_misses();
        for (const Fault& warning : job.faults()) warnings.add(warning);
        player.get_ready();
    }

    /// Runs `work` with the ControlCompiler and the ClipLibrary to itself.
    template <typename Work>
    auto locked(const Work& work) {
        const std::lock_guard lock(control_mutex);
        return api::guarded(work);
    }

    // These need the lock.

    void remember_if_music(scene::ControlEvent event) {
        for (const mixer::Command& command : event.take()) {
            const auto* start = std::get_if<mixer::Start>(&command.action);
            if (start == nullptr || !start->music) continue;
            std::erase_if(tracks, [](const auto& entry) { return entry.second.keep.expired(); });
            tracks[event.tag] = {event.label, command.keep};
        }
    }

    scene::VoiceLabel send(std::string_view json) {
        scene::ControlEvent event = control.compile(json, player.now());
        if (!event.label.source.empty()) remember_if_music(event);
        scene::VoiceLabel label = event.label;
        player.send(std::move(event));
        return label;
    }

    Voice start(const char* verb, std::string_view object, Fields fields, When when) {
        if (std::none_of(fields.begin(), fields.end(), [](const auto& field) { return field.first == "id"; })) {
            fields.emplace_back("id", fmt::format("voice#{}", ++voices_named));
        }
        return {send(event_json(verb, object, std::move(fields), when)).id};
    }

    void command(const char* verb, const Target& target, const Fields& fields, When when) {
        if (!target.may_be_gone || control.name_of(target.name)) send(event_json(verb, target.name, fields, when));
    }

    Frames fill(std::span<float> samples, Frames latency, Frames (live::Player::*how)(const live::DeviceBlock&)) {
        Puller nobody = Puller::none;
        if (!puller.compare_exchange_strong(nobody, Puller::caller)) {
            std::fill(samples.begin(), samples.end(), 0.0F);
            return 0;
        }
        const auto release = [](std::atomic<Puller>* held) { *held = Puller::none; };
        const std::unique_ptr<std::atomic<Puller>, decltype(release)> held(&puller, release);
        return (player.*how)({samples, score.mastering.layout.channels(), std::max<Frames>(latency, 0)});
    }

    /// Waits for a pull that is under way. Later ones get nothing.
    void hand_over_to_device() {
        for (Puller seen = Puller::none; !puller.compare_exchange_weak(seen, Puller::device) && seen != Puller::device;
             seen = Puller::none)
            std::this_thread::yield();
    }

    /// A music track that a command has started. It is remembered for as long as its voice could play.
    struct Track {
        scene::VoiceLabel label;
        std::weak_ptr<const void> keep;
    };

    live::Warnings warnings;
    live::Streams streams;
    jobs::Request request;
    jobs::Job job;
    const scene::Score& score;

    std::mutex control_mutex;
    scene::ControlCompiler control;
    std::map<std::uint32_t, Track> tracks;  ///< By tag.
    std::uint64_t voices_named = 0;

    live::Player player;

    std::mutex output_mutex;
    std::atomic<Puller> puller = Puller::none;
    bool on_real_device = false;  ///< As far as take_warnings() has told.
    std::optional<live::DeviceOutput> output;
};

Mixer::Mixer(const Scene& scene) : state_(api::guarded([&] { return std::make_unique<State>(scene); })) {}
Mixer::Mixer(Mixer&& other) noexcept = default;
Mixer& Mixer::operator=(Mixer&& other) noexcept = default;
Mixer::~Mixer() = default;

int Mixer::rate() const { return state_->score.setup.rate.hz; }

int Mixer::channels() const { return state_->score.mastering.layout.channels(); }

void Mixer::clip_from_file(const std::string& name, const Path& file) {
    state_->locked([&] {
        state_->control.set_input(name, state_->job.library().open(file, {.layout = state_->score.setup.layout}));
    });
}

void Mixer::clip_from_bytes(const std::string& name, std::span<const std::byte> bytes) {
    state_->locked([&] { state_->control.set_input(name, state_->job.library().decode(bytes, name)); });
}

void Mixer::clip_from_samples(const std::string& name, std::span<const float> samples, int channels, int rate) {
    state_->locked([&] { state_->control.set_input(name, state_->job.library().adopt(samples, channels, {rate})); });
}

void Mixer::drop_clip(const std::string& name) {
    state_->locked([&] { state_->control.set_input(name, nullptr); });
}

void Mixer::add_sound(const std::string& name, const Fields& fields) {
    state_->locked([&] { state_->control.add_sound(name, Value::object(fields).json()); });
}

Voice Mixer::play(std::string_view sound, const Fields& fields, When when) {
    return state_->locked([&] { return state_->start("play", sound, fields, when); });
}

Voice Mixer::tone(std::string_view wave, const Fields& fields, When when) {
    return state_->locked([&] { return state_->start("tone", wave, fields, when); });
}

Voice Mixer::music(std::string_view sound, const Fields& fields, When when) {
    return state_->locked([&] { return state_->start("music", sound, fields, when); });
}

Sender Mixer::stream(const Fields& fields, When when) {
    return state_->locked([&] {
        state_->start("stream", live::Streams::kSender, fields, when);
        Sender sender;
        sender.state_ = std::make_unique<Sender::State>(state_->streams.all().back());
        return sender;
    });
}

void Mixer::set(const Target& target, const Fields& fields, When when) {
    state_->locked([&] { state_->command("set", target, fields, when); });
}

void Mixer::stop(const Target& target, const Fields& fields, When when) {
    state_->locked([&] { state_->command("stop", target, fields, when); });
}

void Mixer::pause(const Target& target, When when) {
    state_->locked([&] { state_->command("pause", target, {}, when); });
}

void Mixer::resume(const Target& target, When when) {
    state_->locked([&] { state_->command("resume", target, {}, when); });
}

void Mixer::send(std::string_view json) {
    state_->locked([&] { state_->send(json); });
}

std::int64_t Mixer::pull(std::span<float> samples, std::int64_t latency) noexcept {
    const platform::DefaultFloatState float_state;
    return state_->fill(samples, latency, &live::Player::fill);
}

std::int64_t Mixer::pull_waiting(std::span<float> samples) {
    return api::guarded([&] { return state_->fill(samples, 0, &live::Player::fill_waiting); });
}

void Mixer::open(const std::string& device, int buffer_frames) {
    if (buffer_frames < live::kBufferSizes.begin || buffer_frames >= live::kBufferSizes.end) {
        throw Error(Error::Cause::input, fmt::format("a buffer has {} to {} frames, not {}", live::kBufferSizes.begin,
                                                     live::kBufferSizes.end - 1, buffer_frames));
    }
    State& state = *state_;
    const std::lock_guard lock(state.output_mutex);
    state.hand_over_to_device();
    state.on_real_device = device != live::kNullDevice;
    const auto fill = [&state](const live::DeviceBlock& block) {
        const platform::DefaultFloatState float_state;  // The device's thread may be the sound system's own.
        state.player.fill(block);
    };
    api::guarded([&] {
        state.output.emplace(
            live::DeviceRequest{device, state.score.setup.rate, buffer_frames, state.score.setup.layout}, fill, true);
    });
}

bool Mixer::silent() const {
    const std::lock_guard lock(state_->output_mutex);
    return !state_->output || !state_->on_real_device || state_->output->failure();
}

std::int64_t Mixer::now() const { return state_->player.now(); }

std::int64_t Mixer::heard() const { return state_->player.heard(); }

std::optional<Music> Mixer::current_music() const {
    const std::lock_guard lock(state_->control_mutex);
    const std::optional<live::MusicPosition> position = state_->player.music();
    if (!position) return std::nullopt;
    const auto track = state_->tracks.find(position->tag);
    const scene::VoiceLabel label =
        track != state_->tracks.end() ? track->second.label : state_->score.label(position->tag);
    return Music{{label.id}, label.source, position->rendered.value, position->heard.value};
}

double Mixer::envelope_level(const Voice& voice) const {
    const std::lock_guard lock(state_->control_mutex);
    const std::optional<mixer::VoiceName> name = state_->control.name_of(voice.id);
    return name ? state_->player.envelope_level(*name) : 0;
}

std::vector<std::string> Mixer::take_warnings() {
    State& state = *state_;
    const std::scoped_lock lock(state.control_mutex, state.output_mutex);
    try {
        state.player.check();
    } catch (const InputError& error) {
        state.warnings.add(error.what());
    }
    for (Fault& warning : state.control.take_warnings()) state.warnings.add(std::move(warning));
    const std::optional<std::string> failure = state.output ? state.output->failure() : std::nullopt;
    if (failure && std::exchange(state.on_real_device, false)) state.warnings.add(*failure);
    std::vector<std::string> texts;
    for (const Fault& warning : state.warnings.take()) texts.push_back(warning.text());
    return texts;
}

}  // namespace mixdown
