// Limits, and failures that lose nothing.
#include <csignal>

#include "cli/shell.h"

namespace mixdown::test {
namespace {

/// Sanitizers and emulators reserve far more addresses than the program uses.
const std::string kOneGibibyte = MIXDOWN_RESERVES_ADDRESSES ? "" : "ulimit -v 1048576; ";

class OldOutputs : public Shell {
public:
    OldOutputs() {
        for (const char* name : {"out.wav", "r.json", "p.svg", "out.d", "junit.xml", "stems/music.wav"})
            write(name, "yesterday");
        ok("mixdown golden update scene.json --duration 1");
    }

    const std::string render = "mixdown scene.json --report r.json --plot p.svg ";
};

}  // namespace

TEST_CASE_METHOD(Shell, "Each limit is refused by name, in little memory") {
    const auto events = [](const std::string& list) { return R"({"events": [)" + list + "]}"; };
    const std::pair<std::string, const char*> scenes[]{
        {R"({"note": )" + std::string(200'000, '['), "64"},
        {events(R"({"play": "click.wav", "every": "1smp", "count": 4000000000})"), "10 million events"},
        {events(R"({"play": "click.wav", "every": "1smp", "until": 300})"), "10 million events"},
        {events(R"({"play": "dc.wav", "every": "1smp", "count": 65537})"), "65536 voices"},
        {R"({"duration": 1, "buses": {)" + numbered(R"("bus@": {})", 1025) + "}}", "1024 buses"},
        {R"({"duration": "100:00:00.001"})", "100 hours"},
        {R"({"duration": 1e300})", "100 hours"},
        {events(R"({"at": 359999, "play": "dc.wav"})"), "100 hours"},
        {events(R"({"at": 360001, "play": "click.wav"})"), "100 hours"},
        {events(R"({"tone": "sine"})"), "never ends"},
    };
    for (const auto& [scene, limit] : scenes) {
        write("a.json", scene);
        for (const char* call : {"mixdown check a.json", "mixdown a.json -o x.wav"})
            fails(kOneGibibyte + call, 2, limit);
    }
    std::filesystem::resize_file(path() / "a.json", (256 << 20) + 1);
    fails(kOneGibibyte + "mixdown a.json -o x.wav", 2, "256 MiB");
    fails(kOneGibibyte + "cat a.json | mixdown - -o x.wav", 2, "256 MiB");
    fails(kOneGibibyte + "mixdown scene.json -o x.wav --duration 101:00:00", 2, "100 hours");
}

TEST_CASE_METHOD(Shell, "What is just within the limits renders") {
    const auto frames = [&](const std::string& scene, const std::string& options = "") {
        write("a.json", scene);
        return samples(kOneGibibyte + "ulimit -n 128; mixdown a.json --raw --format f32 -o - " + options).size() / 2;
    };
    CHECK(frames(R"({"duration": "1smp", "buses": {)" + numbered(R"("bus@": {})", 1021) + "}}") == 1);
    CHECK(frames(R"({"events": [{"at": 359996, "play": "dc.wav"}]})", "--from 359999") == kRate);
    CHECK(frames(R"({"events": [{"play": "click.wav", "id": "c0"},)" +
                 numbered(R"({"at": "c^.end", "play": "click.wav", "id": "c@"})", 20'000) + "]}") == 20'001);
    for (int file = 1; file <= 300; ++file) write_wav(std::to_string(file) + ".wav", Signal{0.25F});
    CHECK(frames(R"({"events": [)" + numbered(R"({"at": "^smp", "play": "@.wav"})", 300) + "]}") == 300);
}

TEST_CASE_METHOD(OldOutputs, "A full disk leaves the old outputs") {
    for (const char* outputs : {"-o out.wav --depfile out.d --stems stems", "--stems new/stems", "-o out.flac"}) {
        fails("ulimit -f 50; " + render + outputs, 3, "too large");
    }
    // The limit would hold for the captured messages too, so they go through a pipe. It is one byte, since at none
    // ThreadSanitizer's own scratch file would end the program before it begins.
    for (const char* call :
         {"scene.json --report r.json", "scene.json --plot p.svg", "golden update scene.json --duration 2",
          "golden update scene.json --dir new", "golden check scene.json -q --junit junit.xml"}) {
        fails(std::string("prlimit --fsize=1 mixdown ") + call + " 2>&1 | cat >&2", 3, "too large");
    }
    fails(render + "-o /dev/full --stems stems", 3, "space");
    fails("mixdown hash scene.json > /dev/full", 3, "standard output");
    fails(render + "-o gone/out.wav --stems new", 3, "gone/out.wav");
    fails(render + "-o stems", 3, "stems");
    fails(render + "--stems out.wav", 3, "out.wav");
}

TEST_CASE_METHOD(OldOutputs, "A closed pipe leaves the old outputs") {
    fails(render + "--stems new/stems -o - | head -c 100 > /dev/null", 3, "standard output");
}

TEST_CASE_METHOD(OldOutputs, "A signal leaves the old outputs") {
    const int number = GENERATE(SIGINT, SIGTERM, SIGHUP);
    const std::string kill = "kill -" + std::to_string(number) + " $$; ";
    ok("mkfifo pipe stems/dialog.wav");
    // The render cannot end while its pipe is full, so the signal finds it half done.
    const std::string reader = "{ head -c 300000; " + kill + "cat; } > /dev/null < ";
    fails(reader + "pipe & exec " + render + "-o pipe --stems new/stems", 128 + number, "");
    fails(reader + "stems/dialog.wav & exec " + render + "-o out.wav --depfile out.d --stems stems", 128 + number, "");

    write("a.json", R"({"events": [{"stream": "pipe"}]})");
    fails("{ head -c 300000 /dev/zero; " + kill + "} > pipe & exec mixdown golden update a.json", 128 + number, "");
}

TEST_CASE_METHOD(Shell, "An input is never overwritten") {
    ok("ln -s noise.wav link.wav && ln noise.wav hard.wav && mkdir in && ln dc.wav in/music.wav");
    for (const char* output : {"-o ./noise.wav", "-o link.wav", "-o hard.wav", "-o in/../dc.wav", "--stems in",
                               "--report scene.json", "-o x.wav --depfile scene.json"}) {
        fails(std::string("mixdown scene.json ") + output, 2, "would overwrite the input");
    }
    fails("mixdown - --report scene.json < scene.json", 2, "would overwrite the input");
    fails("mixdown scene.json -o - >> noise.wav", 2, "would overwrite the input");
    write("a.json", R"({"events": [{"stream": "-"}]})");
    fails("mixdown a.json -o click.wav < click.wav", 2, "would overwrite the input");

    ok("mixdown golden update scene.json");
    for (const char* input : {"scene.json", "noise.wav", "golden/scene.golden.json"}) {
        fails(std::string("mixdown golden check -q scene.json --junit ") + input, 2, "must end in .xml");
    }
}

TEST_CASE_METHOD(Shell, "A FIFO, a device and a link are written through") {
    ok("mixdown scene.json -o plain.wav && mkfifo pipe && ln -s target.wav link.wav");
    ok("mixdown scene.json -o pipe & cmp pipe plain.wav && wait $! && test -p pipe");
    ok("mixdown scene.json -o link.wav && test -L link.wav && cmp target.wav plain.wav");
    ok("mixdown scene.json -o /dev/stdout | cmp - plain.wav");
}

}  // namespace mixdown::test
