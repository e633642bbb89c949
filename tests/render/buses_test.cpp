#include <cmath>

#include "render/studio.h"

namespace mixdown::test {
namespace {

double from_db(double db) { return std::pow(10, db / 20); }

/// Music at 0.5 on the left alone, so that the left side is half of its ducking; lines go on the right.
const std::string kBed = R"({"music": "dc.wav", "pan": -1, "gain": 0.70710678119}, )";
const std::string kLine = R"({"play": "dc.wav", "pan": 1, "bus": "dialog", "at": @, "to": @})";

}  // namespace

TEST_CASE_METHOD(Studio, "gains apply once at each bus, and sends come after the fader") {
    CHECK(left(R"({"play": "click.wav", "bus": "steps"})", R"("master": {"gain": 0.5}, "buses": {
        "steps": {"parent": "foley", "gain": 0.5, "sends": {"room": 0.5}}, "foley": {"gain": 0.25}, "room": {"gain": 2}})") ==
          Signal{0.5F * (0.25F * 0.25F + 0.25F)});
}

TEST_CASE_METHOD(Studio, "a change of routing crossfades over 5 ms, and voices keep their place") {
    const std::string buses = R"("buses": {"a": {}, "b": {"gain": 0.5}})";
    const auto level = [&](const std::string& change) {
        return left(R"({"play": "dc.wav", "bus": "a", "to": 0.2}, {"at": 0.1, "set": "a", )" + change + "}", buses);
    };
    CHECK(largest_error(level(R"("parent": "b")"), [](double i) { return 0.5 - progress(i, 4800, 240) / 4; }) < 1e-7);
    CHECK(largest_error(level(R"("sends": {"b": 1})"), [](double i) { return 0.5 + progress(i, 4800, 240) / 4; }) <
          1e-7);
    CHECK(largest_step(part(level(R"("effects": [{"type": "distortion", "drive_db": 6, "shape": "hard"}])"), 0, 9000)) <
          0.01);
    const Signal moved = left(R"({"play": "noise.wav", "bus": "a"}, {"at": 0.1, "set": "a", "parent": "b"})", buses);
    CHECK(largest_error(part(moved, 5040, kRate),
                        [&](double i) { return noise[5040 + static_cast<std::size_t>(i)] / 2; }) == 0);
}

