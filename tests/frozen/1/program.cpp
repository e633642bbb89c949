// Uses every function of the first release's headers, which lie beside it, and prints what it gets.
#include <mixdown/mixer.h>

#include <bit>
#include <fstream>
#include <iostream>
#include <iterator>

namespace {

using mixdown::Scene;
using mixdown::Value;
using mixdown::When;

/// FNV-1a, a sample at a time.
std::uint64_t digest(std::span<const float> samples) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const float sample : samples) hash = (hash ^ std::bit_cast<std::uint32_t>(sample)) * 0x100000001b3;
    return hash;
}

void render(const std::filesystem::path& scenes, const std::filesystem::path& scratch) {
    Scene scene = Scene::from_file(scenes / "languages.json");
    scene.vars["lang"] = "fr";
    scene.seed = 3;
    scene.duration = "5s";
    const mixdown::Rendering mix = mixdown::render_samples(scene);
    std::cout << mix.rate << ' ' << mix.channels << ' ' << mix.samples.size() << ' ' << digest(mix.samples) << '\n';

    const Scene loud = Scene::from_json(R"({"events": [{"play": "sounds/hit.wav", "gain": 9}]})", scenes);
    std::cout << mixdown::render_file(loud, scratch / "loud.wav").size() << ' '
              << std::filesystem::file_size(scratch / "loud.wav") << '\n';
    for (const Scene& faulty : {Scene::from_json(R"({"rate": 1})"), loud}) {
        try {
            mixdown::render_file(faulty, scratch / "no such folder" / "out.wav");
        } catch (const mixdown::Error& error) {
            std::cout << (error.cause() == mixdown::Error::Cause::input ? "input" : "output") << '\n';
        }
    }
}

void play(const std::filesystem::path& scenes) {
    mixdown::Mixer mixer(Scene::from_json(R"({"master": {"limiter": {}}})", scenes));
    std::ifstream coin(scenes / "sounds/coin.wav", std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(coin), {});
    mixer.clip_from_bytes("coin", std::as_bytes(std::span(bytes)));
    mixer.clip_from_file("hit", scenes / "sounds/hit.wav");
    mixer.clip_from_samples("steps", std::vector<float>{0.5F, -0.25F, 0.125F}, 1, 8000);
    mixer.add_sound("knock", {{"file", "sounds/knock1.wav"}, {"pitch_jitter", 2}});

    mixer.music("sounds/calm.ogg", {{"loop", true}, {"gain", "-9dB"}});
    mixer.play("coin", {{"effects", Value::list({Value::object({{"type", "echo"}})})}});
    mixer.play("hit", {{"position", Value::list({4, 0, -2.5})}}, When::at(1000));
    mixer.play("steps", {}, When::after(0.1));
    mixer.play("knock", {{"every", 0.1F}, {"count", 3}});
    mixer.drop_clip("steps");
    const mixdown::Voice tone = mixer.tone("saw", {{"gain", 0.1}, {"envelope", Value::object({{"sustain", 0.5}})}});
    mixer.set(tone, {{"hz", 110}, {"over", 0.2}}, When::after(0.1));
    mixer.pause("music", When::after(0.2));
    mixer.resume("music", When::after(0.3));
    mixer.stop(tone, {{"fade", 0.1}}, When::after(0.8));
    mixer.send(R"({"set": "effects", "lowpass": 2000})");
    mixdown::Sender sender = mixer.stream({{"rate", 16'000}, {"channels", 1}, {"id", "chat"}});
    std::cout << sender.write(std::vector<float>(500, 0.25F)) << ' '
              << sender.write(std::vector<std::int16_t>(500, -4000)) << ' '
              << sender.write(std::vector<std::byte>(100, std::byte{9})) << ' ' << sender.voice().id << '\n';
    sender.finish();

    std::vector<float> samples(mixer.rate() * mixer.channels() / 2);
    std::cout << mixer.pull_waiting(samples) << ' ' << digest(samples) << '\n';
    std::cout << mixer.pull(std::span(samples).first(0), 0) << ' ' << (mixer.now() >= 24'000) << ' '
              << (mixer.heard() <= mixer.now()) << ' ' << mixer.envelope_level(tone) << ' '
              << mixer.current_music().value_or(mixdown::Music{}).source << ' ' << sender.status().consumed << '\n';
    mixer.open("null");
    std::cout << mixer.silent() << ' ' << mixer.take_warnings().size() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    render(argv[1], argv[2]);
    play(argv[1]);
}
