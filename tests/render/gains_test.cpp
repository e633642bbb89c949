// All that shapes a voice's level. dc.wav at a gain of 2 is 1, so the output is the level itself.
#include <cmath>

#include "render/studio.h"

namespace mixdown::test {
namespace {

double rise(double p) { return std::sin(p * kPi / 2); }
double fall(double p) { return std::cos(p * kPi / 2); }
double approach(double p) { return std::expm1(-5 * p) / std::expm1(-5); }

struct Case {
    const char* fields;
    const char* more_events;
    std::size_t frames;
    double (*level)(double frame);
};

void check_levels(const Studio& studio, std::initializer_list<Case> cases) {
    for (const Case& each : cases) {
        CAPTURE(each.fields, each.more_events);
        const Signal out = studio.left(with(R"({"play": "one", "id": "v", @} @)", each.fields, each.more_events),
                                       R"("sounds": {"one": {"file": "dc.wav", "gain": 2}})");
        CHECK(out.size() == each.frames);
        CHECK(largest_error(out, each.level) < 1e-6);
    }
}

}  // namespace

TEST_CASE_METHOD(Studio, "fades, cuts and stops") {
    check_levels(*this,
                 {
                     {R"("to": 0.5, "fade_in": 0.1, "fade_out": 0.2)", "", 24'000,
                      [](double i) { return rise(progress(i, 0, 4800)) * fall(progress(i, 14'400, 9600)); }},
                     {R"("to": 0.1, "fade_in": 0.1, "fade_out": 0.1, "fade_shape": "linear")", "", 4800,
                      [](double i) { return i / 4800 * (1 - i / 4800); }},
                     {R"("to": 0.5, "fade_in": 0.1, "fade_out": 0.2, "pitch": 2, "resample": "linear")", "", 12'000,
                      [](double i) { return rise(progress(i, 0, 2400)) * fall(progress(i, 7200, 4800)); }},
                     {R"("for": 0.25, "fade_out": 0.2, "pitch": 2, "resample": "linear")", "", 12'000,
                      [](double i) { return fall(progress(i, 2400, 9600)); }},
                     {R"("for": 0.1)", "", 4800, [](double i) { return fall(progress(i, 4656, 144)); }},
                     {R"("for": 0.1, "to": 0.1)", "", 4800, [](double) { return 1.0; }},
                     {R"("loop": true)", R"(, {"at": 0.1, "stop": "v"})", 4800, [](double) { return 1.0; }},
                     {R"("loop": true)", R"(, {"at": 0.1, "stop": "effects", "fade": 0.2})", 14'400,
                      [](double i) { return fall(progress(i, 4800, 9600)); }},
                     {R"("to": 0.2)", R"(, {"at": 0.1, "play": "click.wav", "gain": 0, "id": "v"})", 4944,
                      [](double i) { return fall(progress(i, 4800, 144)); }},
                     {R"("at": 0.1)", R"(, {"at": 0.1, "stop": "v", "fade": 1}, {"at": 0.3, "set": "v", "gain": 1})",
                      4800, [](double) { return 0.0; }},
                 });
}

TEST_CASE_METHOD(Studio, "sets and keys") {
    check_levels(
        *this, {
                   {R"("to": 0.2)", R"(, {"at": 0.1, "set": "v", "gain": 0.5})", 9600,
                    [](double i) { return 1 - progress(i, 4800, 480) / 2; }},
                   {R"("to": 0.2)", R"(, {"at": 0.1, "set": "v", "gain": 0.5, "over": 0})", 9600,
                    [](double i) { return i < 4800 ? 1 : 0.5; }},
                   {R"("to": 0.2)", R"(, {"set": "v", "gain": "-40dB", "over": 0.1})", 9600,
                    [](double i) { return std::pow(0.01, progress(i, 0, 4800)); }},
                   {R"("to": 0.2)",
                    R"(, {"set": "v", "gain": 0, "over": 0.1}, {"at": 0.05, "set": "v", "gain": 1, "over": 0.1})", 9600,
                    [](double i) { return 1 - progress(i, 0, 2400) / 2 + progress(i, 2400, 4800) / 2; }},
                   {R"("to": 0.2, "gain": [[0.05, 1], [0.15, 0, "exponential"]])", "", 9600,
                    [](double i) { return i < 7200 ? std::pow(1e-5, progress(i, 2400, 4800)) : 0; }},
                   {R"("to": 0.2, "gain": [[0, 0], [0.2, 1, "smooth"]])", "", 9600,
                    [](double i) { return std::pow(i / 9600, 2) * (3 - 2 * i / 9600); }},
                   {R"("to": 0.2, "gain": [[0, 0], [0.1, 1], [0.2, 0]])", R"(, {"at": 0.05, "set": "v", "gain": 0.5})",
                    9600, [](double i) { return std::min(i / 4800, 0.5); }},
                   {R"("to": 0.2, "gain": 0.5, "pan": [[0, -1], [0.2, 1]])", "", 9600,
                    [](double i) { return std::sqrt(0.5) * fall(i / 9600); }},
                   {R"("to": 0.2)", R"(, {"at": 0.1, "set": "effects", "mute": true})", 9600,
                    [](double i) { return 1 - progress(i, 4800, 480); }},
                   {R"("to": 0.2, "at": "1smp")", R"(, {"set": "effects", "gain": 0.25})", 9601,
                    [](double i) { return i < 1 ? 0 : 0.25; }},
               });
}

TEST_CASE_METHOD(Studio, "keys are followed on every frame, however many there are") {
    std::string keys = R"(["0smp", 0])";
    for (int i = 1; i < 20'000; ++i) keys += with(R"(, ["@smp", @])", 2 * i, i % 2);
    const Signal out = left(R"({"play": "dc.wav", "to": "39998smp", "gain": [)" + keys + "]}");
    CHECK(largest_error(out, [](double i) { return (2 - std::abs(std::fmod(i, 4) - 2)) / 4; }) == 0);
}

TEST_CASE_METHOD(Studio, "envelopes") {
    check_levels(
        *this,
        {
            {R"("for": 0.3, "envelope": {"attack": 0.1, "decay": 0.1, "sustain": 0.5, "release": 0.1})", "", 19'200,
             [](double i) {
                 return progress(i, 0, 4800) - progress(i, 4800, 4800) / 2 - progress(i, 14'400, 4800) / 2;
             }},
            {R"("for": 0.3, "envelope": {"attack": 0.1, "decay": 0.1, "sustain": 0.5, "release": 0.1, "shape": "exponential"})",
             "", 19'200,
             [](double i) {
                 return approach(progress(i, 0, 4800)) - approach(progress(i, 4800, 4800)) / 2 -
                        approach(progress(i, 14'400, 4800)) / 2;
             }},
            {R"("for": 0.1, "envelope": {})", "", 4896,
             [](double i) { return progress(i, 0, 96) - progress(i, 4800, 96); }},
            {R"("envelope": {"attack": 0.2, "release": 0.1})", R"(, {"at": 0.05, "stop": "v"})", 7200,
             [](double i) { return (progress(i, 0, 2400) - progress(i, 2400, 4800)) / 4; }},
            {R"("envelope": {"release": 0.1})", R"(, {"at": 0.05, "stop": "v", "fade": 0.2})", 12'000,
             [](double i) { return progress(i, 0, 96) - progress(i, 2400, 9600); }},
            {R"("to": 0.1, "envelope": {"release": 1})", "", 4800, [](double i) { return progress(i, 0, 96); }},
            {R"("to": 0.3)", R"(, {"at": 0.1, "set": "v", "envelope": {"attack": 1, "decay": 0.1, "sustain": 0.5}})",
             14'400, [](double i) { return 1 - progress(i, 4944, 4800) / 2; }},
        });
}

TEST_CASE_METHOD(Studio, "a pause fades over 2 ms, and the voice goes on from there") {
    const Signal out =
        left(R"({"play": "noise.wav", "id": "v"}, {"at": 0.1, "pause": "v"}, {"at": 0.5, "resume": "effects"})");
    constexpr std::size_t kHeldAt = 4896;
    REQUIRE(out.size() == 24'000 + kRate - kHeldAt);
    CHECK(same_bits(part(out, 0, 4800), part(noise, 0, 4800)));
    CHECK(peak(part(out, kHeldAt, 24'001)) == 0);
    CHECK(same_bits(part(out, 24'096, out.size()), part(noise, kHeldAt + 96, kRate)));
    const Signal level =
        left(R"({"play": "dc.wav", "id": "v", "for": 1}, {"at": 0.1, "pause": "v"}, {"at": 0.101, "resume": "v"})");
    CHECK(level.size() == kRate);
    CHECK(largest_step(level) < 0.5 * kPi / 2 / 96);
}

TEST_CASE_METHOD(Studio, "a fade that has begun keeps its course") {
    const auto fading = [](double i) { return 0.5 * fall(progress(i, 4800, 9600)); };
    CHECK(largest_error(left(R"({"music": "dc.wav"}, {"at": 0.1, "stop": "music", "fade": 0.2},
                                {"at": 0.2, "music": "click.wav", "gain": 0})"),
                        fading) < 1e-6);
    folder.write_wav("short.wav", Signal(14'400, 0.5F));
    const Signal hurried =
        left(R"({"play": "short.wav", "for": 0.5, "fade_out": 0.25, "pitch": [[0.3, 0.5], [0.31, 4]]})");
    CHECK(std::abs(hurried.back()) < 0.002);
    CHECK(largest_error(left(R"({"play": "short.wav", "id": "v", "fade_out": 0.2},
                                {"at": 0.2, "set": "v", "effects": [{"type": "echo", "mix": 1e-7}]})"),
                        fading) < 1e-6);
}

TEST_CASE_METHOD(Studio, "a voice carries on from the same place when its effects change") {
    const char* effects = R"([{"type": "distortion", "drive_db": 20}])";
    const Signal changed =
        left(with(R"({"play": "noise.wav", "id": "v"}, {"at": 0.5, "set": "v", "effects": @})", effects));
    CHECK(same_bits(part(changed, 0, 24'000), part(noise, 0, 24'000)));
    CHECK(same_bits(part(changed, 24'240, kRate),
                    part(left(with(R"({"play": "noise.wav", "effects": @})", effects)), 24'240, kRate)));
}

}  // namespace mixdown::test
