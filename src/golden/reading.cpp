// Reading a golden of any format.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "base/errors.h"
#include "base/limits.h"
#include "base/text.h"
#include "golden/golden.h"
#include "scene/format/tables.h"

namespace mixdown::golden {
namespace {

class Reader {
public:
    explicit Reader(const std::string& name) : name_(name) {}

    GoldenFile read(std::string_view text) {
        const auto shallow = [&](int depth, nlohmann::json::parse_event_t /*event*/, nlohmann::json& /*value*/) {
            if (depth > limits::kNesting) refuse("it is nested too deeply");
            return true;
        };
        try {
            return file(nlohmann::json::parse(text, shallow));
        } catch (const nlohmann::json::exception& error) {
            if (text.find("\n<<<<<<<") != std::string_view::npos) refuse("it holds a merge conflict");
            const std::string_view what = error.what();
            refuse(what.substr(what.find(' ') + 1));
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("{}: not a golden: {}; \"mixdown golden update\" writes it anew", name_, cause));
    }

    [[nodiscard]] std::uint64_t whole(const nlohmann::json& object, const char* key, std::uint64_t least,
                                      std::uint64_t most) const {
        const nlohmann::json& value = object.at(key);
        if (!value.is_number_unsigned() || value.get<std::uint64_t>() < least || value.get<std::uint64_t>() > most) {
            refuse(fmt::format("\"{}\" must be a whole number from {} to {}", key, least, most));
        }
        return value.get<std::uint64_t>();
    }

    [[nodiscard]] Layout layout(const nlohmann::json& object) const {
        const auto channels = static_cast<std::int64_t>(whole(object, "channels", 1, kMaxMixChannels));
        if (const std::optional<Layout> known = Layout::with_channels(channels)) return *known;
        refuse(fmt::format("no layout has {} channels", channels));
    }

    [[nodiscard]] std::uint32_t number(const std::string& word, int base) const {
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base);
        if (error != std::errc() || end != word.data() + word.size()) refuse("a line of digests is damaged");
        return value;
    }

    /// Visits each second that sounds.
    template <typename Visit>
    void for_each_word(const nlohmann::json& lines, const Golden& golden, const Visit& visit) const {
        for (const auto& [first, line] : lines.get_ref<const nlohmann::json::object_t&>()) {
            std::int64_t second = number(first, 10);
            std::istringstream words(line.template get<std::string>());
            for (std::string word; words >> word; ++second) {
                if (second * golden.rate.hz >= golden.frames) refuse("it has digests past its end");
                if (word != "-") visit(second, word);
            }
        }
    }

    [[nodiscard]] SecondDigests seconds(const nlohmann::json& lines, const Golden& golden) const {
        SecondDigests seconds;
        for_each_word(lines, golden, [&](std::int64_t second, const std::string& word) {
            const std::uint32_t digest = number(word, 16);
            if (digest == kSilentSecond) refuse("a line of digests is damaged");
            seconds.resize(std::max<std::size_t>(seconds.size(), second + 1), kSilentSecond);
            seconds[second] = digest;
        });
        return seconds;
    }

    [[nodiscard]] SecondLevels levels(const nlohmann::json& lines, const Golden& golden) const {
        constexpr double kMostDecibels = 1000;
        SecondLevels levels;
        for_each_word(lines, golden, [&](std::int64_t second, const std::string& word) {
            const std::optional<double> level = to_number(word);
            if (!level || std::abs(*level) > kMostDecibels) refuse("a line of levels is damaged");
            levels[second] = static_cast<std::int32_t>(math::nearest(*level * 100));
        });
        return levels;
    }

    [[nodiscard]] OutlineItem item(const nlohmann::json& json) const {
        constexpr std::uint64_t kLatestFrame = std::uint64_t{1} << 50;
        OutlineItem item;
        for (const char* kind : {"cue", "event", "marker", "sound", "bus", "settings"}) {
            if (json.contains(kind)) item = {kind, json[kind]};
        }
        if (item.kind.empty()) refuse("a line of the outline is damaged");
        if (json.contains("start")) item.start = whole(json, "start", 0, kLatestFrame);
        if (json.contains("end")) item.end = whole(json, "end", 0, kLatestFrame);
        if (json.contains("times")) item.times = static_cast<std::int64_t>(whole(json, "times", 0, kLatestFrame));
        if (json.contains("with")) json["with"].get_to(item.fields);
        return item;
    }

