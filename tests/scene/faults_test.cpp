#include <algorithm>

#include "desk.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

/// Each text, between `before` and `after`, has just the one fault.
void check_refusals(const std::string& before, const Refusals& cases, const std::string& after) {
    Desk desk;
    for (const auto& [text, words] : cases) {
        const std::string faults = desk.faults_of_text(std::string(before).append(text).append(after));
        INFO(text.substr(0, 200));
        CHECK_THAT(faults, mentions(words));
        CHECK_THAT(faults, !mentions("\n"));
    }
}

}  // namespace

TEST_CASE("an event's fault is named once, with its pointer") {
    check_refusals(
        R"({"sounds": {"hit": {"file": ["one.wav", "two.wav"]}, "beep": {"tone": "sine"}}, "markers": {"title": 1}, "events": [)",
        {
            {R"({"play": "one.wav", "gian": 1})",
             R"(s.json:1: /events/0/gian: unknown key "gian"; did you mean "gain"?)"},
            {R"({"play": "one.wav", "volume": 1})", R"(did you mean "gain"?)"},
            {R"({"paly": "one.wav"})", R"(did you mean "play"?)"},
            {R"({"play": "hti"})", R"(did you mean "hit"?)"},
            {R"({"play": "One.wav"})", R"(did you mean "one.wav"?)"},
            {R"({"play": "sfx\\one.wav"})", "forward slashes"},
            {R"({"play": "sfx\two.wav"})", "forward slashes"},
            {R"({"play": "one.wav\u0000x"})", "null character"},
            {R"({"play": 3})", "/events/0/play: expected a string"},
            {R"({"at": 1})", "needs a verb"},
            {"7", "/events/0: expected an object"},
            {R"({"play": "one.wav", "stop": "music"})", "/events/0/stop: an event has one verb"},
            {R"({"play": "one.wav", "pan": 0, "pan": 1})", "is repeated"},
            {R"({"play": "one.wav", "pan": 2})", "/events/0/pan: 2 is out of range"},
            {R"({"play": "one.wav", "pan": "0.5"})", "without the quotes"},
            {R"({"play": "one.wav", "gain": -6})", R"(write "-6dB")"},
            {R"({"play": "one.wav", "gain": "41dB"})", "out of range"},
            {R"({"play": "one.wav", "gain": "-1,5dB"})", "decimal point"},
            {R"({"play": "one.wav", "pitch": "+40st"})", "out of range"},
            {R"({"tone": "sin"})", R"(did you mean "sine"?)"},
            {R"({"play": "one.wav", "hz": 100})", "does not apply to a clip"},
            {R"({"play": "beep", "effects": []})", "takes its effects from a bus"},
            {R"({"stream": "-", "effects": []})", "takes its effects from a bus"},
            {R"({"play": "one.wav", "max_voices": 1})", "belongs in a named sound"},
            {R"({"play": "one.wav", "lowpass": 100})", "belongs on a bus"},
            {R"({"play": "one.wav", "crossfade": 1})", "does not apply"},
            {R"({"play": "one.wav", "bus": "dialogue"})", R"(did you mean "dialog"?)"},
            {R"({"play": "one.wav", "id": "music"})", "is taken"},
            {R"({"play": "one.wav", "velocity": [1, 0, 0]})", R"(needs a "position")"},
            {R"({"play": "one.wav", "position": [1, 0]})", "three numbers"},
            {R"({"play": "one.wav", "min_distance": 200})", "must be above"},
            {R"({"play": "one.wav", "from": 2})", "past the end of the clip"},
            {R"({"play": "one.wav", "from": 0.5, "to": 0.25})", "lies before"},
            {R"({"play": "one.wav", "to": 0.5, "sync": 0.75})", "lies outside"},
            {R"({"play": "one.wav", "sync": 0.5, "pitch": [[0, 1], [1, 2]]})", "fixed pitch"},
            {R"({"play": "one.wav", "loop": {"start": 0.5, "end": 0.5}})", "after its start"},
            {R"({"play": "one.wav", "from": 0.6, "loop": {"start": 0, "end": 0.5}})", "lies outside"},
            {R"({"play": "one.wav", "use_channels": [0, 1, 2]})", "one or two"},
            {R"({"play": "one.wav", "gain": [[1, 0], [0, 1]]})", "/events/0/gain/1/0: this keyframe lies before"},
            {R"({"play": "one.wav", "at": 5, "gain": [[0, 0], ["title", 1]]})", "this keyframe lies before"},
            {R"({"play": "one.wav", "gain": [[0]]})", "expected a key"},
            {R"({"play": "one.wav", "pan": [[0, 0], [1, 1, "exponential"]]})", "decibels or octaves"},
            {R"({"play": "one.wav", "effects": [{"mix": 1}]})", R"(needs a "type")"},
            {R"({"play": "one.wav", "effects": [{"type": "echo", "feedback": 1}]})",
             "/effects/0/feedback: 1 is out of range"},
            {R"({"play": "one.wav", "effects": [{"type": "echo", "decay": 1}]})", "does not apply to echo"},
            {R"({"play": "one.wav", "effects": [{"type": "compressor", "threshold": -9}]})", R"(mean "threshold_db"?)"},
            {R"({"play": "one.wav", "at": "3f"})", R"(the scene's "fps")"},
            {R"({"play": "one.wav", "at": "3beat"})", R"(the scene's "bpm")"},
            {R"({"play": "one.wav", "at": "titel"})", R"(did you mean "title"?)"},
            {R"({"play": "one.wav", "at": "title+10s"})", "spaces round its sign"},
            {R"({"play": "one.wav", "at": "title - 2s"})", "1 s before the start"},
            {R"({"play": "one.wav", "at": 360001})", "100 hours"},
            {R"({"play": "one.wav", "every": 1})", R"(needs a "count" or an "until")"},
            {R"({"play": "one.wav", "count": 2})", R"(needs an "every")"},
            {R"({"play": "one.wav", "every": 0, "count": 2})", "above 0"},
            {R"({"play": "one.wav", "every": 3600, "count": 102})", "100 hours"},
            {R"({"play": "one.wav", "every": "1smp", "count": 4000000000})", "10 million events"},
            {R"({"pause": "music", "every": "1smp", "count": 6e6}, {"pause": "music", "every": "1smp", "count": 6e6})",
             "/events/1: more than 10 million"},
            {R"({"play": "one.wav", "id": "a", "at": "a.end"})", "cycle of references"},
            {R"({"play": "one.wav", "id": "a", "at": "b.start"}, {"play": "one.wav", "id": "b", "at": "a.end"})",
             "cycle of references"},
            {R"({"tone": "saw", "id": "a"}, {"stop": "a", "at": "a.end"})", "no end"},
            {R"({"play": "hit", "id": "a"}, {"stop": "a", "at": "a.end"})", "differ in length"},
            {R"({"play": "hit", "id": "a"}, {"play": "hit", "id": "a"}, {"stop": "a", "at": "a.start"})",
             "exactly one event"},
            {R"({"play": "gone.wav", "id": "a"}, {"stop": "a", "at": "a.end"})", "gone.wav"},
            {R"({"stop": "nobody"})", R"(no voice or bus is named "nobody")"},
            {R"({"stop": "hit"})", "that is a sound"},
            {R"({"stop": "listener"})", "only be set"},
            {R"({"set": "music"})", "no value beside it"},
            {R"({"set": "music", "pan": 1})", R"(does not apply to a "set" on a bus)"},
            {R"({"set": "master", "parent": "music"})", "does not apply"},
            {R"({"set": "music", "effects": [{"type": "pitch_shift"}]})", "voices only"},
            {R"({"tone": "saw", "id": "a"}, {"set": "a", "effects": []})", "takes its effects from a bus"},
            {R"({"tone": "saw", "id": "a"}, {"stop": "a", "cut_tails": true})", "does not apply to a stop of a voice"},
            {R"({"set": "music", "sends": {"dialog": 1}}, {"at": 1, "set": "dialog", "sends": {"music": 1}})",
             "/events/1/sends: a cycle through sends, level ducks or key inputs: dialog -> music -> dialog"},
            {R"({"play": "one.wav", "id": "a"}, {"at": 1, "play": "two.wav", "id": "a"}, {"set": "a", "effects": [], "every": 1, "count": 2})",
             "different clips"},
            {R"({"stream": "gone.raw"})", "gone.raw"},
        },
        "]}");
}

