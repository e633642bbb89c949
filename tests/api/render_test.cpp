#include "mixdown/render.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <locale>

#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {
namespace {

/// One second in mono, with state before any range: a filter and the limiter.
Scene two_buses() {
    return Scene::from_json(R"({"rate": 8000, "channels": 1, "duration": 1, "markers": {"hit": 0.25},
        "master": {"limiter": {}}, "buses": {"low": {"lowpass": 900}, "high": {}},
        "events": [{"tone": "saw", "hz": 110, "gain": 0.25, "bus": "low"},
                   {"tone": "sine", "hz": 1000, "gain": 0.25, "bus": "high"}]})");
}

Signal samples_in(const ScratchFolder& folder, const std::string& file) {
    const std::string json = R"({"rate": 8000, "channels": 1, "events": [{"play": ")" + file + R"("}]})";
    return render_samples(Scene::from_json(json, folder.path())).samples;
}

}  // namespace

TEST_CASE("the hash is the SHA-256 of the samples, on any number of threads") {
    // That of four zero bytes.
    CHECK(render_scene(Scene::from_json(R"({"channels": 1, "duration": "1smp"})")).sha256 ==
          "df3f619804a92fdb4057192dc43dd748ea778adc52bc498ce80524c014b81119");
    const RenderResult result = render_scene(two_buses());
    CHECK(result.rate == 8'000);
    CHECK(result.channels == 1);
    CHECK(result.frames == 8'000);
    CHECK(result.samples.empty());
    CHECK(result.report.empty());
    CHECK(render_scene(two_buses(), {.threads = 3}).sha256 == result.sha256);
}

TEST_CASE("the caller's rounding mode changes no bit, and is kept") {
    const std::string usual = render_scene(two_buses(), {.threads = 2}).sha256;
    std::fesetround(FE_UPWARD);
    const std::string rounded_up = render_scene(two_buses(), {.threads = 2}).sha256;
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(rounded_up == usual);
    CHECK(mode == FE_UPWARD);
}

TEST_CASE("the caller's locale changes no bit of the mix or of the report") {
    struct Continental final : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::string usual = render_scene(two_buses(), {.keep_report = true}).report;
    const std::locale before = std::locale::global(std::locale(std::locale(), new Continental));
    const std::string continental = render_scene(two_buses(), {.keep_report = true}).report;
    std::locale::global(before);
    CHECK(continental == usual);
}

TEST_CASE("a mix that misses its expectations ships nothing") {
    const ScratchFolder folder;
    const Scene scene = Scene::from_json(R"({"expect": {"duration": [2, 3]}, "events": [{"tone": "sine", "for": 1}]})");
    CHECK_THROWS_AS(render_scene(scene, {.output = folder / "out.wav"}), MissedExpectations);
    CHECK_FALSE(std::filesystem::exists(folder / "out.wav"));
}

TEST_CASE("a range has the bits that it has in the whole") {
    const Signal whole = render_samples(two_buses()).samples;
    const RenderResult part = render_scene(two_buses(), {.from = "hit", .to = "0.5s", .keep_samples = true});
    CHECK(part.first_frame == 2'000);
    CHECK(part.frames == 2'000);
    CHECK(same_bits(part.samples, Signal(whole.begin() + 2'000, whole.begin() + 4'000)));
    CHECK_THROWS_WITH(render_scene(two_buses(), {.from = "2s"}), mentions("past the scene's end"));
}

TEST_CASE("the stems add up to the mix, and the report describes it") {
    const ScratchFolder folder;
    const RenderResult result = render_scene(two_buses(), {.output = folder / "mix.wav",
                                                           .stems = folder / "stems",
                                                           .report = folder / "report.json",
                                                           .plot = folder / "plot.svg",
                                                           .format = RenderOptions::Format::f32,
                                                           .keep_samples = true,
                                                           .keep_report = true});
    CHECK(same_bits(samples_in(folder, "mix.wav"), result.samples));
    const Signal low = samples_in(folder, "stems/low.wav");
    const Signal high = samples_in(folder, "stems/high.wav");
    REQUIRE(low.size() == result.samples.size());
    REQUIRE(high.size() == result.samples.size());
    CHECK(largest_error(result.samples, [&](double frame) {
              return low[static_cast<std::size_t>(frame)] + high[static_cast<std::size_t>(frame)];
          }) < 1e-6);
    CHECK(folder.read("report.json") == result.report);
    CHECK_THAT(result.report, mentions(result.sha256));
    CHECK_THAT(folder.read("plot.svg"), mentions("<svg"));
}

TEST_CASE("progress rises to 1") {
    std::vector<double> shares;
    const auto note = [&](std::string_view /*pass*/, double share) {
        shares.push_back(share);
        return true;
    };
    Scene scene = two_buses();
    scene.duration = "20s";
    render_scene(scene, {.threads = 2, .progress = note});
    REQUIRE(shares.size() > 2);
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.front() < 0.5);
    CHECK(shares.back() == 1);
}

TEST_CASE("a cancelled job leaves no file, and keeps the old one") {
    const ScratchFolder folder;
    Scene scene = two_buses();
    scene.duration = "20s";
    const double stop_at = GENERATE(0.0, 0.5, 1.0);
    const RenderOptions options{.output = folder.write("mix.wav", "old"),
                                .stems = folder / "stems",
                                .report = folder / "report.json",
                                .progress = [&](std::string_view /*pass*/, double share) { return share < stop_at; }};
    CHECK_THROWS_AS(render_scene(scene, options), Cancelled);
    CHECK(folder.names() == std::vector<std::string>{"mix.wav"});
    CHECK(folder.read("mix.wav") == "old");
}

TEST_CASE("every error comes with its place") {
    const ScratchFolder folder;
    const Scene scene = Scene::from_file(folder.write("scene.json", R"({"events": [
        {"tone": "sine", "for": 1, "gian": 1},
        {"play": "missing.wav"}]})"));
    std::vector<Diagnostic> errors;
    SECTION("from a check") { errors = check_scene(scene); }
    SECTION("from a render") {
        try {
            render_scene(scene);
        } catch (const InvalidScene& invalid) {
            errors = invalid.errors();
        }
    }
    REQUIRE(errors.size() == 2);
    CHECK(errors[0].level == Diagnostic::Level::error);
    CHECK(errors[0].file == scene.file.string());
    CHECK(errors[0].line == 2);
    CHECK(errors[0].pointer == "/events/0/gian");
    CHECK(errors[1].line == 3);
    CHECK_THAT(errors[1].message, mentions("missing.wav"));
}

TEST_CASE("a check finds nothing in a good scene, and does not throw for a missing one") {
    CHECK(check_scene(two_buses()).empty());
    const ScratchFolder folder;
    const std::vector<Diagnostic> found = check_scene(Scene::from_file(folder / "none.json"));
    REQUIRE(found.size() == 1);
    CHECK(found[0].level == Diagnostic::Level::error);
}

TEST_CASE("a warning about the scene's text is listed with its file, and one about the mix without") {
    const ScratchFolder folder;
    Scene scene = Scene::from_file(folder.write("scene.json", R"({"duration": 0.1})"));
    scene.vars["x"] = "1";
    const std::string unused = scene.file.string() + R"(: the scene has no variable "x" to replace)";
    CHECK(render_samples(scene).warnings == std::vector<std::string>{unused, "the mix is silent"});

    const RenderResult result = render_scene(scene, {.keep_report = true});
    CHECK_THAT(result.report, mentions(scene.file.string() + ": the scene has no var"));
    CHECK_THAT(result.report, mentions(R"("the mix is silent")"));
    REQUIRE(result.diagnostics.size() == 2);
    CHECK(result.diagnostics[1].level == Diagnostic::Level::warning);

    CHECK_THROWS_AS(render_scene(scene, {.output = folder / "mix.wav", .strict = true}), Error);
    CHECK(folder.names() == std::vector<std::string>{"scene.json"});
}

TEST_CASE("the library refuses what the command refuses, in its own spelling") {
    const ScratchFolder folder;
    const auto refusal = [](const RenderOptions& options) -> std::string {
        try {
            render_scene(two_buses(), options);
        } catch (const Error& error) {
            return error.what();
        }
        return "";
    };
    CHECK(refusal({.stems_limited = true}) == R"("stems_limited" needs "stems")");
    CHECK(refusal({.from = "2"}).starts_with(R"("from", at 0:02)"));
    CHECK(refusal({.threads = -1}).starts_with(R"("threads" takes a whole number)"));
    CHECK(refusal({.solo = {"a --to"}}).find(R"("a --to")") != std::string::npos);
    CHECK(refusal({.output = folder / "talk.srt"}).starts_with("cannot write"));
    CHECK(!std::filesystem::exists(folder / "talk.srt"));
}

TEST_CASE("a scene's channels can be replaced") {
    Scene scene = two_buses();
    scene.channels = "5.1";
    CHECK(render_scene(scene).channels == 6);
}

}  // namespace mixdown::test
