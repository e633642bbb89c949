#include "report/page_findings.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "report/fault_places.h"

namespace mixdown::report {
namespace {

/// A meter's name, or the master's number.
nlohmann::json strip_of(mastering::Level level) {
    using enum mastering::Level;
    switch (level) {
        case lufs:
        case loudness_range:
        case max_short_term:
        case max_momentary:
        case dialog_lufs: return "loudness";
        case limiter_reduction_db: return "limiter";
        default: return mixer::kMaster;
    }
}

/// A level's miss begins with its key.
bool is_miss_of(const Fault& fault, const mastering::LevelKind& kind) {
    return fault.severity == Severity::miss && fault.message.starts_with(std::string(kind.key) + " is ");
}

class StripFinder {
public:
    explicit StripFinder(const RenderFacts& facts) : facts_(facts) {
        if (facts.faults.empty() && facts.misses.empty()) return;
        std::set<std::uint32_t> seen;
        for (const render::Cue& cue : facts.cues) {
            if (!seen.insert(cue.tag).second) continue;
            const Fault event = facts.score.fault_at(cue.tag, "");
            starts_[{event.file, event.pointer}].emplace(cue.frames.begin, cue.bus);
        }
        for (std::size_t bus = 0; bus < facts.score.buses.size(); ++bus)
            buses_.emplace("/buses/" + facts.score.buses[bus].name, static_cast<mixer::BusId>(bus));
    }

    /// A meter's name, a bus's number, or null.
    [[nodiscard]] nlohmann::json find(const Fault& fault, Frame place) const {
        for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
            if (!is_miss_of(fault, kind)) continue;
            return kind.level == mastering::Level::dialog_lead ? bus_at("/buses/dialog") : strip_of(kind.level);
        }
        if (fault.message == facts_.outcome.over_warning) return mixer::kMaster;
        if (facts_.score.loudness && fault.pointer == facts_.score.loudness_spot.pointer) return "loudness";

        // "/events/3" for "/events/3/gain". The events that a table makes share it, so the time tells them apart.
        const std::string entry = fault.pointer.substr(0, fault.pointer.find('/', fault.pointer.find('/', 1) + 1));
        const auto event = starts_.find({fault.file, entry});
        if (event == starts_.end()) return bus_at(entry);
        const auto later = event->second.upper_bound(place);
        return (later == event->second.begin() ? later : std::prev(later))->second;
    }

private:
    [[nodiscard]] nlohmann::json bus_at(const std::string& pointer) const {
        const auto bus = buses_.find(pointer);
        return bus != buses_.end() ? nlohmann::json(bus->second) : nlohmann::json();
    }

    const RenderFacts& facts_;
    std::map<std::pair<std::string, std::string>, std::map<Frame, mixer::BusId>> starts_;  ///< By file and pointer.
    std::map<std::string, mixer::BusId> buses_;                                            ///< By pointer.
};

template <typename Number>
nlohmann::json number_or_null(const std::optional<Number>& number) {
    return number ? nlohmann::json(*number) : nlohmann::json();
}

}  // namespace

std::string origin_of(const Fault& fault) {
    if (fault.about_the_mix || fault.line <= 0) return "";
    return text_of(path_of(fault.file).filename()) + ':' + std::to_string(fault.line);
}

nlohmann::json findings_data(const RenderFacts& facts) {
    std::vector<Fault> faults(facts.misses.begin(), facts.misses.end());
    faults.insert(faults.end(), facts.faults.begin(), facts.faults.end());
    const std::vector<std::optional<Frame>> places = places_of(faults, facts);
    const StripFinder strips(facts);
    nlohmann::json findings = nlohmann::json::array();
    for (std::size_t i = 0; i < faults.size(); ++i) {
        findings.push_back({{"kind", name_of(faults[i].severity)},
                            {"message", faults[i].message},
                            {"origin", origin_of(faults[i])},
                            {"at", number_or_null(places[i])},
                            {"strip", strips.find(faults[i], places[i].value_or(0))}});
    }
    return findings;
}

nlohmann::json limits_data(const RenderFacts& facts) {
    nlohmann::json shown = nlohmann::json::array();
    if (!facts.audition.empty()) return shown;  // They are the full mix's.
    const scene::Limits limits =
        facts.score.delivery.expect.limits(facts.levels, facts.score.setup.rate.seconds(facts.range.size()));
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        const std::optional<scene::ExpectedRange>& limit = limits[kind.level];
        if (!limit || !strip_of(kind.level).is_string()) continue;
        const bool missed =
            std::ranges::any_of(facts.misses, [&](const Fault& miss) { return is_miss_of(miss, kind); });
        shown.push_back({{"meter", strip_of(kind.level)},
                         {"title", kind.title},
                         {"unit", kind.unit},
                         {"least", number_or_null(limit->least)},
                         {"most", number_or_null(limit->most)},
                         {"missed", missed}});
    }
    return shown;
}

}  // namespace mixdown::report