TEST_CASE("a fault in the scene's settings is named once") {
    std::string buses;
    for (int bus = 0; bus <= 1024; ++bus) buses += (bus > 0 ? ", \"b" : "\"b") + std::to_string(bus) + "\": {}";
    check_refusals(
        "{",
        {
            {R"("version": 3, "novelty": 1)", "version must be from 1 to 2"},
            {R"("seed": -1)", "/seed"},
            {R"("rate": 44100.5)", "whole number"},
            {R"("duration": 1e300)", "/duration: longer than 100 hours"},
            {R"("fps": "fast", "duration": "3f")", "a frame rate"},
            {R"("fps": 25, "duration": "00:00:01;00")", "29.97 or 59.94"},
            {R"("fps": 29.97, "duration": "00:01:00;01")", "skips that frame"},
            {R"("fps": 24, "duration": "00:00:01:24")", "too high"},
            {R"("start_timecode": "01:00:00:00")", "fps"},
            {R"("markers": {"3s": 1})", "reads as a time"},
            {R"("markers": {"a": "b", "b": "a"}, "duration": "a")", "cycle of references"},
            {R"("sounds": {"a": {"gain": 1}})", R"(needs a "file" or a "tone")"},
            {R"("sounds": {"a": {"file": []}})", "is empty"},
            {R"("sounds": {"a": {"file": "gone.wav"}}, "events": [{"play": "a"}, {"play": "a", "fade_in": 1}])",
             "/sounds/a/file"},
            {R"("buses": {"master": {}})", "top level"},
            {R"("buses": {"a": {"loudness": -16}})", R"(belongs in the scene's "master")"},
            {R"("buses": {"a": {"sends": {"a": 1}}})", "a -> a"},
            {R"("buses": {"a": {"duck": {"mode": "peak", "by": "master"}}})", "a -> master -> a"},
            {R"("buses": {"a": {"duck": {"amount": 1}}})", R"("mode": "peak")"},
            {R"("buses": {)" + buses + '}', "more than 1024 buses"},
            {R"("listener": {"right": [0, 0, 0]})", "points nowhere"},
            {R"("master": {"soft_limit": 1})", "below 1"},
            {R"("vars": {"line": 1}, "duration": "${lien}")", R"(did you mean "line"?)"},
            {R"("vars": {"a": "${b}", "b": "${a}"}, "duration": "${a}")", "cycle of variables"},
            {R"("vars": {"v": "loud"}, "master": {"gain": "${v}"})", R"(/master/gain: in the variable "v": )"},
            {R"("vars": {"v": {"pan": 1}}, "master": "${v}")", R"(/master/pan: in the variable "v": )"},
            {R"("vars": {"v": 1}, "duration": "${v}", "rate": 44100.5)", "/rate: expected"},
            {R"("sounds": {"a": "one.wav"}, "events": [{"play": "a"}])", R"(write {"file": "one.wav"})"},
            {R"("sounds": {"a": {"gain": 1}}, "events": [{"music": "a"}])", R"(needs a "file" or a "tone")"},
            {R"("note": )" + std::string(100, '['), "deeper than 64"},
        },
        "}");
}

