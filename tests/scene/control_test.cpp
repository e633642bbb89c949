#include <algorithm>

#include "desk.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

std::string refusal_of(scene::ControlCompiler& control, const std::string& line, Frame now = 0) {
    try {
        control.compile(line, now, "control", 7);
    } catch (const SceneError& error) {
        return error.what();
    }
    return "";
}

mixer::Start first_start(scene::ControlEvent event, mixer::KeepAlive& keep) {
    const mixer::Command command = event.take().at(0);
    keep = command.keep;
    return std::get<mixer::Start>(command.action);
}

}  // namespace

TEST_CASE("a control event's time counts from now, within bounds") {
    Desk desk;
    scene::ControlCompiler control(desk.load(R"("markers": {"m": 3}, "vars": {"clip": "one.wav"})"), desk.library);
    const std::vector<std::pair<std::string, Frame>> cases{
        {"", 1000},
        {R"("at": "+250ms",)", 13'000},
        {R"("at": "m - 1s",)", 96'000},
        {R"("at": "10smp",)", 1000},
        {R"("at": "+100000s",)", 172'801'000},
        {R"("at": 2, "sync": 0.5,)", 96'000},
    };
    for (const auto& [fields, due] : cases)
        CHECK(control.compile('{' + fields + R"("play": "${clip}"})", 1000).due() == due);

    scene::ControlEvent event =
        control.compile(R"({"set": "music", "gain": 0, "mute": true, "every": "1.5smp", "until": "+4smp"})", 10);
    std::vector<std::pair<Frame, std::size_t>> taken;
    for (Frame due = event.due(); due != kNever; due = event.due()) taken.emplace_back(due, event.take().size());
    CHECK(taken == decltype(taken){{10, 2}, {12, 2}, {13, 2}});
    CHECK(control.inputs().size() == 1);
}

TEST_CASE("a bad control event is refused and changes nothing") {
    Desk desk;
    desk.overrides.spare_names = 1;
    scene::ControlCompiler control(desk.load(R"("events": [{"at": 5, "set": "music", "sends": {"dialog": 1}}])"),
                                   desk.library);
    CHECK_THAT(refusal_of(control, "not json"), mentions("control:7: not valid JSON"));
    CHECK_THAT(refusal_of(control, R"({"play": "one.wav", "id": "a", "pan": 3})"), mentions("control:7: /pan"));
    CHECK_THAT(refusal_of(control, R"({"stop": "a"})"), mentions("no voice or bus"));
    CHECK_THAT(refusal_of(control, R"({"set": "music", "parent": "lost"})"), mentions("no bus"));
    CHECK_THAT(refusal_of(control, R"({"set": "dialog", "parent": "music"})"), mentions("cycle"));  // At 5 s.
    CHECK(refusal_of(control, R"({"set": "music", "parent": "dialog"})").empty());
    CHECK(refusal_of(control, R"({"set": "effects", "sends": {"music": 1}})").empty());
    CHECK_THAT(refusal_of(control, R"({"set": "dialog", "sends": {"effects": 1}})", 9),
               mentions("dialog -> effects -> music -> dialog"));

    CHECK(refusal_of(control, R"({"play": "one.wav", "id": "a"})", 9).empty());
    CHECK(refusal_of(control, R"({"at": 1, "set": "a", "effects": []})", 9).empty());
    CHECK_THAT(refusal_of(control, R"({"play": "two.wav", "id": "a"})", 9), mentions("still to come"));
    CHECK_THAT(refusal_of(control, R"({"set": "a", "hz": 100})", 9), mentions("does not apply"));
}

TEST_CASE("names come back when their voices let go of them") {
    Desk desk;
    desk.overrides.spare_names = 2;
    const scene::Score& score = desk.load(R"("events": [{"tone": "saw", "id": "own"}])");
    scene::ControlCompiler control(score, desk.library);
    const auto line = [](const std::string& id) { return R"({"tone": "white", "id": ")" + id + "\"}"; };
    mixer::KeepAlive first;
    mixer::KeepAlive second;
    CHECK(first_start(control.compile(line("own"), 0), first).name == 0);
    CHECK(first_start(control.compile(line("a"), 0), first).name == 1);
    const RandomKey key = first_start(control.compile(line("b"), 0), second).key;
    CHECK_THAT(refusal_of(control, line("c")), mentions("in use at once"));

    for (int id = 0; id < 100; ++id) {
        second.reset();
        const mixer::Start start = first_start(control.compile(line(std::to_string(id)), 0), second);
        REQUIRE(std::pair(start.name, start.key != key) == std::pair(2U, true));
    }
    CHECK(score.setup.names == 3);
    CHECK(control.name_of("a") == 1U);
    CHECK_FALSE(control.name_of("b"));

    second.reset();
    const scene::ControlEvent pending = control.compile(R"({"at": 9, "stop": "99"})", 0);
    CHECK_THAT(refusal_of(control, line("c")), mentions("in use at once"));
}

TEST_CASE("pinned repeats draw alike in a scene and live, and never one file twice running") {
    Desk desk;
    const std::string line = R"({"play": "hit", "seed": 3, "every": "1s", "count": 60})";
    const scene::Score& score =
        desk.load(R"("sounds": {"hit": {"file": ["one.wav", "two.wav", "pcm.wav"]}}, "events": [)" + line + ']');
    scene::ControlCompiler control(score, desk.library);
    scene::ControlEvent event = control.compile(line, 0);
    std::vector<std::uint32_t> clips;
    for (const auto& written : desk.all<mixer::Start>()) {
        const RandomKey key = std::get<mixer::Start>(event.take().at(0).action).key;
        REQUIRE(key == written.second.key);
        clips.push_back(mixer::pinned_file(key, 3));
    }
    CHECK(clips.size() == 60);
    CHECK(std::adjacent_find(clips.begin(), clips.end()) == clips.end());
}

TEST_CASE("sounds in memory are found by name") {
    Desk desk;
    const Signal samples = noise(64);
    desk.overrides = {
        .inputs = {{"early", desk.library.adopt(samples, 1, {})}}, .read_files = false, .spare_families = 1};
    const scene::Score& score = desk.load(R"("sounds": {"a": {"file": "early"}})");
    scene::ControlCompiler control(score, desk.library);
    CHECK_THAT(refusal_of(control, R"({"play": "one.wav"})"), mentions("no sound is named"));

    control.set_input("late", desk.library.adopt(samples, 2, {}));
    CHECK_THROWS_WITH(control.add_sound("b", R"({"file": "lat"})"), mentions(R"(did you mean "late"?)"));
    control.add_sound("b", R"({"file": "late", "max_voices": 2})");
    CHECK_THROWS_WITH(control.add_sound("c", R"({"file": "late"})"), mentions("no room"));
    mixer::KeepAlive keep;
    const mixer::Start start = first_start(control.compile(R"({"play": "b"})", 0), keep);
    control.set_input("late", nullptr);
    CHECK(std::pair(start.clips->views.at(0).frames(), start.family + std::size_t{1}) ==
          std::pair(Frames{32}, score.setup.families));
    CHECK_THAT(refusal_of(control, R"({"play": "late"})"), mentions("no sound is named"));
    CHECK(refusal_of(control, R"({"play": "a"})").empty());
}

TEST_CASE("a record renders to the bits that were played") {
    const std::vector<std::string> repertoire{
        R"({"play": "hit"})",
        R"({"play": "hit", "seed": 3, "every": "70smp", "count": 3, "note": "${x}"})",
        R"({"at": "+5ms", "play": "${clip}", "id": "line", "bus": "dialog", "sync": "20ms"})",
        R"({"play": "one.wav", "id": "$${a}", "gain": [[0, 0], ["line.end", "0dB"]]})",
        R"({"set": "$${a}", "effects": [{"type": "distortion"}], "pan": 1})",
        R"({"set": "line", "effects": [{"type": "tremolo"}]})",
        R"({"tone": "white", "id": "n", "for": "9ms", "gain": 0.1, "every": "4ms", "count": 2})",
        R"({"tone": "pink", "for": "9ms"})",
        R"({"at": "+60s", "tone": "saw", "id": "late"})",
        R"({"set": "late", "hz": 100})",
        R"({"music": "cd.wav", "loop": true, "crossfade": "3ms"})",
        R"({"set": "music", "duck": {"by": "effects", "lookahead": "7ms", "attack": "5ms"}})",
        R"({"set": "dialog", "sends": {"effects": 0.5}})",
        R"({"set": "effects", "parent": "dialog", "lowpass": 900})",
        R"({"stop": "effects", "fade": "2ms"})",
        R"({"pause": "n"})",
    };
    constexpr Frames kFrames = 6000;
    Desk desk;
    desk.overrides = {.seed = 11, .vars = {{"clip", "two.wav"}}, .picture = {{100, 10}}, .spare_names = 8};
    const scene::Score& score = desk.load(R"("seed": 1, "vars": {"clip": "gone.wav"},
        "sounds": {"hit": {"file": ["two.wav", "cd.wav", "pcm.wav"], "pitch_jitter": 3, "max_voices": 2}},
        "buses": {"music": {"duck": {"lookahead": "10ms", "attack": "10ms", "release": "5ms"}}},
        "events": [{"music": "one.wav"}, {"play": "hit", "every": "1f", "count": 12}, {"tone": "pink", "at": "5f", "for": "1f"},
                   {"at": "3f", "play": "${clip}", "id": "line", "bus": "dialog"}, {"at": "line.end", "stop": "dialog"},
                   {"at": "4f", "set": "line", "effects": [{"type": "chorus"}]}])");
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        std::vector<Arrival> lines;
        for (std::uint64_t line = 0; line < 24; ++line) {
            const auto pick = RandomKey{seed}.with(line).below(static_cast<std::uint32_t>(repertoire.size()));
            lines.push_back({static_cast<Frame>(line / 2 * 480), repertoire[pick]});
        }
        scene::ControlCompiler control(score, desk.library, true);
        const Signal heard = perform(score, control, lines, kFrames, seed % 2 == 0 ? 0 : 37);
        const std::string text = control.record({desk.folder / "takes", kFrames});
        INFO(text);
        const auto again = scene::load(desk.folder.write("takes/take.json", text), {}, desk.library);
        REQUIRE(again->duration == kFrames);
        REQUIRE(same_bits(mix(again->setup, *again->commands(), kFrames), heard));
        REQUIRE_FALSE(same_bits(mix(score.setup, *score.commands(), kFrames), heard));
    }
}

TEST_CASE("a record names the streams that were saved") {
    Desk desk;
    desk.overrides.open_stream = [&](const scene::StreamRequest&) {
        return desk.library.open(desk.folder / "two.wav")->clip();
    };
    scene::ControlCompiler control(desk.load(R"("events": [{"stream": "-", "rate": 8000}])"), desk.library, true);
    CHECK_THAT(refusal_of(control, R"({"stream": "-"})"), mentions("standard input is taken"));
    const scene::ControlEvent event = control.compile(R"({"stream": "fifo"})", 5);
    control.applied(event.tag, 9);

    const audio::StreamFormat format{.encoding = audio::StreamFormat::Encoding::f32, .channels = 1, .fades = false};
    const scene::RecordedStream saved{desk.folder.write("saved.raw", std::string(400, '\0')), format};
    const std::string text = control.record({desk.folder.path(), 1000, {{0, saved}, {event.tag, saved}}});
    const auto again = scene::load(desk.folder.write("take.json", text), {}, desk.library);
    REQUIRE(again->streams.size() == 2);
    for (const scene::StreamInfo& stream : again->streams) {
        CHECK(std::pair(stream.source, stream.counters.consumed) == std::pair<std::string, Frames>("saved.raw", 100));
    }
}

}  // namespace mixdown::test
