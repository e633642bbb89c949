#include "golden/explain.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "report/layout_name.h"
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
    if (std::max(kept.channels, 2) != std::max(made.channels, 2)) return std::nullopt;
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
    return kept.sha256 == made.sha256 && kept.rate == made.rate && kept.channels == made.channels;
}

std::vector<std::string> explain(const Golden& kept, const Golden& made) {
    std::vector<std::string> lines;
    if (kept.rate != made.rate) {
        lines.push_back(fmt::format("the rate was {} Hz and is {} Hz", kept.rate.hz, made.rate.hz));
    } else if (auto line = where(kept, made)) {
        lines.push_back(std::move(*line));
    }
    if (kept.channels != made.channels)
        lines.push_back(fmt::format("the mix is now {}", report::layout_name(made.channels)));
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
    compare_inputs(kept, made, lines);
    if (lines.empty()) lines.push_back(fmt::format("the hash was {} and is {}", kept.sha256, made.sha256));
    return lines;
}

}  // namespace mixdown::golden
