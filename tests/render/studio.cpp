#include "render/studio.h"

#include <deque>
#include <stdexcept>

#include "render/length.h"
#include "render/wiring.h"
#include "scene/compile/load.h"

namespace mixdown::test {
namespace {

class Recorder final : public render::SoundListener {
public:
    Recorder(Sound& sound, Frame first) : sound_(sound), next_(first) {}

    void hear(render::TileJob& job, Frame first, const AudioBlock& all) override {
        const StereoBlock block = all.pair(0);
        job.in_order(stage_, [&] {
            if (block.frames > 0 && first != next_) throw std::logic_error("a block came out of its place");
            next_ += block.frames;
            sound_.left.insert(sound_.left.end(), block.left, block.left + block.frames);
            sound_.right.insert(sound_.right.end(), block.right, block.right + block.frames);
        });
    }

private:
    Sound& sound_;
    Frame next_;
    render::OrderedStage stage_;
};

}  // namespace

Studio::Studio() {
    folder.write_wav("dc.wav", Signal(4 * kRate, 0.5F));
    folder.write_wav("click.wav", Signal{0.5F});
    folder.write_wav("noise.wav", noise);
    Signal ten;
    for (int i = 0; i < 10; ++i) ten.push_back(static_cast<float>(i) / 16);
    folder.write_wav("ten.wav", ten);
}

std::unique_ptr<scene::Score> Studio::load(const std::string& events, const std::string& fields,
                                           audio::ClipLibrary& library) const {
    const std::string text = "{" + fields + (fields.empty() ? "" : ",") + (plain ? R"("declick": 0,)" : "");
    auto score = scene::load_text(text + R"("events": [)" + events + "]}", "scene.json", folder.path(), {}, library);
    if (plain) score->mastering.guards_overs = false;
    return score;
}

Mix Studio::render(const std::string& events, const std::string& fields, const Take& take) const {
    audio::ClipLibrary library(take.budget);
    const auto score = load(events, fields, library);
    const Frames length = render::length_of(*score);
    const FrameRange range = take.range.value_or(FrameRange{0, length});

    Mix mix;
    std::deque<Recorder> recorders;
    render::MixJob performance{length, range, take.speed, {}, {&recorders.emplace_back(mix, range.begin)}};
    for (const mixer::BusId bus : take.stems ? render::Wiring(*score).stems() : std::vector<mixer::BusId>{}) {
        performance.stems.push_back({bus, &recorders.emplace_back(mix.stems[score->buses[bus].name], range.begin)});
    }
    mix.outcome = render::run_mix(*score, performance);
    return mix;
}

std::vector<render::Cue> Studio::cues(const std::string& events, const std::string& fields) const {
    audio::ClipLibrary library;
    const auto score = load(events, fields, library);
    const Frames length = render::length_of(*score);
    return render::cues_of(*score, length, {0, length});
}

}  // namespace mixdown::test
