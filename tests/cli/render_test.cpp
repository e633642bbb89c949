// What `mixdown render` writes, read back by other programs.
#include <cmath>

#include "cli/shell.h"

namespace mixdown::test {
namespace {

constexpr const char* kBusy = R"({"duration": 2, "fps": 25, "start_timecode": "10:00:00:00", "markers": {"cut": "30f"},
    "buses": {"music": {"lowpass": 900, "duck": {}}, "inner": {"parent": "dialog"}, "unused": {}},
    "master": {"loudness": -30},
    "events": [{"tone": "saw", "bus": "music"}, {"at": 0.5, "play": "noise.wav", "bus": "inner", "id": "line"}]})";

std::string probe(const std::string& name, const std::string& entries) {
    return "ffprobe -v error -of csv=p=0 -show_entries " + entries + " " + name;
}

}  // namespace

TEST_CASE_METHOD(Shell, "Each format holds the samples") {
    Signal steps = noise;
    for (float& sample : steps) sample = static_cast<float>(std::lround(sample * 32768)) / 32768;
    write_wav("steps.wav", steps);
    write("a.json", R"({"channels": 1, "events": [{"play": "steps.wav"}]})");
    const std::array<std::string, 3> formats[]{{"a.wav", "", "pcm_s24le"},
                                               {"b.WAV", "--format s16", "pcm_s16le"},
                                               {"c.wav", "--format F32", "pcm_f32le"},
                                               {"d.flac", "", "flac"}};
    for (const auto& [name, options, codec] : formats) {
        CHECK(ok(("mixdown a.json -o " + name).append(" ").append(options)).empty());
        CHECK(ok(probe(name, "stream=codec_name")) == codec + "\n");
        CHECK(same_bits(decoded(name), steps));
    }
    CHECK(ok("mixdown render - -o - < a.json | cat") == read("a.wav"));
    CHECK(ok("mixdown a.json --raw -o -").size() == 3 * steps.size());

    write("a.json", R"({"channels": 1, "events": [{"tone": "sine", "hz": 500, "gain": 0.5, "for": 1}]})");
    ok("mixdown a.json -o a.ogg && mixdown a.json -o b.ogg && cmp a.ogg b.ogg");
    CHECK(fit_sine(decoded("a.ogg"), 500).amplitude == Approx(0.5).epsilon(0.02));

    write("a.json", R"({"arithmetic": "int16", "events": [{"play": "steps.wav"}]})");
    CHECK(ok("mixdown a.json -o a.wav && " + probe("a.wav", "stream=codec_name")) == "pcm_s16le\n");
    CHECK_THAT(run("mixdown scene.json -o a.wav").err, mentions("a.wav: 0:04.000, 48000 Hz stereo"));
}

TEST_CASE_METHOD(Shell, "Ranges join into the whole, dither and loudness included") {
    write("a.json", kBusy);
    const std::string render = "mixdown a.json --format s16 --dither --raw -o - ";
    const std::string whole = ok(render);
    CHECK(whole.size() == 2 * kRate * 4);
    CHECK((ok(render + "--to 7f") + ok(render + "--from 7f --to cut") + ok(render + "--from 10:00:01:05 --to 9") ==
           whole));
    CHECK((ok("mixdown a.json --format s16 --raw -o -") != whole));
}

TEST_CASE_METHOD(Shell, "Variables, a seed and a duration replace the scene's") {
    write(
        "a.json",
        R"({"channels": 1, "vars": {"clip": "dc", "level": 1}, "events": [{"play": "${clip}.wav", "gain": "${level}"}]})");
    CHECK(samples("mixdown --var clip=click --var level=50% a.json --duration 2smp --raw --format f32 -o -") ==
          Signal{0.25F, 0});
}

