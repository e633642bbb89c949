#include <cmath>

#include "render/studio.h"

namespace mixdown::test {

TEST_CASE_METHOD(Studio, "a pitched clip lasts ceil(frames / pitch)") {
    const char* resampler = GENERATE("sinc", "cubic", "linear");
    for (const double pitch : {0.0625, 0.3, 0.75, 1.1, 1.5, 2.0, 3.0, 8.0}) {
        CAPTURE(resampler, pitch);
        const auto played = cues(with(R"({"play": "noise.wav", "pitch": @, "resample": "@"})", pitch, resampler));
        CHECK(static_cast<double>(played.at(0).frames.size()) == std::ceil(kRate / pitch - 1e-9));
    }
}

TEST_CASE_METHOD(Studio, "the sinc holds its level below 16 kHz, and adds next to nothing") {
    const double pitch = GENERATE(0.0625, 0.5, 0.84, 0.999, 1.0002, 1.06, 1.1225, 1.41, 1.4999, 2.0, 3.17, 7.6, 8.0);
    for (const double top : {1000.0, 16'000.0}) {
        const double hz = top / std::max(pitch, 1.0);
        CAPTURE(pitch, hz);
        folder.write_wav("in.wav", sine(hz, kRate));
        const Signal out = left(with(R"({"play": "in.wav", "pitch": @})", pitch), R"("duration": "5600smp")");
        const SineFit fit = fit_sine(part(out, 600, 5600), hz * pitch);
        CHECK(20 * std::log10(fit.amplitude / 0.5) == Approx(0).margin(0.001));
        CHECK(fit.residue_db < -95);
    }
}

TEST_CASE_METHOD(Studio, "the sinc keeps aliases down") {
    const auto [pitch, hz, depth] = GENERATE(table<double, double, double>(
        {{2, 17'000, 80}, {2, 21'000, 98}, {4, 11'000, 91}, {4, 21'000, 106}, {1.5, 21'000, 90}}));
    CAPTURE(pitch, hz);
    const Signal source = sine(hz, kRate);
    folder.write_wav("in.wav", source);
    CHECK(rms_db(part(left(with(R"({"play": "in.wav", "pitch": @})", pitch)), 500, 10'000)) < rms_db(source) - depth);
}

TEST_CASE_METHOD(Studio, "the two sides of a stereo clip are pitched as two mono clips would be") {
    const Signal other = test::noise(kRate, 9);
    folder.write_wav("other.wav", other);
    folder.write_wav("both.wav", interleave(noise, other), 2);
    const std::string event = with(R"({"resample": "@", "pitch": [[0, 0.7], [0.2, 2.6]], "play": "@.wav"})",
                                   GENERATE("sinc", "cubic", "linear"));
    const Mix both = render(with(event, "both"));
    CHECK(same_bits(both.left, left(with(event, "noise"))));
    CHECK(same_bits(both.right, left(with(event, "other"))));
}

TEST_CASE_METHOD(Studio, "a glide reads where the integral of its pitch says") {
    folder.write_wav("in.wav", sine(200, 2 * kRate));
    const auto place = [](double i) {
        const double t = std::clamp(i - 4800, 0.0, 24'000.0);
        return i + t * (t - 1) / 2 / 24'000 + std::max(i - 28'800, 0.0);
    };
    const std::string glide = R"(, {"at": 0.1, "set": "@", "pitch": 2, "over": 0.5, "curve": "linear"})";
    for (const std::string& events : {R"({"play": "in.wav", "id": "v"})" + with(glide, "v"),
                                      R"({"play": "in.wav", "resample": "cubic"})" + with(glide, "effects"),
                                      R"({"tone": "sine", "hz": 200, "gain": 0.5})" + with(glide, "master")}) {
        CAPTURE(events);
        const Signal out = left(events, R"("duration": 1)");
        CHECK(largest_error(out, [&](double i) { return 0.5 * std::sin(2 * kPi * 200 * place(i) / kRate); }) < 3e-5);
    }
}

TEST_CASE_METHOD(Studio, "pitches multiply down the bus tree, up to the clamp") {
    const std::string buses =
        R"("duration": 0.5, "buses": {"a": {"parent": "b", "pitch": "+12st"}, "b": {"pitch": @}})";
    const std::string tone = R"({"tone": "sine", "hz": 100, "pitch": 1.5, "bus": "a"})";
    CHECK(frequency(left(tone, with(buses, 0.5))) == Approx(150).epsilon(1e-5));
    CHECK(frequency(left(tone, with(buses, 8))) == Approx(800).epsilon(1e-5));
    CHECK(frequency(left(R"({"tone": "sine", "hz": [[0, 100], [0.001, 300]]})", R"("duration": 1)")) ==
          Approx(300).epsilon(1e-2));
}

TEST_CASE_METHOD(Studio, "pitch_shift changes the playback rate") {
    CHECK(same_bits(left(R"({"play": "noise.wav", "effects": [{"type": "pitch_shift", "ratio": 1.5}]})"),
                    left(R"({"play": "noise.wav", "pitch": 1.5})")));
}

}  // namespace mixdown::test
