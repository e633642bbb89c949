#include "desk.h"

#include <algorithm>

#include "mixer/mix_engine.h"
#include "mixer/planner.h"

namespace mixdown::test {
namespace {

class Merged final : public mixer::CommandSource {
public:
    Merged(const scene::Score& score, std::multimap<Frame, mixer::Command> further)
        : own_(score.commands()), further_(std::move(further)) {}

    Frame next_frame() override {
        return std::min(own_->next_frame(), further_.empty() ? kNever : further_.begin()->first);
    }

    mixer::Command take(Frame now) override {
        if (own_->next_frame() <= now) return own_->take(now);
        return std::move(further_.extract(further_.begin()).mapped());
    }

private:
    std::unique_ptr<mixer::CommandSource> own_;
    std::multimap<Frame, mixer::Command> further_;
};

}  // namespace

Desk::Desk() {
    folder.write_wav("one.wav", noise(48'000));
    folder.write_wav("two.wav", noise(2'400, 2));
    folder.write_wav("cd.wav", noise(441, 3), 1, 44'100);
    folder.write_wav("pcm.wav", noise(100, 4), 1, kRate, WavSamples::s16);
}

const scene::Score& Desk::load(const std::string& members) {
    score = scene::load_text('{' + members + '}', "s.json", folder.path(), overrides, library);
    return *score;
}

std::string Desk::faults_of_text(const std::string& text) {
    try {
        score = scene::load_text(text, "s.json", folder.path(), overrides, library);
    } catch (const SceneError& error) {
        return error.what();
    }
    return "";
}

std::string Desk::warnings() const {
    std::string lines;
    for (const Fault& warning : score->messages) lines += warning.text() + '\n';
    return lines;
}

std::vector<Timed> Desk::commands() const {
    std::vector<Timed> all;
    for (const auto source = score->commands(); source->next_frame() != kNever;) {
        const Frame frame = source->next_frame();
        all.push_back({frame, source->take(frame)});
    }
    return all;
}

std::vector<Frame> Desk::start_frames() const {
    std::vector<Frame> frames;
    for (const auto& start : all<mixer::Start>()) frames.push_back(start.first);
    return frames;
}

mixer::Start Desk::start_of(const std::string& events, const std::string& settings) {
    load(settings + (settings.empty() ? "" : ",") + R"("events": [)" + events + ']');
    const auto starts = all<mixer::Start>();
    return starts.at(starts.size() - 1).second;
}

Signal mix(const mixer::Setup& setup, mixer::CommandSource& commands, Frames frames) {
    mixer::Planner planner(setup);
    mixer::MixEngine engine(setup);
    mixer::MixEngine::Worker worker(engine, 512);
    mixer::Tile& tile = worker.tile;
    Signal sound(2 * frames);
    while (planner.now() < frames) {
        planner.plan(tile, frames, commands);
        if (tile.frames.empty()) continue;
        tile.for_each_streamed([](const mixer::Clip& clip, FrameRange part) { clip.pin(part); });
        engine.mix(
            worker, [](std::size_t /*stage*/, FunctionRef<void()> work) { work(); },
            [](mixer::Overflow /*overflow*/) { throw InputError("overflow"); });
        tile.for_each_streamed([](const mixer::Clip& clip, FrameRange part) { clip.unpin(part); });
        const StereoBlock block = tile.sound(mixer::kMaster);
        std::copy_n(block.left, tile.frames.size(), &sound[tile.frames.begin]);
        std::copy_n(block.right, tile.frames.size(), &sound[frames + tile.frames.begin]);
    }
    return sound;
}

Signal perform(const scene::Score& score, scene::ControlCompiler& control, const std::vector<Arrival>& lines,
               Frames frames, Frames lateness) {
    std::multimap<Frame, mixer::Command> commands;
    std::multimap<Frame, std::uint32_t> applications;
    for (const Arrival& line : lines) {
        try {
            for (scene::ControlEvent event = control.compile(line.text, line.frame); event.due() < frames - lateness;) {
                const Frame frame = event.due() + lateness;
                applications.emplace(frame, event.tag);
                for (mixer::Command& command : event.take()) commands.emplace(frame, std::move(command));
            }
        } catch (const SceneError&) {
            continue;
        }
    }
    for (const auto& [frame, tag] : applications) control.applied(tag, frame);
    Merged merged(score, std::move(commands));
    return mix(score.setup, merged, frames);
}

}  // namespace mixdown::test
