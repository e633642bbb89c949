#include <algorithm>
#include <mutex>
#include <random>
#include <set>

#include "platform/file.h"
#include "stage.h"
#include "support/catch.h"
#include "trap.h"

namespace mixdown::test {
namespace {

/// short.wav is held in memory, and the other two stream.
struct Sounds : ScratchFolder {
    Sounds() {
        write_wav("short.wav", noise(12'000, 1));
        write_wav("long.wav", noise(2 * 150'000, 2), 2);
        write_wav("cd.wav", noise(140'000, 3), 1, 44'100);
        const Signal samples = noise(2 * 9'000, 4);
        write("raw.f32", {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)});
    }
};

const char* const kBusySetUp = R"("duration": 1.5, "seed": 5,
    "sounds": {"hit": {"file": ["short.wav", "long.wav"], "max_voices": 3, "steal": "quietest", "pitch_jitter": 4, "for": 0.1}},
    "buses": {"music": {"duck": {"by": "dialog", "lookahead": 0.02}}, "hall": {"effects": [{"type": "reverb", "id": "verb"}]}, "group": {}},
    "master": {"limiter": {"ceiling_db": -8}, "soft_limit": 0.3})";

/// Each but its braces and its time.
const std::vector<std::string> kEveryCommand{
    R"("music": "cd.wav", "loop": true, "id": "tune")",
    R"("play": "short.wav", "loop": true, "id": "a", "gain": [[0, 0], [0.1, 1]], "envelope": {"attack": 0.01, "release": 0.05})",
    R"("play": "long.wav", "id": "b", "reverse": true, "pitch": 2.5, "position": [1, 0, 3])",
    R"("tone": "saw", "id": "c", "gain": 0.1, "bus": "dialog", "for": 0.9)",
    R"("tone": "pink", "for": 0.2, "fade_out": 0.1)",
    R"("play": "hit", "every": "20ms", "count": 12)",
    R"("set": "a", "pitch": [[0, 1], [0.1, 7]], "pan": -0.5, "envelope": {"decay": 0.1, "sustain": 0.5})",
    R"("set": "a", "resample": "linear", "effects": [{"type": "distortion"}])",
    R"("set": "b", "position": [[0, [1, 0, 3]], [0.2, [-9, 0, 1]]], "velocity": [5, 0, 0])",
    R"("set": "c", "hz": 880, "over": 0.1)",
    R"("set": "listener", "position": [0, 1, 0], "right": [0, 0, 1])",
    R"("set": "effects", "lowpass": 900, "highpass": 80, "pitch": 0.7, "sends": {"hall": 0.5})",
    R"("set": "effects", "parent": "group")",
    R"("set": "group", "effects": [{"type": "echo"}, {"type": "compressor"}, {"type": "eq", "bands": [{"hz": 500, "gain_db": 4}]}])",
    R"("set": "group", "effects": [{"type": "chorus"}, {"type": "flanger"}, {"type": "tremolo"}, {"type": "distortion"}])",
    R"("set": "verb", "mix": 0.8, "decay": [[0, 1], [0.1, 4]])",
    R"("set": "music", "duck": [{"mode": "peak", "by": "effects"}, {"by": "dialog"}], "gain": "-3dB")",
    R"("set": "dialog", "mute": true)",
    R"("pause": "effects")",
    R"("resume": "effects")",
    R"("music": "long.wav", "crossfade": 0.1, "from": 1)",
    R"("play": "short.wav", "id": "b")",
    R"("stop": "a", "fade": 0.02)",
    R"("stop": "group", "fade": 0.05, "cut_tails": true)",
};

std::string busy_scene(const std::string& events) {
    return "{" + std::string(kBusySetUp) + R"(, "events": [)" + events + "]}";
}

std::string every_command_in_turn() {
    std::string events =
        R"({"stream": "raw.f32", "format": "f32", "rate": 32000, "resample": "sinc", "bus": "dialog", "at": 0.01})";
    for (std::size_t i = 0; i < kEveryCommand.size(); ++i) {
        events += R"(, {"at": ")" + std::to_string(i * 2'345) + R"(smp", )" + kEveryCommand[i] + "}";
    }
    return busy_scene(events);
}

/// A constant 0.5, on a disk that the test can hold up or break.
class DiskClip final : public mixer::Clip {
public:
    DiskClip() : Clip({{kRate}, 1, 10 * kRate}), samples_(10 * kRate) {
        std::fill_n(samples_.data(), samples_.size(), 0.5F);
    }

    [[nodiscard]] mixer::SampleRun run_at(Frame /*frame*/) const noexcept override {
        return {{0, samples_.size()}, {kernels::SampleLayout::f32_mono, samples_.data()}};
    }
    [[nodiscard]] bool streamed() const noexcept override { return true; }
    void pin(FrameRange frames) const override {
        if (frames.end > broken_from) throw InputError("the disk has failed");
        await([&] { return frames.end <= slow_from; });
        loaded = std::max<Frame>(loaded, frames.end);
        ++pins;
    }
    [[nodiscard]] bool try_pin(FrameRange frames) const noexcept override { return frames.end <= loaded && ++pins > 0; }
    void unpin(FrameRange /*frames*/) const noexcept override { --pins; }

    std::atomic<Frame> slow_from = kNever;
    std::atomic<Frame> broken_from = kNever;
    mutable std::atomic<Frame> loaded = 0;
    mutable std::atomic<int> pins = 0;

private:
    Buffer<float> samples_;
};

std::shared_ptr<const audio::Input> input_of(std::shared_ptr<const mixer::Clip> clip) {
    return std::make_shared<const audio::Input>(audio::Input{.pairs = {std::move(clip)}});
}

}  // namespace

TEST_CASE("the trap sees what a callback must not do") {
    std::unique_ptr<std::string> text;
    std::mutex mutex;
    CHECK(std::string(forbidden_in([&] { text = std::make_unique<std::string>(); })) == "_Znwm");
    CHECK(std::string(forbidden_in([&] { text->resize(99); })) == "_Znwm");
    CHECK_THAT(forbidden_in([&] { text.reset(); }), mentions("_ZdlPv"));
    CHECK(std::string(forbidden_in([&] { const std::lock_guard lock(mutex); })) == "pthread_mutex_lock");
    CHECK(std::string(forbidden_in([] { static_cast<void>(platform::File().read_some({}, 0)); })) == "pread");
    CHECK(std::string(forbidden_in([] {})).empty());
}

TEST_CASE("every kind of command plays the offline bits, in a callback that keeps the rules") {
    const Sounds sounds;
    const Signal expected = render_offline(every_command_in_turn(), sounds.path());
    REQUIRE(rms_db(expected) > -30);
    for (const Frames block : {37, 256, 5'000}) {
        CAPTURE(block);
        Stage stage(every_command_in_turn(), sounds.path());
        await([&] { return stage.streams.all().front()->room() == 0; });
        CHECK(same_bits(stage.play(kNever, block), expected));
        CHECK_THAT(stage.offence, Catch::Matchers::Equals(""));

        std::set<std::size_t> kinds{mixer::Action(mixer::RunOut{}).index()};  // The stream's end.
        stage.score->for_each_action([&](const mixer::Action& action, std::int64_t) { kinds.insert(action.index()); });
        CHECK(kinds.size() == std::variant_size_v<mixer::Action>);
    }
}

TEST_CASE("the record of control events, sent at random moments, renders to what was played") {
    const Sounds sounds;
    for (std::uint32_t seed = 0; seed < 2; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Stage stage(busy_scene(R"({"play": "hit", "every": "100smp", "count": 500})"), sounds.path(),
                    {.recorded = true});
        Signal played;
        const auto play = [&](Frames frames) {
            const Signal more = stage.play(frames, static_cast<Frames>(1 + random() % 700));
            played.insert(played.end(), more.begin(), more.end());
        };
        for (const std::string& command : kEveryCommand) {
            const std::array<std::string, 3> times{"", R"("at": 0, )",
                                                   R"("at": "+)" + std::to_string(random() % 20 * 100) + R"(smp", )"};
            stage.send("{" + times[random() % times.size()] + command + "}");
            play(static_cast<Frames>(20 + random() % 10) * 100);
        }
        if (seed % 2 == 1) stage.player.fade_out();
        play(kNever);
        CHECK_THAT(stage.offence, Catch::Matchers::Equals(""));

        for (const live::Applied& applied : stage.player.conclude()) stage.control.applied(applied.tag, applied.frame);
        Signal again = render_offline(stage.control.record({sounds.path(), *stage.player.end()}), sounds.path());
        REQUIRE(again.size() == played.size());
        // The listener alone hears the last fade.
        const std::size_t unfaded = played.size() - (seed % 2 == 1 ? 2 * kRate / 10 : 0);
        CHECK(same_bits(std::span(played).first(unfaded), std::span(again).first(unfaded)));
    }
}

TEST_CASE("a range is that part of the render, whether what lies before it is mixed or skipped") {
    const Sounds sounds;
    const std::string events =
        R"("duration": 3, "events": [{"play": "long.wav", "sync": 0.1}, {"play": "cd.wav", "pitch": 0.9, "gain": 3}]})";
    for (const bool stateless : {true, false}) {
        const std::string json = (stateless ? "{" : R"({"master": {"limiter": {}, "lowpass": 9000}, )") + events;
        Stage stage(json, sounds.path(), {.extent = {.range = {110'001, 120'000}, .can_skip = stateless}});
        CHECK(same_bits(stage.play(kNever),
                        std::span<const float>(render_offline(json, sounds.path())).subspan(220'002, 19'998)));
    }
}

TEST_CASE("with no duration it plays while events may come, and then to the end of the last tail") {
    const std::string set_up =
        R"({"buses": {"effects": {"effects": [{"type": "echo", "time": 0.01}]}}, "master": {"limiter": {}})";
    Stage stage(set_up + "}", {}, {.extent = {.ends_by_itself = true}});
    Signal played = stage.play(1'000);
    CHECK_FALSE(stage.player.end());
    const std::string event = R"({"at": 2.5, "tone": "sine", "for": 0.05})";
    stage.send(event);
    stage.player.close();
    const Signal rest = stage.play(kNever);
    played.insert(played.end(), rest.begin(), rest.end());
    CHECK(same_bits(played, render_offline(set_up + R"(, "events": [)" + event + "]}", {})));
}

TEST_CASE("the volume and the last fade reach the listener, and not the saved mix") {
    const std::string json = R"({"duration": 0.2, "events": [{"tone": "sine", "gain": 0.5}]})";
    const Signal mix = left_of(render_offline(json, {}));
    Stage stage(json, {}, {.volume = 0.25, .saved = true});
    const Signal heard = left_of(stage.play(2'400));
    CHECK(largest_error(heard, [&](double frame) { return mix[static_cast<std::size_t>(frame)] / 4; }) == 0);
    CHECK(stage.player.take_peaks()[1] == Approx(0.5).margin(1e-3));

    stage.player.fade_out();
    const Signal fade = left_of(stage.play(kNever));
    REQUIRE(fade.size() == kRate / 10);
    CHECK(largest_step(fade) <= largest_step(heard));
    CHECK(peak(std::span(fade).first(200)) > 0.12);
    CHECK(peak(std::span(fade).last(10)) < 1e-5);

    Signal saved;
    stage.player.tap()->drain(
        [&](const AudioBlock& block) { saved.insert(saved.end(), block.planes[0], block.planes[0] + block.frames); });
    CHECK(same_bits(saved, std::span(mix).first(7'200)));
}

TEST_CASE("a saved mix that is not drained stalls the timeline") {
    Stage stage(R"({"rate": 8000})", {}, {.saved = true});
    stage.play(stage.player.tap()->room(), 4'096);
    Signal block(2 * 64);
    CHECK(stage.player.fill({block}) == 0);
    stage.player.tap()->drain([](const AudioBlock&) {});
    CHECK(stage.play(64).size() == block.size());
}

TEST_CASE("more commands on one frame than any ring holds lose none") {
    const std::string json = R"({"duration": "40smp", "declick": 0, "events": [{"tone": "sine", "id": "a"}]})";
    Stage stage(json);
    stage.send(R"({"set": "a", "gain": [[0, 0.5]], "every": "0.00001smp", "count": 45000})");
    stage.send(R"({"set": "a", "gain": 0.25, "over": 0})");
    CHECK(peak(stage.play(kNever)) == Approx(0.25).margin(1e-3));
    CHECK_THAT(stage.offence, Catch::Matchers::Equals(""));
}

TEST_CASE("a slow disk stalls the timeline and counts an underrun") {
    const auto disk = std::make_shared<DiskClip>();
    {
        Stage stage(kPrompt);
        stage.control.set_input("disk", input_of(disk));
        // send() reads this much itself. Any further on, a loader that is only late would stall the timeline first.
        disk->slow_from = kRate / 4;
        stage.send(R"({"play": "disk"})");
        Signal block(2 * 1'000);
        Frames played = 0;
        while (stage.player.fill({block}) > 0) played += 1'000;
        CHECK(played == kRate / 4);
        CHECK(stage.player.fill({block}) == 0);
        CHECK(peak(block) == 0);
        CHECK(stage.player.underruns() == 1);

        disk->slow_from = kNever;
        const Signal rest = stage.play(10 * kRate + 1 - played, 1'000);
        CHECK(std::count(rest.begin(), rest.end(), 0.5F) == 2 * (10 * kRate - played));
        CHECK_THAT(stage.offence, Catch::Matchers::Equals(""));
    }
    CHECK(disk->pins == 0);
}

TEST_CASE("a file is read about two seconds ahead") {
    const auto disk = std::make_shared<DiskClip>();
    Stage stage(kPrompt);
    stage.control.set_input("disk", input_of(disk));
    stage.send(R"({"play": "disk"})");
    stage.play(3 * kRate);
    await([&] { return disk->loaded > 47 * kRate / 10; });
    CHECK(disk->loaded < 51 * kRate / 10);
}

TEST_CASE("a file that fails part-way stops its own voice, with a message") {
    const auto disk = std::make_shared<DiskClip>();
    disk->broken_from = 30'000;
    Stage stage(kPrompt);
    stage.control.set_input("disk", input_of(disk));
    stage.control.set_input("memory", stage.library.adopt(Signal(kRate, 0.25F), 1, {kRate}));
    stage.send(R"({"play": "disk", "id": "a"})");
    stage.send(R"({"play": "memory"})");
    const Signal played = left_of(stage.play(kRate, 100));
    CHECK(std::count(played.begin(), played.end(), 0.75F) == 30'000);
    CHECK(std::count(played.begin(), played.end(), 0.25F) == kRate - 30'000);
    CHECK(stage.player.envelope_level(*stage.control.name_of("a")) == 0);
    const auto warnings = stage.warnings.take();
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0].message, mentions("the disk has failed"));
    CHECK_THAT(stage.offence, Catch::Matchers::Equals(""));
}

TEST_CASE("the playhead allows for latency, stays within the block and never goes back") {
    using std::chrono::milliseconds;
    live::Playhead playhead({1'000}, 0);
    const live::Clock::time_point start{std::chrono::hours(9)};
    playhead.advance(start, {0, 10}, 10, 30);
    CHECK(playhead.heard(start + milliseconds(5)) == 0);
    playhead.advance(start + milliseconds(100), {100, 110}, 10, 30);
    CHECK(playhead.heard(start + milliseconds(104)) == 74);
    CHECK(playhead.heard(start + milliseconds(500)) == 80);
    CHECK(playhead.heard(start + milliseconds(101)) == 80);
    // While the timeline stalls, what the device has queued is still heard.
    for (int block = 0; block < 6; ++block) {
        playhead.advance(start + milliseconds(110 + 10 * block), {110, 110}, 10, 30);
        CHECK(playhead.heard(start + milliseconds(113 + 10 * block)) == std::min(83 + 10 * block, 110));
    }
}

TEST_CASE("the music's place as heard follows its loop") {
    for (const bool reverse : {false, true}) {
        Stage stage(kPrompt);
        stage.control.set_input("tune", stage.library.adopt(Signal(1'000, 0.25F), 1, {kRate}));
        stage.send(R"({"music": "tune", "loop": true, "reverse": )" + std::string(reverse ? "true}" : "false}"));
        Signal block(2 * 300);
        for (Frame end = 300; end < 4'000; end += 300) {
            stage.player.fill_waiting({block, 2, 650});
            const Frame heard = std::max<Frame>(end - 650, 0);
            await([&] { return stage.player.heard() == heard; });
            const live::MusicPosition music = stage.player.music().value();
            const auto place = [&](Frame frame) {
                return Approx(reverse ? 999 - frame % 1'000 : frame % 1'000).margin(1e-6);
            };
            CHECK(music.rendered.value * kRate == place(end));
            CHECK(music.heard.value * kRate == place(heard));
        }
    }
}

}  // namespace mixdown::test
