// Named sounds: caps, stealing and random draws.
#include <cmath>

#include "render/studio.h"

namespace mixdown::test {
namespace {

std::vector<Frame> ends_of(const std::vector<render::Cue>& cues) {
    std::vector<Frame> ends;
    ends.reserve(cues.size());
    for (const render::Cue& cue : cues) ends.push_back(cue.frames.end);
    return ends;
}

}  // namespace

TEST_CASE_METHOD(Studio, "the oldest or the quietest voice gives way, and fades") {
    const std::string sound = R"("sounds": {"hit": {"file": "noise.wav", "max_voices": @, "steal": "@" @}})";
    const std::string three = R"({"play": "hit"}, {"at": 0.1, "play": "hit", "gain": @}, {"at": 0.2, "play": "hit"})";
    CHECK(ends_of(cues(with(three, 0.1), with(sound, 2, "oldest", ""))) == std::vector<Frame>{9744, 52'800, 57'600});
    CHECK(ends_of(cues(with(three, 0.1), with(sound, 2, "quietest", R"(, "steal_fade": 0.1)"))) ==
          std::vector<Frame>{48'000, 14'400, 57'600});
    // 0.8 of the first is left, and 0.9 of the second.
    CHECK(ends_of(cues(with(three, 0.88), with(sound, 2, "quietest", ""))).at(1) == 9744);
    CHECK(ends_of(cues(with(three, 0.90), with(sound, 2, "quietest", ""))).at(0) == 9744);
    CHECK(ends_of(cues(with(three, R"(9, "envelope": {"decay": 0.01, "sustain": 0})"), with(sound, 2, "quietest", "")))
              .at(1) == 9744);
    CHECK(cues(with(three, 1), with(sound, 0, "oldest", "")).empty());
    CHECK(cues(R"({"play": "hit"}, {"play": "hit"}, {"play": "hit"})", with(sound, 1, "oldest", "")).size() == 1);
}

TEST_CASE_METHOD(Studio, "10,000 triggers in a second leave the cap and those that fade") {
    const Signal out =
        left(R"({"play": "hit", "every": "0.1ms", "count": 10000})",
             R"("duration": 1.5, "sounds": {"hit": {"file": "dc.wav", "gain": 0.02, "max_voices": 12}})");
    // 30 are fading at any time, at a mean gain of 2 / pi.
    CHECK(peak(out) == Approx(0.01 * (12 + 30 * 2 / kPi)).margin(0.01));
    CHECK(out.back() == Approx(0.12));
}

TEST_CASE_METHOD(Studio, "jitter is uniform within its bounds") {
    const Signal gains = left(R"({"play": "hit", "every": "1smp", "count": 4000})",
                              R"("sounds": {"hit": {"file": "click.wav", "gain_jitter": 0.2}})");
    const auto [least, most] = std::minmax_element(gains.begin(), gains.end());
    CHECK((*least >= 0.4F && *least < 0.401F && *most > 0.599F && *most <= 0.6F));
    CHECK(std::count_if(gains.begin(), gains.end(), [](float gain) { return gain < 0.45F; }) ==
          Approx(1000).margin(90));

    std::vector<double> semitones;
    for (const render::Cue& cue : cues(R"({"play": "hit", "every": 1, "count": 1000})",
                                       R"("sounds": {"hit": {"file": "noise.wav", "pitch_jitter": 2}})")) {
        semitones.push_back(12 * std::log2(kRate / static_cast<double>(cue.frames.size())));
    }
    std::sort(semitones.begin(), semitones.end());
    CHECK(semitones.front() == Approx(-1.99).margin(0.02));
    CHECK(semitones[500] == Approx(0).margin(0.2));
    CHECK(semitones.back() == Approx(1.99).margin(0.02));
}

TEST_CASE_METHOD(Studio, "a list of files gives each its share, and none twice running") {
    folder.write_wav("b.wav", Signal{0.25F});
    folder.write_wav("c.wav", Signal{0.125F});
    const Signal picks =
        left(with(R"({"play": "step", "every": "1smp", "count": 3000 @})", GENERATE("", R"(, "seed": 3)")),
             R"("sounds": {"step": {"file": ["click.wav", "b.wav", "c.wav"]}})");
    CHECK(std::adjacent_find(picks.begin(), picks.end()) == picks.end());
    for (const float file : {0.5F, 0.25F, 0.125F})
        CHECK(std::count(picks.begin(), picks.end(), file) == Approx(1000).margin(60));
}

TEST_CASE_METHOD(Studio, "adding or moving one sound never changes another") {
    const std::string sounds =
        R"("duration": 0.5, "sounds": {"a": {"file": "noise.wav", "pitch_jitter": 3, "gain_jitter": 0.5, "pan": -1},
                                  "b": {"tone": "white", "gain_jitter": 0.5, "pan": 1, "for": 0.1}})";
    const std::string a = R"({"play": "a", "every": 0.05, "count": 5, "gain": 0.3})";
    CHECK(same_bits(left(a, sounds), left(R"({"play": "b", "every": 0.03, "count": 9}, )" + a, sounds)));
}

TEST_CASE_METHOD(Studio, "integer arithmetic cuts toward zero, sums wide and clamps once") {
    const auto clip = [&](const char* name, const std::vector<int>& values) {
        Signal samples;
        for (const int value : values) samples.push_back(static_cast<float>(value) / 32768);
        folder.write_wav(name, samples, 1, kRate, WavSamples::s16);
    };
    const auto integers = [&](const std::string& events) {
        const Mix mix = render(events, R"("arithmetic": "int16")");
        CHECK(mix.outcome.warnings.empty());
        std::vector<int> values;
        for (const float sample : mix.left) values.push_back(static_cast<int>(sample * 32768));
        return values;
    };
    clip("a.wav", {-7, 7, 30'000, -32'768, 199});
    clip("b.wav", {0, 0, -30'000, 0, 0});
    CHECK(integers(R"({"play": "a.wav", "gain": "50%"})") == std::vector{-3, 3, 15'000, -16'384, 99});
    CHECK(integers(R"({"play": "a.wav"}, {"play": "a.wav"})") == std::vector{-14, 14, 32'767, -32'768, 398});
    CHECK(integers(R"({"play": "a.wav"}, {"play": "a.wav"}, {"play": "b.wav", "bus": "dialog"})").at(2) == 30'000);
    // 100 x (30 - 10) / 30 is 66 percent, and half of that 33.
    CHECK(integers(R"({"play": "a.wav", "gain": "50%", "position": [6, 0, 8], "max_distance": 30})") ==
          std::vector{-2, 2, 9900, -10'813, 65});
    CHECK(integers(R"({"play": "a.wav", "position": [0.9, 0, 0], "max_distance": 1})").at(2) == 3000);
    CHECK(integers(R"({"play": "a.wav", "loop": true, "for": "7smp"})") ==
          std::vector{-7, 7, 30'000, -32'768, 199, -7, 7});
}

}  // namespace mixdown::test
