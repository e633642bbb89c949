#include "stage.h"

#include <thread>

#include "render/length.h"
#include "render/mix_job.h"
#include "trap.h"

namespace mixdown::test {
namespace {

class Collector final : public render::SoundListener {
public:
    explicit Collector(Frames frames) : samples(2 * frames) {}

    void hear(render::TileJob& /*job*/, Frame first, const AudioBlock& block) override {
        if (block.frames == 0) return;
        audio::PcmEncoder({audio::Encoding::f32})
            .encode(block, first, std::as_writable_bytes(std::span(samples).subspan(2 * first)));
    }

    Signal samples;
};

scene::Overrides opening_live(live::Streams& streams) {
    return {.open_stream = [&streams](const scene::StreamRequest& request) { return streams.open(request); },
            .spare_names = 64};
}

live::Player::Settings with_length(live::Player::Settings settings, const scene::Score& score) {
    settings.extent.length = score.duration.value_or(kNever);
    return settings;
}

}  // namespace

Signal render_offline(const std::string& json, const std::filesystem::path& folder) {
    audio::ClipLibrary library;
    const auto score = scene::load_text(json, "scene", folder, {}, library);
    const Frames length = render::length_of(*score);
    Collector collector(length);
    render::run_mix(*score, {.length = length, .range = {0, length}, .mix = {&collector}});
    return collector.samples;
}

Signal left_of(const Signal& stereo) {
    Signal left(stereo.size() / 2);
    for (std::size_t i = 0; i < left.size(); ++i) left[i] = stereo[2 * i];
    return left;
}

void await(FunctionRef<bool()> condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

Stage::Stage(const std::string& json, const std::filesystem::path& folder, const live::Player::Settings& settings)
    : streams({.kept = true}, warnings),
      score(scene::load_text(json, "scene", folder, opening_live(streams), library)),
      control(*score, library, settings.recorded),
      player(*score, with_length(settings, *score), warnings) {
    player.get_ready();
}

live::Stream& Stage::open_stream(const std::string& fields) {
    send(R"({"stream": ")" + std::string(live::Streams::kSender) + '"' + fields + "}");
    return *streams.all().back();
}

Signal Stage::play(Frames frames, Frames block) {
    Signal samples;
    Signal taken(2 * block);
    while (frames > 0 && !player.end()) {
        const std::span wanted = std::span(taken).first(2 * std::min(block, frames));
        Frames given = 0;
        const char* forbidden = forbidden_in([&] { given = player.fill({wanted}); });
        if (offence.empty()) offence = forbidden;
        samples.insert(samples.end(), taken.begin(), taken.begin() + 2 * given);
        frames -= given;
        if (given == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return samples;
}

}  // namespace mixdown::test