TEST_CASE_METHOD(Shell, "A WAV file carries the timecode and the markers") {
    write("a.json", kBusy);
    ok("mixdown a.json --from 1 -o a.wav");
    CHECK(ok(probe("a.wav", "format_tags=time_reference")) == std::to_string(36'001LL * kRate) + "\n");
    CHECK(ok(probe("a.wav", "chapter=start:chapter_tags=title")) == "9600,cut\n");
}

TEST_CASE_METHOD(Shell, "Stems add up to the mix") {
    write("a.json", kBusy);
    const Signal mix = samples("mixdown a.json --format f32 --raw -o - --stems out/stems");
    CHECK(ok("ls out/stems") == "dialog.wav\nmusic.wav\nunused.wav\n");
    const Signal dialog = decoded("out/stems/dialog.wav");
    const Signal music = decoded("out/stems/music.wav");
    REQUIRE((dialog.size() == mix.size() && music.size() == mix.size()));
    CHECK(largest_error(mix, [&](double at) { return dialog[std::lround(at)] + music[std::lround(at)]; }) < 1e-7);

    write("a.json", R"({"master": {"limiter": {}}, "events": [{"play": "dc.wav", "gain": 3, "for": 0.1}]})");
    fails("mixdown a.json --stems out --strict", 2, "the stem \"effects\" clips");
    write("a.json", R"({"buses": {"../up": {}}, "duration": 1})");
    fails("mixdown a.json --stems out", 2, "../up");
}

TEST_CASE_METHOD(Shell, "The report describes the render") {
    write("a.json", kBusy);
    ok("mixdown a.json --report r.json");
    auto report = json("r.json");
    CHECK(report["frames"] == 2 * kRate);
    CHECK(report["rate"] == kRate);
    CHECK(report["channels"] == 2);
    CHECK(report["sha256"] == ok("mixdown hash a.json").substr(0, 64));
    CHECK(report["lufs"].get<double>() == Approx(-30).margin(0.1));
    const double peak_db = 20 * std::log10(peak(samples("mixdown a.json --raw --format f32 -o -")));
    CHECK(report["true_peak_db"].get<double>() == Approx(peak_db + 1.5).margin(1.5));
    CHECK(report["inputs"] == nlohmann::json::parse(R"([{"path": "noise.wav", "portable": true, "sha256": ")" +
                                                    ok("sha256sum noise.wav").substr(0, 64) + "\"}]"));
    CHECK(report["cues"].dump() ==
          R"([{"bus":"music","end":96000,"id":null,"loudness_gain_db":0.0,"source":"saw","start":0,"tempo":1},)"
          R"({"bus":"inner","end":72000,"id":"line","loudness_gain_db":0.0,"source":"noise.wav",)"
          R"("start":24000,"tempo":1}])");

    write("a.json", R"({"events": [{"stream": "-", "id": "a\"\n", "channels": 1, "gain": 0}]})");
    report = nlohmann::json::parse(ok("head -c 2001 /dev/zero | mixdown a.json --report -"));
    CHECK(report["streams"].dump() == R"([{"consumed":1000,"id":"a\"\n","source":"-","starved":0}])");
    CHECK((report["lufs"].is_null() && report["loudness_range"].is_null() && report["true_peak_db"].is_null()));
    CHECK_THAT(report["warnings"].dump(), mentions("silent"));

    write("a.json", R"({"master": {"limiter": null}, "events": [{"play": "click.wav", "gain": 3}]})");
    CHECK(nlohmann::json::parse(ok("mixdown a.json --report -"))["clipped_samples"] == 2);
}

TEST_CASE_METHOD(Shell, "The plot is well-formed, and names stay text") {
    const auto words = [&](const std::string& scene, const std::string& options = "") {
        write("a.json", scene);
        return ok("mixdown a.json --plot a.svg " + options + " && xmllint --xpath 'string(/)' a.svg");
    };
    const std::string busy = words(kBusy);
    for (const char* word : {"a.json", "music", "inner", "saw", "line", "cut", "10:00:01:00", "9 dB", "−30.0 LUFS"}) {
        CHECK_THAT(busy, mentions(word));
    }
    const std::string marked = words(R"({"markers": {"]]><m>": 0}, "buses": {"<x>&": {}},
        "events": [{"play": "dc.wav", "bus": "<x>&", "id": "\"><script>\u0001"}]})");
    for (const char* word : {"]]><m>", "<x>&", "\"><script>"}) CHECK_THAT(marked, mentions(word));
    CHECK_THAT(words(kBusy, "--from 1 --to '1s + 3smp'"), mentions("line"));
    CHECK_THAT(words(R"({"bpm": 120, "beats_per_bar": 3, "duration": 5})"), mentions("2bar + 1beat"));
    CHECK_THAT(words(R"({"fps": 29.97, "start_timecode": "00:00:59;00", "duration": 9})"), mentions("00:01:00;02"));
    CHECK_THAT(words(kBusy, "--from 1 --to 1"), mentions("0:00.000"));
    CHECK_THAT(words(R"({"events": []})"), mentions("master"));
}

