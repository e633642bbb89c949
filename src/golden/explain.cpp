#include "golden/explain.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/text.h"
#include "golden/outline.h"
#include "report/ruler.h"

namespace mixdown::golden {
namespace {

constexpr std::size_t kNoSecond = SIZE_MAX;

std::size_t first_difference(const SecondDigests& a, const SecondDigests& b) {
    const auto at = [](const SecondDigests& seconds, std::size_t i) {
        return i < seconds.size() ? seconds[i] : kSilentSecond;
    };
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        if (at(a, i) != at(b, i)) return i;
    }
    return kNoSecond;
}

std::string second_text(std::size_t second) {
    const auto time = [](std::size_t seconds) {
        return report::clock_text(static_cast<Frame>(seconds), SampleRate{1}, 0);
    };
    return fmt::format("second {} ({} to {})", second, time(second), time(second + 1));
}

std::optional<std::string> where(const Golden& kept, const Golden& made) {
    // Mono has stereo buses. Between other layouts no digest agrees, whatever the sound.
    if (kept.layout.mixed() != made.layout.mixed()) return std::nullopt;
    std::map<std::size_t, std::set<std::string>> changed;
    for (const auto& [one, other] : {std::pair(&kept, &made), std::pair(&made, &kept)}) {
        for (const auto& [bus, seconds] : one->buses) {
            const auto same_bus = other->buses.find(bus);
            changed[first_difference(seconds, same_bus == other->buses.end() ? SecondDigests{} : same_bus->second)]
                .insert(bus);
        }
    }
    changed.erase(kNoSecond);
    if (!changed.empty()) {
        auto& [second, buses] = *changed.begin();
        if (buses.size() > 1) buses.erase("master");  // It hears every change.
        return fmt::format("the first difference is in {}, on the bus{} \"{}\"", second_text(second),
                           buses.size() > 1 ? "es" : "", fmt::join(buses, "\", \""));
    }
    const std::size_t second = first_difference(kept.output, made.output);
    if (second == kNoSecond) return std::nullopt;
    return fmt::format("the first difference is in {}, in the master's loudness or limiting: every bus is as it was",
                       second_text(second));
}

/// For the first second in which the output differs.
std::optional<std::string> level_change(const Golden& kept, const Golden& made) {
    const std::size_t index = first_difference(kept.output, made.output);
    if (index == kNoSecond || kept.release == 1 || kept.layout != made.layout) return std::nullopt;
    const auto second = static_cast<std::int64_t>(index);
    const auto level = [&](const Golden& golden) {
        return golden.levels.contains(second) ? fmt::format("{:.2f} dBFS", golden.levels.at(second) / 100.0)
                                              : "silence";
    };
    const std::string subject = fmt::format("the mix's level in second {}", second);
    if (!kept.levels.contains(second) || !made.levels.contains(second))
        return fmt::format("{} went from {} to {}", subject, level(kept), level(made));
    const int change = made.levels.at(second) - kept.levels.at(second);
    if (change == 0) return subject + " moved by less than 0.01 dB";
    return fmt::format("{} moved by {:+.2f} dB, to {}", subject, change / 100.0, level(made));
}

/// Adds the first of `more`, and says how many are left.
void add_first(std::vector<std::string>& lines, std::vector<std::string> more, std::string_view noun) {
    constexpr std::ptrdiff_t kMostListed = 20;
    const std::ptrdiff_t left = std::ssize(more) - kMostListed;
    if (left > 1) {
        more.resize(kMostListed);
        more.push_back(fmt::format("and {} more {}", left, noun));
    }
    std::ranges::move(more, std::back_inserter(lines));
}

void compare_sources(const Golden& kept, const Golden& made, std::vector<std::string>& lines) {
    for (const auto& [path, sha256] : made.sources) {
        const auto before = kept.sources.find(path);
        if (before != kept.sources.end() && before->second != sha256)
            lines.push_back(fmt::format("the input \"{}\" has changed", path));
    }
}

std::vector<std::string> compare_batches(const BatchGolden& kept, const BatchGolden& made) {
    constexpr int kMostExplained = 10;
    std::map<std::string_view, const Golden*> unmatched;
    for (const BatchGolden::Row& row : kept.rows) unmatched.emplace(row.key, &row.golden);
    std::vector<std::string> lines;
    int explained = 0;
    for (const auto& [key, golden] : made.rows) {
        const auto before = unmatched.extract(key);
        if (before && matches(*before.mapped(), golden)) continue;
        lines.push_back(fmt::format("row {} {}", in_quotes(key), before ? "differs" : "is new"));
        if (!before || ++explained > kMostExplained) continue;
        for (const std::string& line : explain(*before.mapped(), golden)) lines.push_back("    " + line);
    }
    for (const auto& row : unmatched) lines.push_back(fmt::format("row {} is gone", in_quotes(row.first)));
    return lines;
}

void compare_inputs(const Golden& kept, const Golden& made, std::vector<std::string>& lines) {
    std::multimap<std::string, std::string> before;  // One file gives an input for each choice of channels.
    for (const GoldenInput& input : kept.inputs) before.emplace(input.path, input.samples);
    std::set<std::string> present;
    for (const GoldenInput& input : made.inputs) {
        present.insert(input.path);
        const auto [first, last] = before.equal_range(input.path);
        if (first == last) {
            lines.push_back(fmt::format("the input \"{}\" is new", input.path));
        } else if (std::none_of(first, last, [&](const auto& entry) { return entry.second == input.samples; })) {
            lines.push_back(
                fmt::format("the input \"{}\" has other samples{}", input.path,
                            input.portable ? "" : "; its format decodes differently on different machines"));
        }
    }
    for (const GoldenInput& input : kept.inputs) {
        if (present.insert(input.path).second)
            lines.push_back(fmt::format("the input \"{}\" is no longer used", input.path));
    }
}

}  // namespace

