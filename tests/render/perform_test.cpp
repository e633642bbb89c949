// Loudness, the limiter's delay, ranges, stems and the pipeline, as the driver puts them together.
#include <cmath>
#include <numeric>

#include "render/studio.h"
#include "render/tile_pipeline.h"

namespace mixdown::test {

TEST_CASE_METHOD(Studio, "loudness is one constant gain") {
    // A full-scale 997 Hz sine on both sides is 0 LUFS.
    const Mix mix =
        render(R"({"tone": "sine", "hz": 997, "gain": "-6dB"})", R"("duration": 2, "master": {"loudness": -23})");
    CHECK(mix.outcome.loudness_gain.value == Approx(-17).margin(0.02));
    const SineFit fit = fit_sine(mix.left, 997);
    CHECK(20 * std::log10(fit.amplitude) == Approx(-23).margin(0.02));
    CHECK(fit.residue_db < -130);
    CHECK_THAT(render(R"({"play": "click.wav"})", R"("master": {"loudness": -23})").outcome.warnings.at(0),
               mentions("-23 LUFS"));
}

TEST_CASE_METHOD(Studio, "the limiter adds no delay, and takes none of the end") {
    CHECK(same_bits(left(R"({"play": "noise.wav"})", R"("master": {"limiter": {}})"), noise));
    // What lies past the duration must not reach back through the look-ahead.
    CHECK(same_bits(left(R"({"play": "noise.wav"}, {"at": 1, "play": "dc.wav", "gain": 10})",
                         R"("duration": 1, "master": {"limiter": {}})"),
                    noise));
}

TEST_CASE_METHOD(Studio, "stems are the master's children, and add up to the mix") {
    const Mix mix = render(
        R"({"music": "noise.wav"}, {"tone": "saw", "bus": "steps", "for": 0.8, "gain": 0.2}, {"at": 0.3, "set": "steps", "parent": "music"})",
        R"("master": {"gain": [[0, 1], [1, 0.5]], "loudness": -25, "limiter": null}, "buses": {"foley": {}, "room": {"effects": [{"type": "echo"}]},
           "steps": {"parent": "foley", "sends": {"room": 0.5, "master": 0.25}}})",
        {.stems = true});
    std::vector<std::string> names;
    Signal sum(mix.left.size());
    for (const auto& [name, stem] : mix.stems) {
        names.push_back(name);
        REQUIRE(stem.left.size() == sum.size());
        std::transform(sum.begin(), sum.end(), stem.left.begin(), sum.begin(), std::plus());
    }
    CHECK(names == std::vector<std::string>{"foley", "music", "room"});
    CHECK(largest_error(sum, [&](double i) { return mix.left[static_cast<std::size_t>(i)]; }) < 1e-7);
    const Mix loud = render(R"({"play": "dc.wav", "gain": 4})", R"("master": {"limiter": {}})", {.stems = true});
    CHECK_THAT(loud.outcome.warnings.at(0), mentions("stem \"effects\" clips"));
}

TEST_CASE_METHOD(Studio, "cues have their real ends, within the timeline") {
    const auto played = cues(
        R"({"play": "noise.wav", "sync": 0.25}, {"at": 1, "play": "noise.wav", "pitch": 2}, {"at": 1.5, "play": "dc.wav"})",
        R"("duration": 2)");
    REQUIRE(played.size() == 3);
    CHECK(played[0].frames == FrameRange{0, 36'000});
    CHECK(played[1].frames == FrameRange{48'000, 72'000});
    CHECK(played[2].frames == FrameRange{72'000, 96'000});
}

TEST_CASE("a pipeline keeps its jobs in order at each stage, and passes on the first failure") {
    const int threads = GENERATE(1, 2, 7);
    std::vector<int> order;
    const auto run = [&](int fails_at) {
        order.clear();
        render::OrderedStage dealing;
        render::OrderedStage collecting;
        int next = 0;
        render::TilePipeline::run(threads, [&](render::TileJob& job) {
            int mine = 0;
            job.in_order(dealing, [&] { mine = next++; });
            if (mine >= 500) return false;
            if (mine == fails_at) throw InputError("broken");
            job.in_order(collecting, [&] { order.push_back(mine); });
            return true;
        });
    };
    std::vector<int> all(500);
    std::iota(all.begin(), all.end(), 0);
    run(-1);
    CHECK(order == all);
    CHECK_THROWS_WITH(run(123), "broken");
    CHECK(order.size() <= 123);
}

}  // namespace mixdown::test
