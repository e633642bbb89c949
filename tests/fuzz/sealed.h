// What the scene's fuzz targets share: a loader that can reach no file and no stream, and a mix of what it loads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "mixer/mix_engine.h"
#include "mixer/planner.h"
#include "scene/compile/load.h"

namespace mixdown::fuzz {

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline std::string text_of(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// It has the sounds "a", at 48 kHz, and "b", at 8 kHz.
struct Sealed {
    Sealed() {
        const std::vector<float> samples(96, 0.5F);
        overrides.inputs = {{"a", library.adopt(samples, 1, {48'000})}, {"b", library.adopt(samples, 2, {8'000})}};
        // Filter tables last only while a view uses them, and building one would take most of each run.
        static const mixer::ClipView converted(overrides.inputs.at("b")->clip(), {}, {48'000});
        overrides.read_files = false;
        overrides.read_streams = false;
        overrides.spare_names = 2;
    }

    std::unique_ptr<scene::Score> load(const std::string& text) {
        return scene::load_text(text, "fuzz", "", overrides, library);
    }

    audio::ClipLibrary library;
    scene::Overrides overrides;
};

/// Passes on a source's first commands, and sees that they come in order.
class Opening final : public mixer::CommandSource {
public:
    explicit Opening(mixer::CommandSource& source) : source_(source) {}

    Frame next_frame() override { return left_ > 0 ? source_.next_frame() : kNever; }

    mixer::Command take(Frame now) override {
        require(source_.next_frame() >= last_);
        last_ = source_.next_frame();
        --left_;
        return source_.take(now);
    }

private:
    mixer::CommandSource& source_;
    int left_ = 200;
    Frame last_ = -kNever;
};

/// Mixes and masters the start of a score, and sees that every sample lies within full scale.
inline void rehearse(const scene::Score& score) {
    constexpr Frames kFrames = 2048;
    const auto commands = score.commands();
    Opening opening(*commands);
    if (opening.next_frame() < -100'000) return;
    mixer::Planner planner(score.setup);
    mixer::MixEngine engine(score.setup);
    mixer::MixEngine::Worker worker(engine, kFrames / 4);
    mastering::Mastering master(score.mastering, score.setup.rate);
    mixer::Tile& tile = worker.tile;
    for (bool overflows = false; planner.now() < kFrames && !overflows;) {
        planner.plan(tile, kFrames, opening);
        if (tile.frames.empty()) continue;
        tile.for_each_streamed([](const mixer::Clip& clip, FrameRange part) { clip.pin(part); });
        engine.mix(
            worker, [](std::size_t /*stage*/, FunctionRef<void()> work) { work(); },
            [&](mixer::Overflow /*overflow*/) { overflows = true; });
        tile.for_each_streamed([](const mixer::Clip& clip, FrameRange part) { clip.unpin(part); });
        if (overflows) continue;
        const AudioBlock mix = master.process_range(tile.all(mixer::kMaster), tile.frames.begin, {0, kNever}).sound;
        for (const float* plane : mix.used())
            require(std::all_of(plane, plane + mix.frames, [](float sample) { return std::abs(sample) <= 1; }));
    }
    while (planner.now() < 10'000) planner.skip(tile, 10'000, opening);
}

}  // namespace mixdown::fuzz
