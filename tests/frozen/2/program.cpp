// Uses what the second release added to the headers, which lie beside it, and prints what it gets.
#include <mixdown/mixer.h>
#include <mixdown/render.h>

#include <iostream>

namespace {

using mixdown::Scene;

void render(const std::filesystem::path& scenes, const std::filesystem::path& scratch) {
    mixdown::RenderOptions options;
    options.from = "chase";
    options.to = "chase + 1s";
    options.output = scratch / "part.wav";
    options.format = mixdown::RenderOptions::Format::s16;
    options.dither = options.keep_samples = options.keep_report = options.strict = true;
    options.language = "eng";
    options.threads = 2;
    const mixdown::RenderResult mix = mixdown::render_scene(Scene::from_file(scenes / "cinema.json"), options);
    std::cout << mix.rate << ' ' << mix.channels << ' ' << mix.first_frame << ' ' << mix.frames << ' '
              << mix.samples.size() << ' ' << mix.diagnostics.size() << ' '
              << (mix.report.find(mix.sha256) != std::string::npos) << ' ' << mix.sha256 << '\n';
}

void fail(const std::filesystem::path& scenes) {
    const Scene faulty = Scene::from_json(R"({"version": 2, "events": [{"tone": "sine", "for": 1, "pan": 9}]})");
    for (const mixdown::Diagnostic& found : mixdown::check_scene(faulty))
        std::cout << (found.level == mixdown::Diagnostic::Level::error) << ' ' << found.line << ' ' << found.pointer
                  << '\n';
    try {
        mixdown::render_scene(faulty);
    } catch (const mixdown::InvalidScene& error) {
        std::cout << "invalid " << error.errors().size() << '\n';
    }
    try {
        mixdown::RenderOptions options;
        options.keep_samples = true;
        mixdown::render_scene(Scene::from_json(R"({"version": 2, "duration": 1, "expect": {"duration": [2, 3]}})"),
                              options);
    } catch (const mixdown::MissedExpectations& error) {
        std::cout << "missed " << error.misses().size() << '\n';
    }
    try {
        mixdown::RenderOptions options;
        options.progress = [](std::string_view, double) { return false; };
        mixdown::render_scene(Scene::from_file(scenes / "trailer.json"), options);
    } catch (const mixdown::Cancelled&) {
        std::cout << "cancelled\n";
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    render(argv[1], argv[2]);
    fail(argv[1]);
    std::cout << mixdown::Mixer(Scene::from_json(R"({"version": 2, "channels": "5.1"})")).channels() << '\n';
}
