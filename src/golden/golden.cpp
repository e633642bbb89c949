#include "golden/golden.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/errors.h"
#include "base/limits.h"
#include "dsp/surround.h"

namespace mixdown::golden {
namespace {

using Json = nlohmann::ordered_json;

/// Format 2 adds surround and the option "channels". A golden that has neither stays in format 1.
constexpr int kLatestFormat = 2;
/// So that a diff shows which ten seconds changed.
constexpr std::size_t kSecondsToALine = 10;

/// Each line is keyed by its first second; one that is all silence is left out.
Json lines_of(const SecondDigests& seconds) {
    Json lines = Json::object();
    for (std::size_t first = 0; first < seconds.size(); first += kSecondsToALine) {
        std::string line;
        for (std::size_t i = first; i < std::min(first + kSecondsToALine, seconds.size()); ++i) {
            line += i > first ? " " : "";
            line += seconds[i] == kSilentSecond ? "-" : fmt::format("{:08x}", seconds[i]);
        }
        if (line.find_first_not_of("- ") == std::string::npos) continue;
        lines.get_ref<Json::object_t&>().emplace_back(std::to_string(first), line);
    }
    return lines;
}

class Reader {
public:
    explicit Reader(const std::string& name) : name_(name) {}

    Golden read(std::string_view text) {
        const auto shallow = [&](int depth, nlohmann::json::parse_event_t /*event*/, nlohmann::json& /*value*/) {
            if (depth > limits::kNesting) refuse("it is nested too deeply");
            return true;
        };
        try {
            return golden(nlohmann::json::parse(text, shallow));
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

    [[nodiscard]] int layout(const nlohmann::json& object) const {
        for (const int channels : {1, 2, dsp::kChannels51, dsp::kChannels71}) {
            if (object.at("channels") == channels) return channels;
        }
        refuse(R"("channels" must be 1, 2, 6 or 8)");
    }

    [[nodiscard]] std::uint32_t number(const std::string& word, int base) const {
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base);
        if (error != std::errc() || end != word.data() + word.size()) refuse("a line of digests is damaged");
        return value;
    }

    [[nodiscard]] SecondDigests seconds(const nlohmann::json& lines, const Golden& golden) const {
        SecondDigests seconds;
        for (const auto& [first, line] : lines.get_ref<const nlohmann::json::object_t&>()) {
            std::int64_t second = number(first, 10);
            std::istringstream words(line.get<std::string>());
            for (std::string word; words >> word; ++second) {
                if (second * golden.rate.hz >= golden.frames) refuse("it has digests past its end");
                if (word == "-") continue;
                const std::uint32_t digest = number(word, 16);
                if (digest == kSilentSecond) refuse("a line of digests is damaged");
                seconds.resize(std::max<std::size_t>(seconds.size(), second + 1), kSilentSecond);
                seconds[second] = digest;
            }
        }
        return seconds;
    }

    [[nodiscard]] Golden golden(const nlohmann::json& json) const {
        if (const auto version = whole(json, "golden", 1, UINT32_MAX); version > kLatestFormat) {
            throw InputError(fmt::format("{}: this golden has format {}, which needs a later mixdown", name_, version));
        }
        Golden golden;
        const nlohmann::json& options = json.at("options");
        if (options.contains("seed")) golden.options.seed = whole(options, "seed", 0, UINT64_MAX);
        if (options.contains("duration")) golden.options.duration = options["duration"].get<std::string>();
        if (options.contains("vars")) options["vars"].get_to(golden.options.vars);
        if (options.contains("channels")) golden.options.channels = layout(options);
        golden.rate.hz = static_cast<std::int32_t>(whole(json, "rate", 8'000, 384'000));
        golden.channels = layout(json);
        golden.frames = static_cast<Frames>(whole(json, "frames", 0, limits::kSeconds * golden.rate.hz));
        json.at("sha256").get_to(golden.sha256);
        json.at("loudness_gain_db").get_to(golden.loudness_gain.value);
        for (const nlohmann::json& input : json.at("inputs").get_ref<const nlohmann::json::array_t&>()) {
            golden.inputs.push_back({input.at("path"), input.at("samples"), input.at("portable")});
        }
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

std::string to_json(const Golden& golden) {
    Json options = Json::object();
    if (golden.options.seed) options["seed"] = *golden.options.seed;
    if (golden.options.duration) options["duration"] = *golden.options.duration;
    if (!golden.options.vars.empty()) options["vars"] = golden.options.vars;
    if (golden.options.channels) options["channels"] = *golden.options.channels;
    Json inputs = Json::array();
    for (const GoldenInput& input : golden.inputs) {
        inputs.push_back({{"path", input.path}, {"samples", input.samples}, {"portable", input.portable}});
    }
    Json buses = Json::object();
    for (const auto& [bus, seconds] : golden.buses) buses[bus] = lines_of(seconds);

    const Json json{{"golden", golden.channels > 2 || golden.options.channels ? 2 : 1},
                    {"sha256", golden.sha256},
                    {"options", options},
                    {"rate", golden.rate.hz},
                    {"channels", golden.channels},
                    {"frames", golden.frames},
                    {"loudness_gain_db", golden.loudness_gain.value},
                    {"inputs", inputs},
                    {"buses", buses},
                    {"output", lines_of(golden.output)}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Golden from_json(std::string_view text, const std::string& name) { return Reader(name).read(text); }

}  // namespace mixdown::golden
