// Clips, loops, music, tones and noise, at their own pitch.
#include <cmath>
#include <numeric>

#include "render/studio.h"

namespace mixdown::test {
namespace {

Signal sixteenths(Signal signal) {
    for (float& sample : signal) sample *= 16;
    return signal;
}

double band_db(const std::vector<double>& spectrum, double low_hz, double high_hz) {
    const double bins_per_hz = 2.0 * static_cast<double>(spectrum.size() - 1) / kRate;
    const auto first = spectrum.begin() + std::lround(low_hz * bins_per_hz);
    const auto last = spectrum.begin() + std::lround(high_hz * bins_per_hz);
    return 10 * std::log10(std::accumulate(first, last, 0.0) / static_cast<double>(last - first));
}

}  // namespace

TEST_CASE_METHOD(Studio, "a plain clip comes out bit for bit, on its frame") {
    const Mix mix = render(R"({"at": "129smp", "play": "noise.wav"})");
    CHECK(peak(part(mix.left, 0, 129)) == 0);
    CHECK(same_bits(part(mix.left, 129, 2 * kRate), noise));
    CHECK(same_bits(mix.left, mix.right));
    CHECK(mix.outcome.warnings.empty());
}

TEST_CASE_METHOD(Studio, "the sum is clamped once, at the end, with a warning") {
    folder.write_wav("minus.wav", Signal(kRate, -0.5F));
    const Mix mix = render(R"({"play": "dc.wav", "gain": 4}, {"play": "minus.wav", "gain": 3.5, "bus": "dialog"})");
    CHECK(largest_error(mix.left, [](double i) { return i < kRate ? 0.25 : 1; }) == 0);
    CHECK(mix.outcome.clipped_samples == 2 * 3 * kRate);
    CHECK_THAT(mix.outcome.warnings.at(0), mentions("clips"));
}

TEST_CASE_METHOD(Studio, "pan is equal-power for mono and a balance for stereo") {
    folder.write_wav("pair.wav", Signal{0.5F, -0.25F}, 2);
    for (const double pan : {-1.0, -0.3, 0.0, 0.5, 1.0}) {
        const double angle = (pan + 1) * kPi / 4;
        const Mix mono = render(with(R"({"play": "click.wav", "pan": @})", pan));
        const Mix stereo = render(with(R"({"play": "pair.wav", "pan": @})", pan));
        CHECK(mono.left[0] == Approx(std::sqrt(0.5) * std::cos(angle)).margin(1e-7));
        CHECK(mono.right[0] == Approx(std::sqrt(0.5) * std::sin(angle)).margin(1e-7));
        CHECK(stereo.left[0] == mono.left[0]);
        CHECK(stereo.right[0] == -mono.right[0] / 2);
    }
    CHECK(left(R"({"play": "pair.wav"})", R"("channels": 1)") == Signal{0.125F});
}

TEST_CASE_METHOD(Studio, "trims, reverse, loops and sync are sample-exact") {
    const auto [fields, expected] = GENERATE(table<const char*, Signal>({
        {R"("from": "2smp", "to": "5smp")", {2, 3, 4, 0, 0, 0, 0, 0, 0}},
        {R"("from": "2smp", "to": "5smp", "reverse": true)", {4, 3, 2, 0, 0, 0, 0, 0, 0}},
        {R"("loop": {"start": "2smp", "end": "5smp"})", {0, 1, 2, 3, 4, 2, 3, 4, 2}},
        {R"("loop": {"start": "5smp", "end": "8smp"}, "reverse": true)", {9, 8, 7, 6, 5, 7, 6, 5, 7}},
        {R"("loop": true, "from": "6smp")", {6, 7, 8, 9, 6, 7, 8, 9, 6}},
        {R"("at": "5smp", "sync": "2smp")", {0, 0, 0, 0, 1, 2, 3, 4, 5}},
        {R"("at": "1smp", "sync": "6smp")", {5, 6, 7, 8, 9, 0, 0, 0, 0}},
    }));
    CAPTURE(fields);
    CHECK(sixteenths(left(with(R"({"play": "ten.wav", @})", fields), R"("duration": "9smp")")) == expected);
}

TEST_CASE_METHOD(Studio, "rate conversion is flat, clean and on time") {
    const auto [rate, hz] = GENERATE(table<int, double>({{44'100, 1000},
                                                         {44'100, 19'845},
                                                         {96'000, 21'600},
                                                         {22'050, 9900},
                                                         {8000, 3600},
                                                         {47'999, 21'500},
                                                         {192'000, 50}}));
    CAPTURE(rate, hz);
    folder.write_wav("in.wav", sine(hz, rate / 2, 0.5, rate), 1, rate);
    const Signal out = left(R"({"play": "in.wav"})");
    CHECK(static_cast<double>(out.size()) == std::round(std::floor(rate / 2.0) * kRate / rate));
    const auto steady = part(out, 2000, 22'000);
    const SineFit fit = fit_sine(steady, hz);
    CHECK(20 * std::log10(fit.amplitude / 0.5) == Approx(0).margin(0.01));
    CHECK(fit.residue_db < rms_db(steady) - 110);
    CHECK(largest_error(steady, [hz = hz](double i) { return 0.5 * std::sin(2 * kPi * hz * (i + 2000) / kRate); }) <
          6e-4);
}

TEST_CASE_METHOD(Studio, "rate conversion lets nothing alias") {
    const auto [rate, hz] =
        GENERATE(table<int, double>({{96'000, 26'400}, {96'000, 40'000}, {88'200, 26'500}, {192'000, 27'000}}));
    const Signal source = sine(hz, rate / 2, 0.5, rate);
    folder.write_wav("in.wav", source, 1, rate);
    CHECK(rms_db(part(left(R"({"play": "in.wav"})"), 2000, 22'000)) < rms_db(source) - 110);
}

TEST_CASE_METHOD(Studio, "a converted loop has not drifted after ten hours") {
    Signal tick(1009);
    tick[500] = 0.5F;
    folder.write_wav("tick.wav", tick, 1, 44'100);
    const Frame due = std::llround((500 + 1009 * 1'573'000.0) * kRate / 44'100);
    const Signal out =
        render(R"({"music": "tick.wav", "loop": true})", R"("duration": 36001)", {.range = {{due - 400, due + 400}}})
            .left;
    CHECK(std::max_element(out.begin(), out.end()) - out.begin() == 400);
}

TEST_CASE_METHOD(Studio, "music crossfades keep their power") {
    folder.write_wav("l.wav", interleave(Signal(kRate, 0.5F), Signal(kRate)), 2);
    folder.write_wav("r.wav", interleave(Signal(kRate), Signal(kRate, 0.5F)), 2);
    const Mix mix = render(R"({"music": "l.wav"}, {"at": 0.25, "music": "r.wav", "crossfade": 0.5})");
    const auto angle = [](double i) { return progress(i, 12'000, 24'000) * kPi / 2; };
    CHECK(largest_error(mix.left, [&](double i) { return 0.5 * std::cos(angle(i)); }) < 2e-7);
    CHECK(largest_error(mix.right, [&](double i) { return 0.5 * std::sin(angle(i)); }) < 2e-7);
}

TEST_CASE_METHOD(Studio, "a sine is true, also a day into the timeline") {
    const double hz = GENERATE(20.0, 997.0, 23'456.0);
    const Frame first = GENERATE(Frame{0}, Frame{86'399} * kRate);
    const Signal out =
        render(with(R"({"tone": "sine", "hz": @})", hz), R"("duration": 86400)", {.range = {{first, first + kRate}}})
            .left;
    // A day's phase carries the rounding of the frequency to a double.
    CHECK(largest_error(out, [&](double i) { return std::sin(2 * kPi * hz * i / kRate); }) <
          (first == 0 ? 1.2e-6 : 3e-6));
}

TEST_CASE_METHOD(Studio, "the square starts high, the saw rises, and both are band-limited") {
    const Signal square = left(R"({"tone": "square", "hz": 100})", R"("duration": 0.01)");
    const Signal saw = left(R"({"tone": "saw", "hz": 100})", R"("duration": 0.01)");
    CHECK(largest_error(part(square, 1, 240), [](double) { return 1; }) < 1e-6);
    CHECK(largest_error(part(square, 241, 480), [](double) { return -1; }) < 1e-6);
    CHECK(largest_error(part(saw, 1, 480), [](double i) { return (i + 1) / 240 - 1; }) < 1e-6);
    for (const char* wave : {"square", "saw"}) {
        const auto spectrum =
            power_spectrum(left(with(R"({"tone": "@", "hz": 3100})", wave), R"("duration": 0.5)"), 8192);
        CHECK(band_db(spectrum, 50, 2900) + 10 * std::log10(2850.0 / 200) < band_db(spectrum, 3000, 3200) - 50);
    }
    CHECK(peak(left(R"({"tone": "saw", "hz": 20000, "pitch": 2})", R"("duration": 0.01)")) == 0);
}

TEST_CASE_METHOD(Studio, "white noise is flat, and pink falls 3 dB an octave") {
    const auto [wave, slope, rms] =
        GENERATE(table<const char*, double, double>({{"white", 0, 0.577}, {"pink", -3.01, 0.2}}));
    const Signal out = left(with(R"({"tone": "@"})", wave), R"("duration": 6)");
    const auto spectrum = power_spectrum(out, 4096);
    for (int octave = 0; octave < 6; ++octave) {
        const double low = 200 << octave;
        CHECK(band_db(spectrum, low, 2 * low) - band_db(spectrum, 800, 1600) ==
              Approx(slope * (octave - 2)).margin(0.8));
    }
    CHECK(std::pow(10, rms_db(out) / 20) == Approx(rms).margin(0.015));
}

TEST_CASE_METHOD(Studio, "no two voices play the same noise, unless their seed says so") {
    const std::string pair =
        R"({"tone": "white", "gain": 0.5, "pan": -1 @}, {"tone": "white", "gain": 0.5, "pan": 1 @})";
    const Mix apart = render(with(pair, "", ""), R"("duration": 1)");
    CHECK(std::abs(std::inner_product(apart.left.begin(), apart.left.end(), apart.right.begin(), 0.0)) / kRate < 0.003);
    const Mix alike = render(with(pair, R"(, "seed": 3)", R"(, "seed": 3)"), R"("duration": 1)");
    CHECK(same_bits(alike.left, alike.right));
    CHECK_FALSE(same_bits(apart.left, left(with(pair, "", ""), R"("duration": 1, "seed": 1)")));
}

TEST_CASE_METHOD(Studio, "a scene that cannot end, or has too many voices, is refused") {
    CHECK_THROWS_WITH(render(R"({"play": "click.wav"}, {"tone": "sine"})"),
                      mentions("/events/1") && mentions("duration"));
    CHECK_THROWS_WITH(render(R"({"at": 359999, "play": "dc.wav"})"), mentions("100 hours"));
    CHECK_THROWS_WITH(
        render(R"({"at": 80000, "play": "dc.wav", "every": "1smp", "count": 70000})", R"("duration": 86400)"),
        mentions("65536 voices"));
    const Mix nothing = render("");
    CHECK(nothing.left.empty());
    CHECK_THAT(nothing.outcome.warnings.at(0), mentions("silent"));
}

}  // namespace mixdown::test
