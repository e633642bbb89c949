#include "report/fault_places.h"

#include <map>
#include <set>

namespace mixdown::report {
namespace {

/// "/events/3" for "/events/3/gain".
std::string entry_pointer(const std::string& pointer) {
    const std::size_t second = pointer.find('/', 1);
    return second == std::string::npos ? "" : pointer.substr(0, pointer.find('/', second + 1));
}

std::string pointer_to(std::string_view list, std::string_view name) {
    std::string pointer(list);
    for (const char letter : name) pointer += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
    return pointer;
}

class PlaceFinder {
public:
    PlaceFinder(std::span<const Fault> faults, const scene::Score& score) : faults_(faults), score_(score) {
        for (const Fault& fault : faults) {
            const std::string entry = entry_pointer(fault.pointer);
            const bool timed =
                entry.starts_with("/events/") || entry.starts_with("/sounds/") || entry.starts_with("/buses/");
            if (!fault.frame && timed) wanted_.emplace(entry, places_.size());
            places_.push_back(fault.frame);
        }
    }

    void look_at(std::span<const render::Cue> cues) {
        for (const render::Cue& cue : cues) {
            if (!is_news(cue.tag)) continue;
            place_event(cue.tag, cue.frames.begin);
            const auto any = [](const Fault&) { return true; };
            place(pointer_to("/sounds/", score_.label(cue.tag).source), cue.frames.begin, any);
            place(pointer_to("/buses/", score_.buses[cue.bus].name), cue.frames.begin, any);
        }
    }

    /// For the events that start no voice, or whose voice is not heard.
    void look_at_commands() {
        for (const auto commands = score_.commands(); !wanted_.empty() && commands->next_frame() < kNever;) {
            const Frame frame = commands->next_frame();
            const mixer::Command command = commands->take(frame);
            if (!std::holds_alternative<mixer::Announce>(command.action) && is_news(command.tag))
                place_event(command.tag, std::max<Frame>(frame, 0));
        }
    }

    std::vector<std::optional<Frame>> places() && { return std::move(places_); }

private:
    bool is_news(std::uint32_t tag) { return !wanted_.empty() && seen_.insert(tag).second; }

    /// The events that a table makes share a pointer. Their messages begin by naming the row.
    void place_event(std::uint32_t tag, Frame frame) {
        const Fault event = score_.fault_at(tag, "");
        place(entry_pointer(event.pointer), frame,
              [&](const Fault& fault) { return fault.file == event.file && fault.message.starts_with(event.message); });
    }

    void place(const std::string& entry, Frame frame, FunctionRef<bool(const Fault&)> fits) {
        for (auto [one, end] = wanted_.equal_range(entry); one != end;) {
            if (!fits(faults_[one->second])) {
                ++one;
                continue;
            }
            places_[one->second] = frame;
            one = wanted_.erase(one);
        }
    }

    std::span<const Fault> faults_;
    const scene::Score& score_;
    std::vector<std::optional<Frame>> places_;
    std::multimap<std::string, std::size_t> wanted_;  ///< The faults that have no place yet, by entry_pointer().
    std::set<std::uint32_t> seen_;
};

}  // namespace

std::vector<std::optional<Frame>> places_of(std::span<const Fault> faults, const RenderFacts& facts) {
    PlaceFinder finder(faults, facts.score);
    finder.look_at(facts.cues);
    finder.look_at_commands();
    std::vector<std::optional<Frame>> places = std::move(finder).places();
    for (std::size_t i = 0; i < faults.size(); ++i) {
        if (faults[i].message == facts.outcome.over_warning) places[i] = facts.outcome.first_over;
    }
    return places;
}

}  // namespace mixdown::report