TEST_CASE("an int16 scene refuses what has no integer meaning") {
    check_refusals(R"({"arithmetic": "int16", "events": [)",
                   {
                       {R"({"play": "pcm.wav", "pan": 1})", "no meaning in an int16 scene"},
                       {R"({"play": "pcm.wav", "gain": 0.505})", "whole number of percent"},
                       {R"({"play": "pcm.wav", "gain": [[0, 1]]})", "keyframes have no meaning"},
                       {R"({"play": "cd.wav"})", "44100 Hz"},
                       {R"({"tone": "sine"})", "no meaning"},
                       {R"({"stop": "music", "fade": 1})", "no meaning"},
                   },
                   "]}");
    Desk desk;
    desk.start_of(R"({"play": "pcm.wav", "gain": 0.29}, {"play": "one.wav"}, {"stop": "music", "fade": 0})",
                  R"("arithmetic": "int16")");
    CHECK(desk.score->messages.size() == 1);
    CHECK_THAT(desk.warnings(), mentions(R"("one.wav" is not a 16-bit clip)"));
}

TEST_CASE("text that is not JSON gets its cause") {
    check_refusals("",
                   {
                       {R"({"duration": 1,})", "trailing comma"},
                       {R"({"duration": 1,5})", "decimal comma"},
                       {R"({'duration': 1})", "single quotes"},
                       {"{\u201cduration\u201d: 1}", "curly"},
                       {R"({duration: 1})", "double quotes"},
                       {R"({"events": [{"play": "sfx\one.wav"}]})", "forward slashes"},
                       {"{\"seed\": 1\n\"rate\": 8000}", "s.json:2"},
                       {R"({"events": [)", "ends early"},
                       {"{\"note\": \"caf\xe9 \"}", "UTF-8"},
                       {std::string("\xff\xfe{\0}\0", 6), "UTF-16"},
                       {" \n", "empty"},
                       {"```json\n{}\n```", "code fence"},
                       {"[]", "expected an object"},
                   },
                   "");
}

