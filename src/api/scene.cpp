#include "boundary.h"
#include "render/delivery.h"
#include "render/length.h"

namespace mixdown {
namespace {

/// Every thread puts its blocks straight into their place.
class Interleaver final : public render::SoundListener {
public:
    explicit Interleaver(Rendering& rendering)
        : encoder_({audio::Encoding::f32, rendering.channels}),
          bytes_(std::as_writable_bytes(std::span(rendering.samples))) {}

    void hear(render::Lap& /*lap*/, Frame first, StereoBlock block) override {
        if (block.frames > 0) encoder_.encode(block, first, bytes_.subspan(encoder_.format().bytes(first)));
    }

private:
    audio::Encoder encoder_;
    std::span<std::byte> bytes_;
};

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

std::unique_ptr<scene::Score> api::load(const Scene& scene, scene::Overrides overrides, audio::Library& library) {
    overrides.seed = scene.seed;
    overrides.duration = scene.duration;
    overrides.vars = scene.vars;
    return scene.file.empty() ? scene::load_text(scene.json, "scene", scene.folder, overrides, library)
                              : scene::load(scene.file, overrides, library);
}

std::vector<std::string> api::texts_of(const std::vector<scene::Fault>& faults) {
    std::vector<std::string> texts;
    texts.reserve(faults.size());
    for (const scene::Fault& fault : faults) texts.push_back(fault.text());
    return texts;
}

inline namespace v1 {

Rendering render_samples(const Scene& scene) {
    return api::guarded([&] {
        audio::Library library;
        const auto score = api::load(scene, {}, library);
        const Frames length = render::length_of(*score);
        const int channels = score->mastering.channels;
        Rendering rendering{score->setup.rate.hz, channels, std::vector<float>(length * channels),
                            api::texts_of(score->warnings)};
        Interleaver interleaver(rendering);
        append(rendering.warnings,
               render::perform(*score, {.length = length, .range = {0, length}, .mix = {&interleaver}}).warnings);
        append(rendering.warnings, library.late_warnings());
        return rendering;
    });
}

std::vector<std::string> render_file(const Scene& scene, const std::filesystem::path& output) {
    return api::guarded([&] {
        if (output.empty()) throw InputError("the output has no name");
        audio::Library library;
        const auto score = api::load(scene, {}, library);
        const Frames length = render::length_of(*score);
        const render::Order order{.scene = scene.file, .output = output, .length = length, .range = {0, length}};
        std::vector<std::string> warnings = api::texts_of(score->warnings);
        append(warnings, render::deliver(*score, library, order, [](const render::Delivered&) {}).outcome.warnings);
        return warnings;
    });
}

}  // namespace v1
}  // namespace mixdown
