// A golden as text that is short, and that shows in a diff what has changed.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "golden/golden.h"

namespace mixdown::golden {
namespace {

using Json = nlohmann::ordered_json;

/// For a key that is known to be new. Json's own insertion searches all that are there.
void append(Json& object, std::string key, Json value) {
    object.get_ref<Json::object_t&>().emplace_back(std::move(key), std::move(value));
}

/// Ten words to a line, so that a diff shows which ten seconds changed. Each line is keyed by its first second, and one
/// that is all "-", for silence, is left out.
template <typename WordOf>
Json lines_of(std::int64_t seconds, const WordOf& word_of) {
    constexpr std::int64_t kSecondsToALine = 10;
    Json lines = Json::object();
    for (std::int64_t first = 0; first < seconds; first += kSecondsToALine) {
        std::string line;
        for (std::int64_t second = first; second < std::min(first + kSecondsToALine, seconds); ++second)
            line += (second > first ? " " : "") + word_of(second);
        if (line.find_first_not_of("- ") != std::string::npos) append(lines, std::to_string(first), line);
    }
    return lines;
}

Json digest_lines(const SecondDigests& digests) {
    return lines_of(std::ssize(digests), [&](std::int64_t second) {
        return digests[second] == kSilentSecond ? "-" : fmt::format("{:08x}", digests[second]);
    });
}

Json level_lines(const SecondLevels& levels) {
    return lines_of(levels.empty() ? 0 : levels.rbegin()->first + 1, [&](std::int64_t second) {
        return levels.contains(second) ? fmt::format("{:.2f}", levels.at(second) / 100.0) : "-";
    });
}

Json options_as_json(const GoldenOptions& options) {
    Json json = Json::object();
    if (options.seed) json["seed"] = *options.seed;
    if (options.duration) json["duration"] = *options.duration;
    if (!options.vars.empty()) json["vars"] = options.vars;
    if (options.layout) json["channels"] = options.layout->channels();
    if (options.loudness) json["loudness"] = *options.loudness;
    if (!options.video.empty()) json["video"] = options.video;
    if (!options.media.empty()) json["media"] = options.media;
    return json;
}

Json item_as_json(const OutlineItem& item) {
    Json json{{item.kind, item.name}};
    if (item.start) json["start"] = *item.start;
    if (item.end) json["end"] = *item.end;
    if (item.times != 1) json["times"] = item.times;
    if (!item.fields.empty()) json["with"] = item.fields;
    return json;
}

Json golden_as_json(const Golden& golden) {
    Json inputs = Json::array();
    for (const GoldenInput& input : golden.inputs)
        inputs.push_back({{"path", input.path}, {"samples", input.samples}, {"portable", input.portable}});
    Json json{{"sha256", golden.sha256}, {"options", options_as_json(golden.options)},
              {"rate", golden.rate.hz},  {"channels", golden.layout.channels()},
              {"frames", golden.frames}, {"loudness_gain_db", golden.loudness_gain.value},
              {"inputs", inputs}};
    if (!golden.sources.empty()) json["sources"] = golden.sources;
    if (golden.outline) {
        // By time, as a person would read them. What has no time comes first.
        Outline items = *golden.outline;
        std::ranges::stable_sort(items, {}, &OutlineItem::start);
        Json& outline = json["outline"] = Json::array();
        for (const OutlineItem& item : items) outline.push_back(item_as_json(item));
    }
    Json& buses = json["buses"] = Json::object();
    for (const auto& [bus, seconds] : golden.buses) append(buses, bus, digest_lines(seconds));
    json["output"] = digest_lines(golden.output);
    json["levels"] = level_lines(golden.levels);
    return json;
}

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Removes from the rows' lists under `key` the elements that all of them have, and returns those.
Json take_shared_elements(Json& rows, const std::string& key) {
    const auto texts_of = [](const Json& list) {
        std::multiset<std::string> texts;
        for (const Json& element : list) texts.insert(one_line(element));
        return texts;
    };
    std::multiset<std::string> common = texts_of(rows.front()[key]);
    for (Json& row : rows) {
        std::multiset<std::string> both;
        std::ranges::set_intersection(common, texts_of(row[key]), std::inserter(both, both.end()));
        common = std::move(both);
    }
    Json shared;
    for (Json& row : rows) {
        std::multiset<std::string> left = common;
        Json own = Json::array();
        shared = Json::array();
        for (Json& element : row[key]) (left.extract(one_line(element)) ? shared : own).push_back(std::move(element));
        row[key] = std::move(own);
        if (row[key].empty()) row.erase(key);
    }
    return shared;
}

/// Removes from the rows all that they have in common, and returns that. Each keeps its hash.
Json take_shared(Json& rows) {
    Json shared = Json::object();
    const Json first = rows.front();
    for (const auto& member : first.items()) {
        const std::string& key = member.key();
        if (key == "sha256" || !std::ranges::all_of(rows, [&](const Json& row) { return row.contains(key); })) continue;
        if (member.value().is_array()) {
            shared[key] = take_shared_elements(rows, key);
        } else if (std::ranges::all_of(rows, [&](const Json& row) { return row[key] == member.value(); })) {
            shared[key] = member.value();
            for (Json& row : rows) row.erase(key);
        }
    }
    return shared;
}

Json batch_as_json(const BatchGolden& batch) {
    Json rows = Json::array();
    for (const BatchGolden::Row& row : batch.rows) rows.push_back(golden_as_json(row.golden));
    Json json{{"each", batch.table}};
    json.update(take_shared(rows));
    Json& keyed = json["rows"] = Json::array();
    for (std::size_t index = 0; index < rows.size(); ++index) {
        keyed.push_back({{"row", batch.rows[index].key}});
        keyed.back().update(std::exchange(rows[index], {}));
    }
    return json;
}

/// An object's members have a line each, and so have a list's elements, however much each of those holds.
std::string laid_out(const Json& value, const std::string& indent) {
    if (!value.is_structured() || value.empty()) return one_line(value);
    const std::string inner = indent + "  ";
    std::string text;
    for (const auto& member : value.items()) {
        text += (text.empty() ? "\n" : ",\n") + inner;
        text += value.is_array() ? one_line(member.value())
                                 : one_line(member.key()) + ": " + laid_out(member.value(), inner);
    }
    return (value.is_array() ? "[" : "{") + text + "\n" + indent + (value.is_array() ? "]" : "}");
}

}  // namespace

std::string to_json(const GoldenFile& file) {
    const auto* batch = std::get_if<BatchGolden>(&file);
    Json json{{"golden", kLatestFormat}, {"release", kRelease}};
    json.update(batch != nullptr ? batch_as_json(*batch) : golden_as_json(std::get<Golden>(file)));
    return laid_out(json, "") + "\n";
}

}  // namespace mixdown::golden
