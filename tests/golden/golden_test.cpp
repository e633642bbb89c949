#include "golden/golden.h"

#include <cmath>
#include <random>

#include "base/errors.h"
#include "golden/capture.h"
#include "golden/difference.h"
#include "golden/explain.h"
#include "golden/junit.h"
#include "golden/places.h"
#include "scene/compile/load.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {
namespace {

namespace fs = std::filesystem;
using golden::Golden;

std::string replaced(std::string text, const std::string& part, const std::string& by) {
    return text.replace(text.find(part), part.size(), by);
}

Golden parsed(const std::string& text) { return std::get<Golden>(golden::from_json(text, "g")); }

class Archive : public ScratchFolder {
public:
    Archive() { write_wav("line.wav", noise(8000), 1, 8000); }

    [[nodiscard]] Golden capture(const std::string& text, const golden::GoldenOptions& options = {},
                                 render::SpeedOptions speed = {}) const {
        audio::ClipLibrary library;
        const Path file = write("scene.json", text);
        const auto score = scene::load(file, {options.seed, options.duration, options.vars}, library);
        Golden made = golden::capture(*score, library, {file.parent_path(), speed}).golden;
        made.options = options;
        return made;
    }

    /// What `check` says once `part` of the scene has been replaced.
    [[nodiscard]] std::string after_edit(const Golden& kept, const std::string& part, const std::string& by) const {
        const Golden made = capture(replaced(scene, part, by));
        std::string text = golden::matches(kept, made) ? "match\n" : "";
        for (const std::string& line : text.empty() ? golden::explain(kept, made) : std::vector<std::string>{})
            text += line + "\n";
        return text;
    }

    const std::string scene =
        R"({"rate": 8000, "duration": 25, "master": {"loudness": -30}, "buses": {"inner": {"parent": "dialog"}},
        "events": [{"tone": "pink", "bus": "music", "for": 3}, {"at": 21.5, "play": "line.wav", "bus": "inner", "gain": 1}]})";
};

}  // namespace