TEST_CASE("a scene saved on Windows loads, and every fault has its line") {
    Desk desk;
    CHECK(desk.faults_of_text("\xef\xbb\xbf{\r\n// a\r\n/* b */ \"events\": [{\"tone\": \" SAW\", \"gain\": \"-6 DB\", "
                              "\"note\": [1]}]}\r\n")
              .empty());

    try {
        desk.load(
            "\r\n\"events\": [\r\n{\"play\": \"gone.wav\"},\r\n{\"play\": \"one.wav\",\r\n\"pan\": 9\r\n, \"at\": "
            "\"x\"}],\r\n\"rate\": 1");
        FAIL("the scene loaded");
    } catch (const SceneError& error) {
        std::vector<std::pair<std::int64_t, std::string>> places;
        for (const Fault& fault : error.faults()) places.emplace_back(fault.line, fault.pointer);
        CHECK(places ==
              decltype(places){{3, "/events/0/play"}, {5, "/events/1/pan"}, {6, "/events/1/at"}, {7, "/rate"}});
    }
    CHECK(desk.load("\"events\": [\n{\"tone\": \"saw\"}]").fault_at(0, "endless").text() ==
          "s.json:2: /events/0: endless");
}

TEST_CASE("a scene's file is read, or refused by name") {
    Desk desk;
    const auto load = [&](const std::filesystem::path& path) { return scene::load(path, {}, desk.library); };
    CHECK(load(desk.folder.write("in/s.json", R"({"events": [{"play": "../one.wav"}]})"))->inputs.size() == 1);
    CHECK_THROWS_WITH(load(desk.folder / "gone.json"), mentions("gone.json: cannot read"));
    CHECK_THROWS_WITH(load(desk.folder / "in"), mentions("directory"));
    std::filesystem::resize_file(desk.folder / "in/s.json", (std::uintmax_t{256} << 20) + 1);
    CHECK_THROWS_WITH(load(desk.folder / "in/s.json"), mentions("256 MiB"));
}

}  // namespace mixdown::test
