// A second of a game's sound: music, footsteps and an engine that revs. Run it with a device's name, or with none.
#include <mixdown/mixer.h>

#include <chrono>
#include <iostream>
#include <thread>

int main(int argc, char** argv) try {
    const mixdown::Rendering tune = mixdown::render_samples(mixdown::Scene::from_json(R"({"events": [
        {"tone": "sine", "hz": 220, "for": 0.25, "gain": 0.2},
        {"tone": "sine", "hz": 330, "for": 0.25, "gain": 0.2, "at": 0.25}]})"));

    mixdown::Mixer mixer(mixdown::Scene::from_json(R"({
        "sounds": {"step": {"tone": "pink", "for": 0.04, "gain_jitter": 0.3, "max_voices": 4}},
        "buses": {"effects": {"effects": [{"type": "reverb", "preset": "room"}]}}})"));
    mixer.clip_from_samples("tune", tune.samples, tune.channels, tune.rate);
    mixer.open(argc > 1 ? argv[1] : "");

    mixer.music("tune", {{"loop", true}});
    mixer.play("step", {{"pan", -0.5}, {"every", "250ms"}, {"count", 4}});
    const mixdown::Voice engine = mixer.tone("saw", {{"hz", 55}, {"gain", "-24dB"}});
    mixer.set(engine, {{"hz", 110}, {"over", 0.5}}, mixdown::When::after(0.25));
    mixer.stop("master", {{"fade", 0.1}}, mixdown::When::after(0.8));

    while (mixer.heard() < mixer.rate()) {
        if (const auto music = mixer.current_music()) std::cout << music->source << " at " << music->heard << " s\n";
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    for (const std::string& warning : mixer.take_warnings()) std::cerr << warning << '\n';
    std::cout << (mixer.silent() ? "kept time in silence\n" : "played\n");
} catch (const mixdown::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
