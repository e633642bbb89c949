#include "desk.h"
#include "support/catch.h"

namespace mixdown::test {

TEST_CASE("times land on the frames worked out from their definitions") {
    struct Case {
        const char* settings;
        const char* at;
        Frame frame;
    };
    const char* const ntsc =
        R"("fps": 29.97, "bpm": 120, "markers": {"drop": 2, "act-2": "drop + 1s", "big hit": "-1s"})";
    const char* const compiled = R"("fps": 24, "start_timecode": "01:00:00:00", "markers": {"title": "01:00:02:00"})";
    const std::vector<Case> cases{
        {ntsc, "4.095", 196'560},
        {ntsc, "1e-3", 48},
        {ntsc, R"("250ms")", 12'000},
        {ntsc, R"(" 1.5 S ")", 72'000},
        {ntsc, R"("129smp")", 129},
        {ntsc, R"("0.5smp")", 1},           // A half goes up.
        {ntsc, R"("0.4smp + 0.4smp")", 1},  // Rounded once.
        {ntsc, R"("1f")", 1602},            // 1601.6
        {ntsc, R"("4f")", 6406},            // 6406.4
        {ntsc, R"("1:02.5")", 3'000'000},
        {ntsc, R"("1:00:00.5")", 172'824'000},
        {ntsc, R"("00:00:01:00")", 48'048},
        {ntsc, R"("00:00:59;29")", 2'881'278},                      // Frame 1799.
        {ntsc, R"("00:01:00;02")", 2'882'880},                      // Frame 1800.
        {ntsc, R"("00:10:00;00")", 28'799'971},                     // Frame 17982.
        {ntsc, R"("01:00:00;00")", 172'799'827},                    // Frame 107892.
        {R"("fps": "60000/1001")", R"("00:01:00;04")", 2'882'880},  // Frame 3600.
        {R"("fps": 23.976)", R"("24f")", 48'048},
        {R"("fps": 25, "rate": 44100)", R"("00:00:01:05")", 52'920},
        {ntsc, R"("3beat")", 72'000},
        {ntsc, R"("2bar")", 192'000},
        {R"("bpm": 90, "beats_per_bar": 3)", R"("1bar + 0.5beat")", 112'000},
        {ntsc, R"("drop - 1f + 1 MS")", 94'446},
        {ntsc, R"("act-2")", 144'000},
        {ntsc, R"("big hit + 3s")", 96'000},
        {compiled, R"("01:00:01:12")", 72'000},
        {compiled, R"("title + 00:00:01:00")", 144'000},
        {compiled, R"("01:00:03:00 - 01:00:01:00")", 96'000},
    };
    Desk desk;
    for (const Case& one : cases) {
        INFO(one.at);
        desk.start_of(R"({"play": "two.wav", "at": )" + std::string(one.at) + '}', one.settings);
        CHECK(desk.start_frames() == std::vector{one.frame});
    }
}

TEST_CASE("a timecode is a length in a duration, and the ruler knows the start") {
    Desk desk;
    const scene::Score& score = desk.load(
        R"("fps": 29.97, "start_timecode": "01:00:00;00", "duration": "00:00:02:00", "markers": {"b": 2, "a": "01:00:01;00"})");
    CHECK(score.duration == 96'096);
    CHECK(score.ruler.start_timecode == 172'799'827);
    CHECK(score.ruler.start_video_frame == 107'892);
    CHECK(score.ruler.drop_frame);
    CHECK(score.markers.at(0).name == "a");
    CHECK(score.markers.at(0).at == 48'048);
    CHECK(score.place("b + 1f") == 97'602);
    CHECK(score.place("1.5") == 72'000);
    CHECK_THROWS_WITH(score.place("c"), mentions("neither a time nor a marker"));
}

TEST_CASE("an id ends where its own fields say") {
    const std::vector<std::pair<std::string, Frame>> cases{
        {R"("play": "one.wav")", 48'000},
        {R"("play": "one.wav", "at": 1, "for": 3)", 192'000},
        {R"("play": "one.wav", "from": 0.25, "to": "36000smp")", 24'000},
        {R"("play": "one.wav", "pitch": "+12st")", 24'000},
        {R"("play": "one.wav", "pitch": 7)", 6'858},
        {R"("play": "cd.wav")", 480},
        {R"("play": "two.wav", "every": 1, "count": 3)", 98'400},
        {R"("play": "two.wav", "effects": [{"type": "echo"}, {"type": "pitch_shift", "ratio": 0.5}])", 4'800},
        {R"("play": "one.wav", "at": 2, "sync": 0.75)", 108'000},
        {R"("play": "slow", "pitch": 0.5)", 9'600},
        {R"("tone": "sine", "for": 1, "envelope": {"release": 5}, "gain": [["v.end - 0.5", 1], ["v.end", 0]])", 48'000},
    };
    Desk desk;
    for (const auto& [fields, end] : cases) {
        INFO(fields);
        desk.start_of(R"({"id": "v", )" + fields + '}',
                      R"("sounds": {"slow": {"file": "two.wav", "pitch": 0.5, "pitch_jitter": 3}})");
        CHECK(desk.score->place("v.end") == end);
    }
}

TEST_CASE("a long chain of ends resolves in either order") {
    constexpr int kLinks = 50'000;
    const bool backward = GENERATE(false, true);
    std::string events;
    for (int link = 0; link < kLinks; ++link) {
        const int n = backward ? kLinks - 1 - link : link;
        events += R"({"play": "pcm.wav", "id": "v)" + std::to_string(n) + R"(", "at": ")" +
                  (n > 0 ? 'v' + std::to_string(n - 1) + ".end" : "0") + "\"},";
    }
    events.pop_back();
    Desk desk;
    CHECK(desk.load(R"("events": [)" + events + ']').place('v' + std::to_string(kLinks - 1) + ".end") == 100 * kLinks);
}

TEST_CASE("each repeat is rounded once, and until is exclusive") {
    Desk desk;
    desk.start_of(R"({"play": "two.wav", "at": "1f", "every": "1f", "until": "5f"})", R"("fps": 29.97)");
    CHECK(desk.start_frames() == std::vector<Frame>{1602, 3203, 4805, 6406});

    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const RandomKey key{seed};
        const std::int64_t first = key.with(1U).below(100'000);
        const std::int64_t every = 1 + key.with(2U).below(30'000);
        desk.start_of(R"({"play": "two.wav", "count": 200, "at": )" + std::to_string(first) + R"(e-6, "every": )" +
                          std::to_string(every) + "e-6}",
                      R"("rate": 44100)");
        std::vector<Frame> expected(200);
        for (std::int64_t n = 0; n < 200; ++n) expected[n] = ((first + n * every) * 44'100 + 500'000) / 1'000'000;
        REQUIRE(desk.start_frames() == expected);
    }
}

TEST_CASE("rationals are exact, and saturate") {
    const auto read = [](const char* text) { return Rational::from_decimal(text).value_or(Rational(-99)); };
    CHECK(read("0.1") + read("0.2") == Rational(3, 10));
    CHECK(read("-12.5e-1") == Rational(-5, 4));
    CHECK(read("-0.5").nearest() == 0);
    CHECK(read("-0.51").nearest() == -1);
    CHECK(Rational(1, 3) * Rational(9, 2) / Rational(3, 4) == Rational(2));
    CHECK((read("1e300") * read("1e300")).floor() == 10'000'000'000'000);
    CHECK(read("1e-300") == Rational());
    for (const char* text : {"", ".", "1e", "1.2.3", "1,5", "--1"}) CHECK_FALSE(Rational::from_decimal(text));
}

}  // namespace mixdown::test