TEST_CASE_METHOD(Archive, "A golden reads back as it was written, and depends on no speed option") {
    const golden::GoldenOptions options{UINT64_MAX, "23s", {{"é\"", "a\nb"}}};
    const std::string with_var = replaced(scene, "{", R"({"vars": {"é\"": 0}, )");
    const Golden made = capture(with_var, options);
    CHECK(made.frames == 23 * 8000);
    CHECK(made.buses.at("music").size() == 3);
    CHECK(made.buses.at("inner").at(20) == golden::kSilentSecond);
    CHECK((parsed(golden::to_json(made)) == made));
    for (const render::SpeedOptions speed : {render::SpeedOptions{1, 8000}, {2, 333}, {3, 65'536}})
        CHECK((capture(with_var, options, speed) == made));
    CHECK(golden::to_json(made).size() < 1800);
}

TEST_CASE_METHOD(Archive, "The rows of a batch read back, whatever they share") {
    const Golden plain = capture(scene);
    Golden without_outline = plain;
    without_outline.outline.reset();
    const std::vector<Golden> kinds{plain, without_outline, capture(replaced(scene, "21.5", "2")),
                                    capture(replaced(scene, "\"play\": \"line.wav\"", "\"tone\": \"sine\""))};
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        golden::BatchGolden batch{"rows.csv"};
        for (int row = 0; row <= round % 4; ++row)
            batch.rows.push_back({std::to_string(row), kinds[random() % kinds.size()]});
        CHECK((std::get<golden::BatchGolden>(golden::from_json(golden::to_json(batch), "g")) == batch));
    }
}

TEST_CASE_METHOD(Archive, "A mismatch is traced to its second, bus and input") {
    const Golden kept = capture(scene);
    const std::array<const char*, 3> edits[]{
        {"\"gain\": 1", "\"gain\": \"0dB\", \"note\": 1", "match"},
        {"\"gain\": 1", "\"gain\": 0.5", "second 21 (0:21 to 0:22), on the buses \"dialog\", \"inner\"\n"},
        {"\"gain\": 1", "\"gain\": 9", "the loudness gain was"},
        {"\"for\": 3", "\"for\": 2.5", "second 2 (0:02 to 0:03), on the bus \"music\"\n"},
        {"-30", "-30, \"gain\": [[22, 1], [23, 0]]", "second 22 (0:22 to 0:23), on the bus \"master\"\n"},
        {"-30", "-31", "every bus is as it was"},
        {"25", "26", "the length was 200000 frames (0:25.000) and is 208000"},
        {"8000", "16000", "the rate was 8000 Hz and is 16000 Hz"},
        {"8000", "8000, \"channels\": 1", "now mono"},
        {"\"play\": \"line.wav\"", "\"tone\": \"sine\"", "\"line.wav\" is no longer used"},
    };
    for (const auto& [part, by, finding] : edits) CHECK_THAT(after_edit(kept, part, by), mentions(finding));

    write_wav("other.wav", noise(8000, 2), 1, 8000);
    CHECK_THAT(after_edit(kept, "line.wav", "other.wav"), mentions("\"other.wav\" is new"));
    fs::rename(path() / "other.wav", path() / "line.wav");
    CHECK_THAT(after_edit(kept, "", ""), mentions("\"line.wav\" has other samples"));
}

TEST_CASE_METHOD(Archive, "A damaged golden is refused with its cause") {
    const Golden made = capture(scene);
    const std::string text = golden::to_json(made);
    const std::pair<std::string, const char*> damaged[]{
        {"", "g.json: not a golden"},
        {text.substr(0, text.size() / 2), "golden update"},
        {std::string(100'000, '['), "nested"},
        {replaced(text, "\n  \"sha256\"", "\n<<<<<<< HEAD\n"), "merge conflict"},
        {replaced(text, "\"golden\": 3", "\"golden\": 4"), "later mixdown"},
        {replaced(text, "8000", "0"), "\"rate\""},
        {replaced(text, "200000", "-1"), "\"frames\""},
        {replaced(text, "\"20\"", "\"4000000000\""), "past its end"},
        {replaced(text, "\"20\": \"", "\"20\": \"x"), "damaged"},
        {replaced(text, "\"inputs\"", "\"imputs\""), "inputs"},
    };
    for (const auto& [bytes, cause] : damaged) CHECK_THROWS_WITH(golden::from_json(bytes, "g.json"), mentions(cause));

    std::string from_windows = "\xEF\xBB\xBF";
    for (const char letter : text) from_windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    CHECK((parsed(from_windows) == made));

    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::string mangled = text;
        mangled[random() % text.size()] = static_cast<char>(random());
        try {
            golden::explain(parsed(mangled), made);
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 350);
}

TEST_CASE_METHOD(ScratchFolder, "A folder's scenes are its JSON files that have events or do not parse") {
    write("a.json", "\xEF\xBB\xBF// comment\n{\"events\": []}");
    write("deep/B.JSON", R"({"rate": 8000, "events": []})");
    write("deep/broken.json", "{\"rate\": ");
    write("package.json", R"({"scripts": {"events": 1}})");
    for (const char* name : {".hidden/c.json", "c.golden.json", "c.txt"}) write(name, R"({"events": []})");
    CHECK(golden::find_scenes({path(), path() / "./a.json"}) ==
          std::vector{path() / "a.json", path() / "deep/B.JSON", path() / "deep/broken.json"});
    fs::create_directory(path() / "empty");
    CHECK_THROWS_WITH(golden::find_scenes({path() / "empty"}), mentions("no scene"));
}

TEST_CASE_METHOD(ScratchFolder, "A golden's path mirrors its scene's") {
    CHECK(golden::golden_path("scenes/fr/trailer.json", "golden") == "golden/scenes/fr/trailer.golden.json");
    CHECK(golden::golden_path("./x/../a.json", "golden/") == "golden/a.golden.json");
    CHECK(golden::golden_path(fs::absolute("t/a.json"), "t/kept") == "t/kept/a.golden.json");
    CHECK(golden::golden_path("a.jsonc", "golden") == "golden/a.jsonc.golden.json");
    CHECK_THROWS_WITH(golden::golden_path("../a.json", "golden"), mentions("--dir"));

    write("real/a.json", "");
    fs::create_directory_symlink("real", path() / "link");
    CHECK(golden::golden_path(path() / "link/a.json", path() / "real/golden") == path() / "real/golden/a.golden.json");
    CHECK_FALSE(golden::read_golden(path() / "gone.json"));
}

TEST_CASE("JUnit XML counts the verdicts, and keeps names as text") {
    using Kind = golden::Verdict::Kind;
    const std::vector<golden::Verdict> verdicts{
        {"a.json"}, {"<b>\".json", Kind::failed, {"one & \xff", "two"}, 1.5}, {"c.json", Kind::broken, {"\x01"}}};
    const std::string xml = golden::junit_xml(verdicts);
    for (const char* part : {R"(tests="3" failures="1" errors="1")", R"(name="&#60;b&#62;&#34;.json")",
                             R"(time="1.500")", "one &#38; \uFFFD\ntwo</failure>", "\uFFFD</error>"}) {
        CHECK_THAT(xml, mentions(part));
    }
}

TEST_CASE_METHOD(ScratchFolder, "Files are compared by their values") {
    Signal samples(40'000, 0.25F);
    const fs::path a = write_wav("a.wav", samples, 2, kRate, WavSamples::s16);
    CHECK(golden::compare_files(a, write_wav("b.wav", samples, 2)).none());
    CHECK_FALSE(golden::compare_files(a, write_wav("b.wav", samples, 1)).none());
    CHECK_FALSE(golden::compare_files(a, write_wav("b.wav", samples, 2, 44'100)).none());

    samples[2 * 8192 + 1] = 0.26F;
    samples[2 * 17'000] = -0.5F;
    samples.resize(50'000);
    const golden::Difference found = golden::compare_files(a, write_wav("b.wav", samples, 2));
    REQUIRE((found.first && found.largest));
    CHECK(std::pair(found.first->frame, found.first->channel) == std::pair<Frame, int>(8192, 1));
    CHECK(std::pair(found.largest->frame, found.largest->b) == std::pair<Frame, float>(17'000, -0.5F));
    CHECK(found.samples == 2);
    CHECK(std::pair(found.a.frames, found.b.frames) == std::pair<Frames, Frames>(20'000, 25'000));

    samples[100] = NAN;
    CHECK(golden::compare_files(a, write_wav("b.wav", samples, 2)).largest->frame == 50);
}

}  // namespace mixdown::test