TEST_CASE_METHOD(Shell, "The plot stays small for an hour and 100,000 cues") {
    write("a.json", R"({"rate": 8000, "channels": 1, "duration": 3600, "events": [)" +
                        numbered(R"({"at": @, "play": "click.wav", "id": "c@"})", 3000) +
                        R"(, {"play": "click.wav", "every": "36ms", "count": 97000, "bus": "music"}]})");
    ok("mixdown a.json --plot a.svg && xmllint --noout a.svg");
    CHECK(read("a.svg").size() < 100'000);
}

TEST_CASE_METHOD(Shell, "Make and Ninja read the depfile back") {
    const std::string builder = GENERATE("make -s", "ninja --quiet");
    write("Makefile", "out.wav:\n\tmixdown a.json -o $@ --depfile out.d && echo built\n-include out.d\n");
    write("build.ninja",
          "rule mix\n command = mixdown a.json -q -o $out --depfile out.d && echo built\n depfile = out.d\n"
          "build out.wav: mix\n");
    const std::vector<std::string> names{"a b.wav", "#1.wav",       "$x.wav", "100%.wav",
                                         "é:ü.wav", "take (2).wav", "~.wav",  "[a].wav"};
    std::string events;
    for (const std::string& name : names) {
        write(name, read("click.wav"));
        events += (events.empty() ? R"({"play": ")" : R"(, {"play": ")") + name + R"(", "gain": 0.1})";
    }
    write("a.json", R"({"events": [)" + events + "]}");
    const auto builds = [&] { return ok("unset MAKEFLAGS; " + builder).find("built") != std::string::npos; };
    const auto date = [&](const std::string& name, int hours) {
        last_write_time(path() / name, std::filesystem::file_time_type::clock::now() + std::chrono::hours(hours));
    };
    CHECK(builds());
    CHECK_FALSE(builds());
    for (const std::string& name : names) {
        INFO(name);
        date(name, 1);
        CHECK(builds());
        date(name, -1);
    }
    write("a.wav", "the pattern [a].wav matches this");
    ok("mixdown a.json -o out.wav --depfile out.d");
    date("[a].wav", 1);
    CHECK(builds());

    write("a.json", R"({"events": [{"play": "click.wav"}]})");
    remove(path() / "a b.wav");
    CHECK(builds());

    write("a.json", R"({"events": [{"play": "a;b.wav"}]})");
    write("a;b.wav", read("click.wav"));
    fails("mixdown a.json -o out.wav --depfile out.d", 2, "a;b.wav");
}

TEST_CASE_METHOD(Shell, "The mix goes under a video's own picture") {
    write(
        "a.json",
        R"({"channels": 1, "declick": 0, "markers": {"cut": "25f"}, "events": [{"at": "cut", "tone": "sine", "gain": 0.5}]})");
    ok("ffmpeg -v error -f lavfi -i testsrc=size=32x32:rate=25:duration=2 -c:v mpeg4 ./-p:1.mp4");
    ok("mixdown a.json --video ./-p:1.mp4 -o out.mkv");
    const Signal sound = decoded("out.mkv");
    REQUIRE(sound.size() == 2 * kRate);
    CHECK(peak(std::span(sound).first(kRate)) == 0);
    CHECK(fit_sine(std::span(sound).last(kRate), 440).amplitude == Approx(0.5).epsilon(0.001));
    CHECK(ok(probe("out.mkv", "stream=codec_name:chapter=id")) == "mpeg4\npcm_s24le\n");
    const std::string picture = " -v error -map 0:v -c copy -f md5 -";
    CHECK(ok("ffmpeg -i out.mkv" + picture) == ok("ffmpeg -i ./-p:1.mp4" + picture));

    fails("mixdown a.json --video out.mkv -o out.mkv", 2, "would overwrite");
    fails("mixdown a.json --video gone.mp4 -o x.mp4", 2, "gone.mp4");
    fails("PATH=${PATH%%:*} mixdown a.json --video out.mkv -o x.mp4", 2, "ffprobe");
}

}  // namespace mixdown::test
