// The call itself, and every command but render.
#include "cli/shell.h"

namespace mixdown::test {

TEST_CASE_METHOD(Shell, "A faulty call is refused with its cause") {
    const std::pair<const char*, const char*> calls[]{
        {"", "--help"},
        {"rendr scene.json", "render"},
        {"scene.json", "nothing to write"},
        {"gone.json -o x.wav", "gone.json"},
        {"scene.json -o ''", "empty"},
        {"scene.json -o x.wav --stem s", "no option --stem; did you mean \"--stems\"?"},
        {"scene.json x.wav", "after -o"},
        {"scene.json -o x.wav --format s32", "s16, s24 or f32"},
        {"scene.json -o x.wav --seed -1", "--seed"},
        {"scene.json -o x.wav --seed 18446744073709551616", "--seed"},
        {"scene.json -o x.wav --threads 0", "--threads"},
        {"scene.json -o x.wav --block 1.5", "--block"},
        {"scene.json -o x.wav --simd mmx", "scalar"},
        {"scene.json -o x.wav --var lang", "NAME=VALUE"},
        {"scene.json -o x.wav --duration soon", "--duration"},
        {"scene.json -o x.wav --from nowhere", "--from"},
        {"scene.json -o x.wav --from 5", "past the scene's end"},
        {"scene.json -o x.wav --from 2 --to 1", "before --from"},
        {"scene.json -o x.aiff", ".flac"},
        {"scene.json -o x.mp4", "--video"},
        {"scene.json -o x.raw", "--raw"},
        {"scene.json -o x.flac --format f32", "FLAC"},
        {"scene.json -o x.wav --video dc.wav --keep-sound", ".mp4"},
        {"scene.json -o - --depfile x.d", "--depfile"},
        {"scene.json -o - --report -", "standard output"},
        {"scene.json -o x --report ./x", "two outputs"},
        {"scene.json --stems -", "folder"},
        {"scene.json -o x.wav --from=-1", "before the start"},
        {"hash", "SCENE"},
        {"diff dc.wav", "two sound files"},
        {"diff dc.wav gone.wav", "gone.wav"},
        {"golden", "update"},
        {"golden update -", "standard input"},
    };
    for (const auto& [arguments, cause] : calls) fails(std::string("mixdown ") + arguments, 2, cause);
}

TEST_CASE_METHOD(Shell, "Every command has help, and the program a version") {
    const std::string overview = ok("mixdown --help");
    for (const std::string command : {"render", "check", "hash", "golden", "diff", "schema", "info"}) {
        CHECK_THAT(overview, mentions("\n  " + command + " "));
        CHECK_THAT(ok("mixdown help " + command), mentions("Usage: mixdown " + command));
    }
    CHECK_THAT(ok("mixdown golden check -h"), mentions("--junit"));
    ok("mixdown info --json > info.json");
    const auto info = json("info.json");
    CHECK(ok("mixdown --version") == "mixdown " + info.at("version").get<std::string>() + "\n");
    CHECK(info.at("simd").back() == "scalar");
    CHECK(info.at("libraries").contains("highway"));
    CHECK_THAT(ok("mixdown info"), mentions("scalar"));
    CHECK(nlohmann::json::parse(ok("mixdown schema")).at("properties").contains("events"));
}

TEST_CASE_METHOD(Shell, "The hash is that of the raw float samples, under any speed option") {
    write("a.json", R"({"duration": 1, "events": [{"tone": "pink"}, {"play": "noise.wav", "pitch": 1.3}]})");
    for (const std::string options : {"", "--seed 3", "--duration 250ms", "--from 0.25 --to 0.5"}) {
        const std::string sum = ok("mixdown a.json --format f32 --raw -o - " + options + " | sha256sum");
        CHECK(ok("mixdown hash - < a.json " + options) == sum);
        CHECK(ok("mixdown hash a.json --threads 3 --block 77 --simd scalar " + options) ==
              sum.substr(0, 66) + "a.json\n");
    }
    CHECK(ok("mixdown hash a.json --seed 3") != ok("mixdown hash a.json"));
    CHECK(ok("mixdown hash a.json --seed 010") == ok("mixdown hash a.json --seed 10"));

    const Ran several = run("mixdown hash gone.json a.json");
    CHECK(several.status == 2);
    CHECK(several.out == ok("mixdown hash a.json"));
    CHECK(ok(R"(cp a.json $'b\n.json' && mixdown hash b*)") == "\\" + several.out.substr(0, 66) + "b\\n.json\n");
}

TEST_CASE_METHOD(Shell, "The order of an object's keys changes no bit") {
    const auto hash = [&](const std::string& buses) {
        write("a.json", R"({"duration": 0.1, "buses": {)" + buses + R"(}, "events": [{"tone": "pink", "gain": 0.2},
            {"tone": "saw", "bus": "a", "gain": 0.1}, {"tone": "sine", "bus": "b", "gain": 0.3}]})");
        return ok("mixdown hash a.json");
    };
    CHECK(hash(R"("a": {}, "b": {})") == hash(R"("b": {}, "a": {})"));
    CHECK(hash(R"("a": {}, "b": {}, "effects": {"sends": {"a": 0.3, "b": 0.7}})") ==
          hash(R"("a": {}, "b": {}, "effects": {"sends": {"b": 0.7, "a": 0.3}})"));
}

