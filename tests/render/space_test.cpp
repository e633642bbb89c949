#include <cmath>

#include "render/studio.h"

namespace mixdown::test {

TEST_CASE_METHOD(Studio, "distance sets the gain, by each rolloff") {
    const auto [rolloff, distance, gain] =
        GENERATE(table<const char*, double, double>({{R"("linear")", 1, 1},
                                                     {R"("linear")", 4, 0.75},
                                                     {R"("squared")", 4, 0.5625},
                                                     {R"("inverse")", 4, 0.5},
                                                     {R"("inverse", "rolloff_scale": 2)", 4, 0.25},
                                                     {R"("inverse")", 10, 0},
                                                     {R"("linear")", 50, 0}}));
    const Mix mix = render(
        with(R"({"play": "click.wav", "position": [0, @, 0], "min_distance": 2, "max_distance": 10, "rolloff": @})",
             distance, rolloff));
    CHECK(mix.left[0] == Approx(gain / 2));
    CHECK(mix.right[0] == Approx(gain / 2));
}

TEST_CASE_METHOD(Studio, "pan is the direction from the listener, along its right") {
    const Mix mix = render(R"({"play": "click.wav", "position": [5.4, 0, 0.3]})",
                           R"("listener": {"position": [5, 0, 0], "right": [0, 0, -7]})");
    CHECK(mix.left[0] == Approx(std::sqrt(0.5) * std::cos(0.4 * kPi / 4)));
    CHECK(mix.right[0] == Approx(std::sqrt(0.5) * std::sin(0.4 * kPi / 4)));
    CHECK(left(R"({"play": "click.wav", "position": [0, 0, 0]})") == Signal{0.5F});
    CHECK(left(R"({"set": "listener", "position": [0, 0, 4]}, {"play": "click.wav", "position": [0, 0, 0]})") ==
          Signal{0.125F});
}

TEST_CASE_METHOD(Studio, "Doppler comes from a velocity or from motion, but not from a jump or the listener") {
    const auto ratio = [&](const std::string& voice, const std::string& more = "", const std::string& fields = "") {
        const Signal out =
            left(with(R"({"tone": "sine", "hz": 1000, "id": "v", "max_distance": 999, @} @)", voice, more),
                 R"("duration": 0.5)" + fields);
        return frequency(part(out, 4800, kRate)) / 1000;
    };
    const std::string ahead = R"("position": [0, 0, 60])";
    CHECK(ratio(ahead + R"(, "velocity": [0, 0, -34.3])") == Approx(1 / 0.9));
    CHECK(ratio(ahead + R"(, "velocity": [0, 0, -34.3])", "", R"(, "listener": {"units_per_metre": 2})") ==
          Approx(1 / 0.95));
    CHECK(ratio(ahead + R"(, "velocity": [0, 0, -900])") == Approx(2));
    CHECK(ratio(ahead + R"(, "velocity": [0, 0, 900])") == Approx(0.5));
    CHECK(ratio(ahead + R"(, "velocity": [50, 0, 0])") == Approx(1));
    CHECK(ratio(ahead + R"(, "velocity": [0, 0, -34.3], "doppler": false)") == Approx(1));
    CHECK(ratio(R"("position": [[0, [0, 0, 10]], [1, [0, 0, 44.3]]])") == Approx(1 / 1.1));
    CHECK(ratio(ahead, R"(, {"set": "v", "position": [0, 0, 25.7], "over": 1})") == Approx(1 / 0.9));
    CHECK(ratio(ahead, R"(, {"at": 0.2, "set": "v", "position": [0, 0, 30]})") == Approx(1));
    CHECK(ratio(ahead, R"(, {"set": "listener", "position": [0, 0, 30], "over": 1})") == Approx(1));
}

TEST_CASE_METHOD(Studio, "a moving voice follows the laws on every frame") {
    const Mix mix =
        render(R"({"play": "dc.wav", "doppler": false, "position": [[0, [-10, 0, 3]], [2, [10, 0, 3]]], "to": 2})");
    CHECK(largest_error(mix.right, [](double i) {
              const double x = 10 * i / kRate - 10;
              const double distance = std::hypot(x, 3);
              return std::sqrt(0.5) * std::sin((x / distance + 1) * kPi / 4) / distance;
          }) < 1e-5);
}

TEST_CASE_METHOD(Studio, "nothing in space clicks") {
    const auto [voice, more] = GENERATE(table<const char*, const char*>({
        {R"([[0, [-20, 0, 0]], [1, [20, 0, 0]]])", ""},
        {R"([[0, [0, 0, 2]], [1, [0, 0, 9]]], "max_distance": 3)", ""},
        {R"([1, 0, 0])", R"(, {"at": 0.5, "set": "v", "position": [-1, 0, 0]})"},
        {R"([1, 0, 0])", R"(, {"at": 0.5, "set": "listener", "right": [-1, 0, 0]})"},
        {R"([1, 0, 0])", R"(, {"set": "listener", "right": [[0, [1, 0, 0]], [1, [-1, 0, 0]]]})"},
    }));
    CAPTURE(voice, more);
    const Signal out =
        left(with(R"({"play": "dc.wav", "id": "v", "doppler": false, "to": 1, "position": @} @)", voice, more));
    CHECK(peak(out) > 0.2);
    CHECK(largest_step(out) < 0.708 / 96);
}

}  // namespace mixdown::test
