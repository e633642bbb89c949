#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <thread>
#include <utility>

#include "mixdown/mixer.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {
namespace {

Signal pulled(Mixer& mixer, std::size_t frames) {
    Signal samples(frames * mixer.channels());
    samples.resize(mixer.pull_waiting(samples) * mixer.channels());
    return samples;
}

template <typename Condition>
void wait_for(const Condition& condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

template <typename Job>
std::string input_error_of(const Job& job) try {
    job();
    return "no error";
} catch (const Error& error) {
    return error.cause() == Error::Cause::input ? error.what() : "another cause";
}

}  // namespace

TEST_CASE("a scene renders to memory and to a file, with its values replaced") {
    const ScratchFolder folder;
    Scene scene =
        Scene::from_file(folder.write("scene.json", R"({"channels": 1, "rate": 8000, "vars": {"hz": 1}, "declick": 0,
        "events": [{"tone": "sine", "hz": "${hz}", "gain": 0.5}]})"));
    scene.duration = "0.25s";
    scene.vars["hz"] = "1000";
    const Rendering rendering = render_samples(scene);
    CHECK(rendering.rate == 8'000);
    REQUIRE(rendering.samples.size() == 2'000);
    CHECK(largest_error(rendering.samples, [](double frame) { return 0.5 * std::sin(frame * M_PI / 4); }) < 1e-6);

    CHECK(render_file(scene, folder / "out.wav").empty());
    const Rendering again = render_samples(
        Scene::from_json(R"({"rate": 8000, "channels": 1, "events": [{"play": "out.wav"}]})", folder.path()));
    CHECK(largest_error(again.samples, [&](double frame) {
              return rendering.samples.at(static_cast<std::size_t>(frame));
          }) <= 0x1p-24);
    CHECK(render_samples(Scene::from_json(R"({"duration": 0.1})")).warnings ==
          std::vector<std::string>{"the mix is silent"});
}

TEST_CASE("a fault is an Error that names its cause, and changes nothing") {
    const ScratchFolder folder;
    CHECK_THAT(input_error_of([] { return render_samples(Scene::from_json(R"({"rat": 1})")); }), mentions("/rat"));
    CHECK(input_error_of([&] { render_file({}, folder / "no" / "out.wav"); }) == "another cause");
    CHECK_THAT(input_error_of([] { Mixer mixer(Scene::from_json(R"({"master": {"loudness": -16}})")); }),
               mentions("loudness"));

    Mixer mixer(Scene::from_json("{}", folder.path()));
    CHECK_THAT(input_error_of([&] { mixer.play("missing.wav"); }), mentions("missing.wav"));
    CHECK_THAT(input_error_of([&] { mixer.tone("sine", {{"gian", 1}}); }), mentions("gain"));
    CHECK_THAT(input_error_of([&] { mixer.tone("sine", {{"gain", std::nan("")}}); }), mentions("finite"));
    CHECK_THAT(input_error_of([&] { mixer.tone("sine", {}, When::after(std::nan(""))); }), mentions("nan"));
    CHECK_THAT(input_error_of([&] { mixer.tone("\xff"); }), mentions("UTF-8"));
    CHECK_THAT(input_error_of([&] { mixer.set("musik", {{"gain", 1}}); }), mentions("music"));
    CHECK_THAT(input_error_of([&] { mixer.clip_from_samples("a", Signal(3), 3, kRate); }), mentions("channels"));
    CHECK_THAT(input_error_of([&] { mixer.clip_from_bytes("junk", std::vector<std::byte>(64)); }), mentions("junk"));
    CHECK_THAT(input_error_of([&] { return mixer.stream({{"channels", 0}}); }), mentions("channels"));
    CHECK_THAT(input_error_of([&] { mixer.open("null", 0); }), mentions("buffer"));
    CHECK(peak(pulled(mixer, 100)) == 0);
}

TEST_CASE("commands give the bits of the same events in a scene") {
    const ScratchFolder folder;
    folder.write_wav("long.wav", noise(200'000));
    const std::string sound = R"({"file": "long.wav", "for": 0.02, "pitch_jitter": 3})";
    const Rendering expected = render_samples(Scene::from_json(
        R"({"duration": 2.5, "master": {"limiter": null}, "sounds": {"hit": )" + sound + R"(}, "events": [
        {"music": "long.wav", "loop": true, "pitch": "+1st"},
        {"at": 0.01, "tone": "saw", "id": "saw", "gain": [[0, 0], [0.1, 0.3]], "envelope": {"release": 0.1}},
        {"at": 0.1, "play": "hit", "position": [1, 0, -2.5], "every": 0.5, "count": 5},
        {"at": 0.1, "set": "saw", "hz": 220, "over": 0.2},
        {"at": 0.1, "set": "effects", "effects": [{"type": "echo"}], "lowpass": null},
        {"at": 0.35, "pause": "music"}, {"at": 0.4, "resume": "music"},
        {"at": 0.5, "set": "master", "gain": 0.3}, {"at": 2.2, "stop": "saw"}]})",
        folder.path()));

    Mixer mixer(Scene::from_json(R"({"duration": 2.5, "master": {"limiter": null}})", folder.path()));
    mixer.add_sound("hit", {{"file", "long.wav"}, {"for", 0.02}, {"pitch_jitter", 3}});
    mixer.music("long.wav", {{"loop", true}, {"pitch", "+1st"}});
    const Value swell = Value::list({Value::list({0, 0}), Value::list({0.1, 0.3F})});
    const Voice saw =
        mixer.tone("saw", {{"gain", swell}, {"envelope", Value::object({{"release", 0.1}})}}, When::after(0.01));
    Signal samples = pulled(mixer, 4'800);
    CHECK(mixer.now() == 4'800);
    mixer.play("hit", {{"position", Value::list({1, 0, -2.5})}, {"every", 0.5}, {"count", 5}});
    mixer.set(saw, {{"hz", 220}, {"over", 0.2}}, When::at(7));
    mixer.set("effects", {{"effects", Value::list({Value::object({{"type", "echo"}})})}, {"lowpass", nullptr}});
    mixer.stop(saw, {}, When::after(2.1));
    mixer.resume("music", When::at(19'200));
    mixer.pause("music", When::after(0.25));
    mixer.send(R"({"at": "+400ms", "set": "master", "gain": 0.3})");
    const Signal rest = pulled(mixer, 3 * kRate);
    samples.insert(samples.end(), rest.begin(), rest.end());
    CHECK(same_bits(samples, expected.samples));
}

/// With no look-ahead, so that a command acts on the very next frame.
constexpr const char* kPromptMono = R"({"channels": 1, "master": {"limiter": null}})";

TEST_CASE("by default a mixer runs 2 ms ahead, to turn overs down") {
    Mixer mixer;
    mixer.tone("sine", {{"gain", 4}});
    CHECK(peak(pulled(mixer, 4'800)) == Approx(0.9885).margin(1e-3));
    CHECK(mixer.now() == 4'896);
}

TEST_CASE("clips come from files, bytes or samples, under any name") {
    const ScratchFolder folder;
    const Signal sound = noise(500);
    const std::string bytes = wav_bytes(sound);
    Mixer mixer(Scene::from_json(kPromptMono));
    mixer.clip_from_file("file", folder.write("a.wav", bytes));
    mixer.clip_from_bytes("${bytes}", std::as_bytes(std::span(bytes)));
    mixer.clip_from_samples("\"samples\"\n", sound, 1, kRate);
    for (const char* name : {"file", "${bytes}", "\"samples\"\n"}) {
        mixer.play(name);
        mixer.drop_clip(name);
        CHECK(same_bits(pulled(mixer, sound.size()), sound));
        CHECK_THROWS_AS(mixer.play(name), Error);
    }
}

TEST_CASE("an envelope's level can be read, and a stale handle does nothing") {
    Mixer mixer(Scene::from_json(R"({"master": {"limiter": null}})"));
    const Voice first = mixer.tone("sine", {{"envelope", Value::object({{"attack", 0.1}, {"release", 0.1}})}});
    pulled(mixer, 1'200);
    CHECK(mixer.envelope_level(first) == Approx(0.25));
    mixer.stop(first);
    pulled(mixer, 2'400);
    CHECK(mixer.envelope_level(first) == Approx(0.125));
    pulled(mixer, 3'000);

    const Voice second = mixer.tone("square", {{"gain", 0.5}});
    for (const Voice& stale : {first, Voice{}, Voice{"never"}}) {
        mixer.set(stale, {{"gain", 0}});
        mixer.stop(stale);
        CHECK(mixer.envelope_level(stale) == 0);
    }
    CHECK(rms_db(pulled(mixer, 4'800)) == Approx(-6).margin(0.2));
    CHECK(mixer.envelope_level(second) == 1);
}

TEST_CASE("the current music is named and placed") {
    Mixer mixer(Scene::from_json(R"({"master": {"limiter": null}, "sounds": {"drone": {"tone": "sine"}},
        "events": [{"music": "drone", "id": "first"}]})"));
    CHECK_FALSE(mixer.current_music());
    pulled(mixer, 100);
    CHECK(mixer.current_music().value().voice.id == "first");

    mixer.clip_from_samples("tune", Signal(24'000), 1, 24'000);
    const Voice tune = mixer.music("tune", {{"from", 0.25}, {"pitch", 2}, {"crossfade", 0.5}});
    Signal block(2 * 4'800);
    CHECK(mixer.pull(block, 2'400) == 4'800);
    wait_for([&] { return mixer.heard() == 2'500; });
    const Music music = mixer.current_music().value();
    CHECK(music.voice == tune);
    CHECK(music.source == "tune");
    CHECK(music.rendered == Approx(0.45));
    CHECK(music.heard == Approx(0.35));

    mixer.stop(tune);
    pulled(mixer, 145);
    CHECK_FALSE(mixer.current_music());
}

TEST_CASE("a sender reports its queue, and outlives its mixer") {
    Sender sender;
    CHECK(sender.write(Signal(2)) == 0);
    {
        Mixer mixer(Scene::from_json(kPromptMono));
        sender = mixer.stream({{"channels", 1}, {"format", "s24"}, {"capacity", "8smp"}, {"underrun", "zero"}});
        CHECK(sender.write(Signal{0.25F, 7, std::numeric_limits<float>::infinity()}) == 3);
        CHECK(sender.write(std::vector<std::int16_t>{-16'384}) == 1);
        CHECK(sender.write(std::as_bytes(std::span("\0\0\x40", 4))) == 1);
        CHECK(sender.status().queued == 5);
        CHECK(sender.status().room == 3);
        CHECK(pulled(mixer, 7) == Signal{0.25F, 1, 0, -0.5F, 0.5F, 0, 0});
        CHECK(sender.status().consumed == 5);
        CHECK(sender.status().starved == 2);
        CHECK(sender.status().connected);

        const Voice dropped = mixer.stream().voice();
        pulled(mixer, 1);
        CHECK(mixer.envelope_level(dropped) == 0);
        CHECK(mixer.envelope_level(sender.voice()) == 1);
    }
    CHECK_FALSE(sender.status().connected);
    CHECK(sender.write(Signal(2)) == 0);
}

TEST_CASE("with no device it keeps time, and says why once") {
    const ScratchFolder folder;
    setenv("PULSE_SERVER", ("unix:" + (folder / "no-server").string()).c_str(), 1);
    setenv("PULSE_RUNTIME_PATH", folder.path().c_str(), 1);
    Mixer mixer;
    mixer.open("pulse:Attic");
    wait_for([&] { return mixer.heard() > 1'000; });
    CHECK(mixer.silent());
    CHECK_THAT(mixer.take_warnings().at(0), mentions("pulse:Attic"));
    CHECK(mixer.take_warnings().empty());
    CHECK(mixer.silent());
}

TEST_CASE("several threads can use it while a device plays it") {
    Mixer mixer;
    mixer.clip_from_samples("tune", noise(1'000), 1, kRate);
    mixer.open("null", 64);
    CHECK(mixer.silent());
    CHECK(pulled(mixer, 10).empty());

    std::atomic<int> steps_back = 0;
    const auto use = [&] {
        Sender sender = mixer.stream({{"overflow", "drop_oldest"}, {"capacity", "100smp"}});
        for (std::int64_t heard = 0; heard < kRate / 4; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            const Voice voice = mixer.music("tune", {{"loop", true}, {"crossfade", 0.001}});
            mixer.set("music", {{"effects", Value::list({Value::object({{"type", "tremolo"}})})}});
            mixer.set(voice, {{"pan", mixer.envelope_level(voice)}});
            sender.write(Signal(mixer.current_music() ? 300 : 30));
            const std::int64_t now_heard = mixer.heard();
            steps_back += std::exchange(heard, now_heard) > now_heard || now_heard > mixer.now() ? 1 : 0;
        }
    };
    std::thread other(use);
    use();
    other.join();
    CHECK(steps_back == 0);
    CHECK(mixer.take_warnings().empty());
}

TEST_CASE("a named surround clip plays as its file does") {
    const ScratchFolder folder;
    const std::filesystem::path file = folder / "rear.wav";
    render_file(Scene::from_json(R"({"channels": "5.1", "events": [{"tone": "saw", "azimuth": 110, "for": 0.1}]})"),
                file);
    const std::string bytes = folder.read("rear.wav");
    for (const Fields& fields : {Fields{}, Fields{{"azimuth", -30}}, Fields{{"use_channels", Value::list({5})}}}) {
        const auto played = [&](const std::string& name) {
            Mixer mixer(Scene::from_json(R"({"channels": "5.1"})"));
            mixer.clip_from_file("file", file);
            mixer.clip_from_bytes("bytes", std::as_bytes(std::span(bytes)));
            mixer.play(name, fields);
            return pulled(mixer, 2000);
        };
        const Signal expected = played(file.string());
        CHECK(*std::ranges::max_element(expected) > 0.1);
        CHECK(played("file") == expected);
        CHECK(played("bytes") == expected);
    }
}

TEST_CASE("a device takes over from a thread that is pulling") {
    Mixer mixer;
    mixer.tone("sine");
    std::thread puller([&] {
        for (Signal block(128); mixer.pull_waiting(block) > 0;) continue;
    });
    wait_for([&] { return mixer.now() > 0; });
    mixer.open("null");
    puller.join();
    const std::int64_t taken_over = mixer.now();
    wait_for([&] { return mixer.now() > taken_over; });
    Signal block(128, 1);
    CHECK(mixer.pull(block) == 0);
    CHECK(block == Signal(128));
}

}  // namespace mixdown::test