    [[nodiscard]] GoldenFile file(nlohmann::json json) const {
        if (const auto version = whole(json, "golden", 1, UINT32_MAX); version > kLatestFormat) {
            throw InputError(fmt::format("{}: this golden has format {}, which needs a later mixdown", name_, version));
        }
        if (!json.contains("each")) return golden(json);
        BatchGolden batch{.table = json["each"]};
        const nlohmann::json rows = std::exchange(json["rows"], {});
        std::set<std::string> keys;
        for (const nlohmann::json& row : rows.get_ref<const nlohmann::json::array_t&>()) {
            batch.rows.push_back({row.at("row"), golden(with_shared(row, json))});
            if (!keys.insert(batch.rows.back().key).second) refuse("two rows have one name");
        }
        if (batch.rows.empty()) refuse("it has no row");
        return batch;
    }

    /// A row takes all that it does not say itself from the top of the file, and adds to the lists there.
    static nlohmann::json with_shared(const nlohmann::json& row, nlohmann::json shared) {
        for (const auto& [key, value] : row.get_ref<const nlohmann::json::object_t&>()) {
            nlohmann::json& member = shared[key];
            if (member.is_array() && value.is_array()) {
                member.insert(member.end(), value.begin(), value.end());
            } else {
                member = value;
            }
        }
        return shared;
    }

    [[nodiscard]] Golden golden(const nlohmann::json& json) const {
        // Releases 1 and 2 wrote the formats of those numbers.
        const char* made_by = whole(json, "golden", 1, kLatestFormat) < 3 ? "golden" : "release";
        Golden golden{.release = static_cast<int>(whole(json, made_by, 1, INT32_MAX))};
        const nlohmann::json& options = json.at("options");
        if (options.contains("seed")) golden.options.seed = whole(options, "seed", 0, UINT64_MAX);
        if (options.contains("duration")) golden.options.duration = options["duration"].get<std::string>();
        if (options.contains("vars")) options["vars"].get_to(golden.options.vars);
        if (options.contains("channels")) golden.options.layout = layout(options);
        if (options.contains("loudness")) golden.options.loudness = options["loudness"].get<double>();
        if (!scene::kLoudnesses.holds(golden.options.loudness.value_or(0))) refuse("its loudness is out of range");
        if (options.contains("video")) options["video"].get_to(golden.options.video);
        if (options.contains("media")) options["media"].get_to(golden.options.media);
        golden.rate.hz = static_cast<std::int32_t>(whole(json, "rate", 8'000, 384'000));
        golden.layout = layout(json);
        golden.frames = static_cast<Frames>(whole(json, "frames", 0, limits::kSeconds * golden.rate.hz));
        json.at("sha256").get_to(golden.sha256);
        json.at("loudness_gain_db").get_to(golden.loudness_gain.value);
        for (const nlohmann::json& input : json.at("inputs").get_ref<const nlohmann::json::array_t&>()) {
            golden.inputs.push_back({input.at("path"), input.at("samples"), input.at("portable")});
        }
        std::ranges::sort(golden.inputs);
        if (json.contains("sources")) json["sources"].get_to(golden.sources);
        if (json.contains("outline")) {
            Outline& outline = golden.outline.emplace();
            for (const nlohmann::json& line : json["outline"].get_ref<const nlohmann::json::array_t&>())
                outline.push_back(item(line));
            std::ranges::sort(outline);
        }
        if (json.contains("levels")) golden.levels = levels(json["levels"], golden);
        const auto& buses = json.at("buses").get_ref<const nlohmann::json::object_t&>();
        constexpr std::int64_t kBuiltInBuses = 4;
        if (std::ssize(buses) > limits::kBuses + kBuiltInBuses) refuse("it has more buses than a scene can");
        for (const auto& [bus, lines] : buses) golden.buses[bus] = seconds(lines, golden);
        golden.output = seconds(json.at("output"), golden);
        return golden;
    }

    const std::string& name_;
};

}  // namespace

GoldenFile from_json(std::string_view text, const std::string& name) { return Reader(name).read(text); }

}  // namespace mixdown::golden