bool matches(const Golden& kept, const Golden& made) {
    return kept.sha256 == made.sha256 && kept.rate == made.rate && kept.layout == made.layout;
}

std::vector<std::string> explain(const Golden& kept, const Golden& made) {
    std::vector<std::string> lines;
    if (kept.rate != made.rate) {
        lines.push_back(fmt::format("the rate was {} Hz and is {} Hz", kept.rate.hz, made.rate.hz));
    } else if (auto line = where(kept, made)) {
        lines.push_back(std::move(*line));
        if (auto level = level_change(kept, made)) lines.push_back(std::move(*level));
    }
    if (kept.outline && made.outline && kept.rate == made.rate)
        add_first(lines, compare_outlines(*kept.outline, *made.outline, made.rate), "changes");
    if (kept.layout != made.layout) lines.push_back(fmt::format("the mix is now {}", made.layout.name()));
    if (kept.frames != made.frames) {
        lines.push_back(fmt::format("the length was {} frames ({}) and is {} ({})", kept.frames,
                                    report::clock_text(kept.frames, kept.rate), made.frames,
                                    report::clock_text(made.frames, made.rate)));
    }
    if (kept.loudness_gain != made.loudness_gain) {
        lines.push_back(fmt::format("the loudness gain was {:+.2f} dB and is {:+.2f} dB", kept.loudness_gain.value,
                                    made.loudness_gain.value));
    }
    if (kept.options != made.options) lines.emplace_back("the options are not those that the golden was made with");
    std::vector<std::string> inputs;
    compare_sources(kept, made, inputs);
    compare_inputs(kept, made, inputs);
    add_first(lines, std::move(inputs), "inputs");
    if (lines.empty()) lines.push_back(fmt::format("the hash was {} and is {}", kept.sha256, made.sha256));
    return lines;
}

std::vector<std::string> differences(const GoldenFile& kept, const GoldenFile& made) {
    if (kept.index() != made.index()) return {"the golden was made without --each"};
    if (const auto* batch = std::get_if<BatchGolden>(&kept))
        return compare_batches(*batch, std::get<BatchGolden>(made));
    const auto& before = std::get<Golden>(kept);
    const auto& after = std::get<Golden>(made);
    return matches(before, after) ? std::vector<std::string>() : explain(before, after);
}

}  // namespace mixdown::golden
