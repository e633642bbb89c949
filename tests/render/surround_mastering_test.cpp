#include <cmath>
#include <deque>

#include "audio/library/library.h"
#include "mastering/mastering.h"
#include "render/interleaver.h"
#include "render/meters.h"
#include "render/mix_job.h"
#include "render/wiring.h"
#include "scene/compile/load.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

/// 997 Hz at 48 kHz.
void write_tone(const AudioBlock& block, int channel, double gain) {
    for (Frame i = 0; i < block.frames; ++i)
        block.planes[channel][i] = static_cast<float>(gain * std::sin(0.130507 * static_cast<double>(i)));
}

TEST_CASE("Each channel has the weight that BS.1770 gives it") {
    for (const std::vector<double>& weights :
         {std::vector<double>{1, 1, 1, 0, 1.41, 1.41}, {1, 1, 1, 0, 1, 1, 1.41, 1.41}}) {
        const auto channels = static_cast<int>(weights.size());
        for (int channel = 0; channel < channels; ++channel) {
            AudioBuffer buffer(channels, 24'000);
            write_tone(buffer.block(), channel, 1);
            mastering::LoudnessMeter meter({}, Layout::of(channels));
            meter.add(buffer.block());
            CHECK(2 * std::pow(10, meter.integrated().value_or(-HUGE_VAL) / 10) ==
                  Approx(weights[channel]).margin(0.003));
        }
    }
}

TEST_CASE("A peak on any channel lowers all of them alike") {
    for (int loud = 0; loud < 8; ++loud) {
        AudioBuffer buffer(8, 9'600);
        const AudioBlock block = buffer.block();
        for (int channel = 0; channel < 8; ++channel) write_tone(block, channel, channel == loud ? 2 : 0.25);
        mastering::Mastering mastering({.layout = Layout::of(8), .limiter = mastering::LimiterSettings{}}, {});
        CHECK(mastering.process(block) == 0);
        for (int channel = 0; channel < 8; ++channel) {
            CHECK(block.planes[channel][9'000] * (channel == loud ? 1 : 8) == block.planes[loud][9'000]);
        }
        mastering::TruePeakMeter meter(8);
        meter.add(block);
        CHECK(meter.peak().value_or(Decibels{}).value == Approx(-1).margin(0.5));
    }
}

TEST_CASE("Limited stems add up to the mix, in any range") {
    audio::ClipLibrary library;
    const auto score = scene::load_text(R"({"channels": "5.1", "master": {"limiter": {}}, "events": [
        {"tone": "sine", "hz": 300, "gain": 2, "for": 0.3}, {"at": 0.1, "tone": "pink", "bus": "music", "for": 0.4}]})",
                                        "scene", {}, {}, library);
    const FrameRange range = GENERATE(FrameRange{0, 24'000}, FrameRange{5'001, 9'003});
    std::vector tracks(3, std::vector<float>(6 * range.size()));
    std::deque<render::Interleaver> listeners;
    for (std::vector<float>& track : tracks) listeners.emplace_back(track, 6, range.begin);
    const std::vector<mixer::BusId> buses = render::Wiring(*score).stems();
    REQUIRE(buses.size() == 2);
    const render::MixOutcome outcome =
        render::run_mix(*score, {.length = 24'000,
                                 .range = range,
                                 .speed = {3, GENERATE(61, 4'099)},
                                 .mix = {&listeners[0]},
                                 .stems = {{buses[0], &listeners[1]}, {buses[1], &listeners[2]}},
                                 .stems_limited = true,
                                 .clamp_stems = false});
    float worst = 0;
    for (std::size_t i = 0; i < tracks[0].size(); ++i)
        worst = std::max(worst, std::abs(tracks[1][i] + tracks[2][i] - tracks[0][i]));
    CHECK(worst < 1e-6);
    CHECK(outcome.limiter_reduction.value == Approx(9).margin(2));
    CHECK(outcome.warnings.empty());
}

}  // namespace
}  // namespace mixdown::test