TEST_CASE_METHOD(Shell, "Check lists every fault of every scene, with its line") {
    write("a.json", "{\"events\": [\n{\"play\": \"gone.wav\"},\n{\"tone\": \"sin\", \"for\": 1}]}");
    write("b.json", "{\"events\": [" + numbered(R"({"play": "dc.wav", "pan": 2@})", 30) + "]}");
    for (const char* fault : {"a.json:2: error: /events/0", "a.json:3: error: /events/1", "/events/29/pan"}) {
        fails("mixdown check a.json b.json", 2, fault);
    }
    fails("mixdown b.json -o x.wav", 2, "and 10 more");
    CHECK(ok("mixdown check scene.json") == "scene.json: ok, 0:04.000, 2 files\n");
    CHECK(ok("mixdown check -q scene.json").empty());
    CHECK_THAT(run("mixdown check .").out, mentions("scene.json: ok"));

    write("c.json", R"({"events": [{"stream": "-"}]})");
    CHECK_THAT(ok("mixdown check c.json"), mentions("depends on a stream"));
    write("c.json", R"({"events": [{"play": "noise.m4a"}]})");
    CHECK_THAT(ok("ffmpeg -v error -i noise.wav noise.m4a && mixdown check c.json"), mentions("not portable"));
}

TEST_CASE_METHOD(Shell, "Warnings show, hide with --quiet, and fail with --strict") {
    write("loud.json", R"({"events": [{"play": "dc.wav", "gain": 3, "for": 0.1}]})");
    for (const std::string call : {"loud.json -o x.wav --stems stems", "hash loud.json", "golden update loud.json"}) {
        fails("mixdown " + call + " --strict", 2, "loud.json: warning: the mix goes 3.52 dB over");
        CHECK_THAT(run("mixdown " + call).err, mentions("warning: the mix goes 3.52 dB over"));
        const Ran quiet = run("mixdown " + call + " --quiet");
        CHECK(quiet.status == 0);
        CHECK(quiet.err.empty());
    }
}

TEST_CASE_METHOD(Shell, "Diff gives the first and the largest difference") {
    Signal other = noise;
    other[31'337] += 0.01F;
    other[40'000] = noise[40'000] + 0.5F;
    write_wav("other.wav", other);
    const Ran differing = run("mixdown diff noise.wav other.wav");
    CHECK(differing.status == 1);
    CHECK_THAT(differing.out, mentions("first difference: frame 31337 (0:00.652)"));
    CHECK_THAT(differing.out, mentions("largest difference: 0.5 (-6.0 dBFS) at frame 40000"));
    CHECK_THAT(run("mixdown diff dc.wav click.wav").out, mentions("192000 and 1 frames"));
    CHECK(ok("mixdown diff noise.wav noise.wav").empty());
}

TEST_CASE_METHOD(Shell, "A golden passes on equal samples, and says what changed") {
    CHECK(run("mixdown golden check scene.json").status == 1);
    CHECK(ok("mixdown golden update .") == "new     golden/scene.golden.json\n");
    CHECK(ok("mixdown golden update scene.json ./scene.json") == "same    golden/scene.golden.json\n");
    ok("cp noise.wav copy.wav && sed s/noise.wav/copy.wav/ scene.json > s && mv s scene.json");
    CHECK(ok("mixdown golden check . --threads 2 --block 999 --simd scalar") == "ok      scene.json\n");
    ok("mixdown golden update .");

    Signal nudged = noise;
    nudged[30'000] += 1e-6F;
    write_wav("copy.wav", nudged);
    write("broken.json", "{");
    const Ran failed = run("mixdown golden check scene.json");
    CHECK(failed.status == 1);
    for (const char* finding : {"second 3", "\"dialog\"", "\"copy.wav\""}) CHECK_THAT(failed.out, mentions(finding));
    CHECK(run("mixdown golden check . --junit junit.xml").status == 2);
    CHECK(ok("xmllint --xpath 'concat(count(//failure), count(//error), //testsuite/@tests)' junit.xml") == "112\n");
    fails("mixdown golden check golden", 2, "no scene");
}

TEST_CASE_METHOD(Shell, "A golden keeps the options that it was made with") {
    write("fr/a.json", R"({"vars": {"hz": 440}, "events": [{"tone": "saw", "hz": "${hz}", "gain": 0.1},
                           {"tone": "white", "gain": 0.1}]})");
    ok("mixdown golden update fr --dir kept --seed 5 --var hz=100 --duration 0.1");
    CHECK(json("kept/fr/a.golden.json").at("sha256") ==
          ok("mixdown hash fr/a.json --seed 5 --var hz=100 --duration 0.1").substr(0, 64));
    ok("cd fr && mixdown golden check a.json --dir ../kept");
    CHECK(ok("mixdown golden update fr --dir kept") == "same    kept/fr/a.golden.json\n");
    const Ran other = run("mixdown golden check fr --dir kept --seed 6");
    CHECK(other.status == 1);
    CHECK_THAT(other.out, mentions("options"));
}

TEST_CASE_METHOD(Shell, "Names cannot drive the terminal, and samples never go to it") {
    write("a.json", R"({"events": [{"play": "\u001b[2J\n.wav"}]})");
    fails("mixdown check a.json", 2, "[2J");
    CHECK(run("mixdown check a.json").err.find('\033') == std::string::npos);
    const Ran ran = run("script -qec 'mixdown scene.json -o -' /dev/null");
    CHECK(ran.status == 2);
    CHECK_THAT(ran.out, mentions("is a terminal"));
}

}  // namespace mixdown::test