TEST_CASE_METHOD(Studio, "a set of a bus's gain leaves its effects' state alone") {
    const std::string echo = R"("duration": 1, "buses": {"effects": {"effects": [{"type": "echo"}]}})";
    CHECK(left(R"({"play": "click.wav"}, {"at": 0.1, "set": "effects", "gain": 0.5})", echo)[24'000] ==
          left(R"({"play": "click.wav"})", echo)[24'000] / 2);
}

TEST_CASE_METHOD(Studio, "tails count toward the length, through parents and sends, unless they are cut") {
    const std::string buses = R"("buses": {"effects": {"sends": {"room": 1}},
        "room": {"effects": [{"type": "echo", "time": 0.1, "feedback": 0.5, "mix": 1}]}})";
    const Signal ringing = left(R"({"play": "click.wav"})", buses);
    CHECK(static_cast<double>(ringing.size()) == Approx(4800 * (1 + 90 / 6.02)).margin(4800));
    CHECK(ringing[3 * 4800] == 0.125F);
    const std::string cut = R"({"play": "click.wav"}, {"at": 0.15, "stop": "room", "fade": 0.1, "cut_tails": true})";
    CHECK(left(cut, buses).size() == 12'000);
    const Signal after = left(cut, buses + R"(, "duration": 1)");
    CHECK(after[9600] == Approx(0.25 * std::sqrt(0.5)));
    CHECK(peak(part(after, 12'000, kRate)) == 0);
}

TEST_CASE_METHOD(Studio, "bus filters are second-order Butterworth, and leave no trace when off") {
    const auto level_db = [&](const char* filter, double hz) {
        const Signal out = left(with(R"({"tone": "sine", "hz": @})", hz),
                                with(R"("duration": 0.4, "buses": {"effects": {"@": 500}})", filter));
        return 20 * std::log10(fit_sine(part(out, 4800, kRate), hz).amplitude);
    };
    CHECK(level_db("lowpass", 500) == Approx(-3.01).margin(0.01));
    CHECK(level_db("highpass", 500) == Approx(-3.01).margin(0.01));
    CHECK(level_db("highpass", 125) - level_db("highpass", 62.5) == Approx(12.03).margin(0.05));
    CHECK(level_db("lowpass", 2000) - level_db("lowpass", 4000) == Approx(12.3).margin(0.1));

    const std::string dip =
        R"(, {"at": 0.1, "set": "effects", "lowpass": 300}, {"at": 0.4, "set": "effects", "lowpass": null})";
    const Signal out = left(R"({"play": "noise.wav"})" + dip);
    CHECK(same_bits(part(out, 0, 4800), part(noise, 0, 4800)));
    CHECK(rms_db(part(out, 9600, 19'200)) < rms_db(noise) - 15);
    CHECK(same_bits(part(out, 24'000, kRate), part(noise, 24'000, kRate)));
    CHECK(largest_step(left(R"({"play": "dc.wav", "to": 1})" + dip)) < 1e-6);
}

TEST_CASE_METHOD(Studio, "ducking by activity moves evenly in decibels") {
    const auto check = [&](const std::string& duck, const std::string& lines,
                           const std::function<double(double)>& share) {
        CAPTURE(duck, lines);
        const Signal out =
            left(kBed + lines,
                 with(R"("duration": 2, "buses": {"aside": {"parent": "dialog"}, "music": {"duck": @}})", duck));
        CHECK(largest_error(out, [&](double i) { return 0.5 * from_db(-12 * share(i / kRate)); }) < 2e-6);
    };
    const std::string duck = R"({"depth_db": 12, "attack": 0.1, "release": 0.4, @})";
    const std::string tight = with(duck, R"("lookahead": 0, "hold": 0)");
    const std::string line = with(kLine, 0.5, 0.5);
    check(tight, line, [](double t) { return progress(t, 0.5, 0.1) - progress(t, 1, 0.4); });
    check(with(duck, R"("lookahead": 0, "hold": 0.2)"), line,
          [](double t) { return progress(t, 0.5, 0.1) - progress(t, 1.2, 0.4); });
    check(with(duck, R"("lookahead": 0.3, "hold": 0)"), line,
          [](double t) { return progress(t, 0.2, 0.1) - progress(t, 1, 0.4); });
    check(with(duck, R"("lookahead": 0.55, "hold": 0)"), line,
          [](double t) { return progress(t, -0.05, 0.1) - progress(t, 1, 0.4); });
    check(tight, with(kLine, 0.5, 0.05),
          [](double t) { return (progress(t, 0.5, 0.05) - progress(t, 0.55, 0.2)) / 2; });
    check(tight, line + "," + with(kLine, 1.2, 1),
          [](double t) { return progress(t, 0.5, 0.1) - progress(t, 1, 0.2) / 2 + progress(t, 1.2, 0.05) / 2; });
    check(tight, R"({"at": 0.5, "play": "dc.wav", "bus": "aside", "pan": 1})",
          [](double t) { return progress(t, 0.5, 0.1); });
    check("[" + tight + R"(, {"depth_db": 6, "attack": 0, "release": 0, "hold": 0}])", line,
          [](double t) { return progress(t, 0.5, 0.1) - progress(t, 1, 0.4) + (t >= 0.5 && t < 1 ? 0.5 : 0); });
}

TEST_CASE_METHOD(Studio, "a new duck carries on from the one that it replaces") {
    const auto level = [&](const std::string& before, double at, const std::string& after) {
        return left(kBed + with(kLine, 0.5, 0.5) + with(R"(, {"at": @, "set": "music", "duck": @})", at, after),
                    with(R"("duration": 2, "buses": {"music": {"duck": @}})", before));
    };
    for (const std::string duck :
         {R"({"lookahead": 0.3, "attack": 0.4, "hold": 0.2})", R"({"mode": "peak", "amount": 0.8})"}) {
        const Signal untouched = level(duck, 5, duck);
        for (const double at : {0.3, 0.55, 0.9, 1.1, 1.4}) {
            CAPTURE(duck, at);
            CHECK(largest_error(level(duck, at, duck),
                                [&](double i) { return untouched[static_cast<std::size_t>(i)]; }) < 1e-6);
        }
        const Signal dropped = level(duck, 0.9, "null");
        CHECK(largest_step(dropped) < 0.003);
        CHECK(dropped[43'200 + 240] == Approx(0.5));
    }
    CHECK(level("null", 0.3, R"({"lookahead": 0.3, "attack": 0.1})")[19'200] == Approx(0.5 * from_db(-9)));
    CHECK(level("{}", 0.8, R"({"depth_db": 3})")[38'400 + 240] == Approx(0.5 * from_db(-3)));
    CHECK(level("{}", 0.8, R"({"depth_db": 18, "attack": 0.2})")[38'400 + 2400] == Approx(0.5 * from_db(-13.5)));
}

TEST_CASE_METHOD(Studio, "ducking by level follows the source's peak meter") {
    const Mix mix = render(kBed + with(kLine, 0.5, 0.5), R"("duration": 3, "buses": {"dialog": {"gain": 0.25},
        "music": {"duck": {"mode": "peak", "by": "dialog", "amount": 0.8, "attack": 0.02, "release": 0.1}}})");
    std::vector<double> expected;
    double level = 0;
    double gain = 1;
    for (const float source : mix.right) {
        level = std::max<double>(source, level * std::exp(-1 / (0.25 * kRate)));
        const double target = 1 - 0.8 * std::min(4 * level, 1.0);
        gain += (target - gain) * -std::expm1(-1 / ((target < gain ? 0.02 : 0.1) * kRate));
        expected.push_back(gain / 2);
    }
    CHECK(largest_error(mix.left, [&](double i) { return expected[static_cast<std::size_t>(i)]; }) < 2e-4);
}

TEST_CASE_METHOD(Studio, "the soft limit bends only what lies above it") {
    const Mix mix = render(R"({"play": "noise.wav", "gain": 10})", R"("master": {"soft_limit": 0.6})");
    CHECK(largest_error(mix.left, [&](double i) {
              const double x = 10.0 * noise[static_cast<std::size_t>(i)];
              const double u = (std::abs(x) - 0.6) / 0.4;
              return u <= 0 ? x : std::copysign(0.6 + 0.4 * u / (1 + u), x);
          }) < 3e-7);
    CHECK(mix.outcome.clipped_samples == 0);
}

}  // namespace mixdown::test
