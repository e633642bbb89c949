#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "golden/outline.h"
#include "report/ruler.h"

namespace mixdown::golden {
namespace {

using Items = std::vector<const OutlineItem*>;

/// Either may be null: the item is then new, or gone.
struct ItemChange {
    const OutlineItem* before = nullptr;
    const OutlineItem* after = nullptr;

    [[nodiscard]] const OutlineItem& item() const { return after != nullptr ? *after : *before; }
};

/// Takes the items of which `essence` makes the same out of both lists, in order, and returns them in pairs.
std::vector<ItemChange> pair_off(Items& before, Items& after, OutlineItem (*essence)(OutlineItem)) {
    std::map<OutlineItem, std::deque<const OutlineItem**>> waiting;
    for (const OutlineItem*& item : before) waiting[essence(*item)].push_back(&item);
    std::vector<ItemChange> pairs;
    for (const OutlineItem*& item : after) {
        const auto match = waiting.find(essence(*item));
        if (match == waiting.end() || match->second.empty()) continue;
        pairs.push_back({std::exchange(*match->second.front(), nullptr), std::exchange(item, nullptr)});
        match->second.pop_front();
    }
    std::erase(before, nullptr);
    std::erase(after, nullptr);
    return pairs;
}

/// What can be heard: a cue's id and the spelling of its time cannot.
OutlineItem audible_part(OutlineItem item) {
    if (item.kind != "cue") return item;
    item.name.clear();
    if (item.start) item.fields.erase("at");
    return item;
}

OutlineItem name_and_start(OutlineItem item) { return {std::move(item.kind), std::move(item.name), item.start}; }

OutlineItem all_but_time(OutlineItem item) {
    item.start = item.end = std::nullopt;
    item.fields.erase("at");
    return item;
}

OutlineItem name_alone(OutlineItem item) { return {std::move(item.kind), std::move(item.name)}; }

/// Many cues may share a name, so the surest matches are made first.
std::vector<ItemChange> changes_between(const Outline& kept, const Outline& made) {
    Items before;
    Items after;
    for (const OutlineItem& item : kept) before.push_back(&item);
    for (const OutlineItem& item : made) after.push_back(&item);
    pair_off(before, after, audible_part);
    std::vector<ItemChange> changes;
    for (const auto essence : {name_and_start, all_but_time, name_alone})
        std::ranges::copy(pair_off(before, after, essence), std::back_inserter(changes));
    for (const OutlineItem* item : before) changes.push_back({item, nullptr});
    for (const OutlineItem* item : after) changes.push_back({nullptr, item});
    std::ranges::stable_sort(changes, {}, [](const ItemChange& change) { return change.item().start; });
    return changes;
}

class ChangeTeller {
public:
    ChangeTeller(const Outline& made, SampleRate rate) : rate_(rate) {
        for (std::size_t index = 1; index < made.size(); ++index) {
            const OutlineItem& item = made[index];
            if (item.kind == made[index - 1].kind && item.name == made[index - 1].name) shared_names_.insert(item.name);
        }
    }

    void tell(const ItemChange& change, std::vector<std::string>& lines) const {
        const auto& [before, after] = change;
        if (before == nullptr) return lines.push_back(subject(*after, true) + " is new");
        if (after == nullptr) return lines.push_back(subject(*before, true) + " is gone");

        const std::string name = subject(*after, shared_names_.contains(after->name));
        const std::size_t lines_before = lines.size();
        const bool both_timed = before->start && after->start;
        const Frames moved = both_timed ? *after->start - *before->start : 0;
        if (moved != 0)
            lines.push_back(fmt::format("{} {} {}", name, after->kind == "cue" ? "starts" : "is", shift(moved)));
        if (before->times != after->times) {
            lines.push_back(fmt::format("{} played {} and plays {}", name, counted(before->times, "time"),
                                        counted(after->times, "time")));
        } else if (before->end && after->end && *after->end - *before->end != moved) {
            const Frames longer = *after->end - *before->end - moved;
            lines.push_back(fmt::format("{} is {} {}", name, span(longer), longer > 0 ? "longer" : "shorter"));
        }
        const std::string fields = changed_fields(*before, *after, both_timed);
        if (!fields.empty()) lines.push_back(name + ": " + fields);
        if (lines.size() == lines_before && before->end.has_value() != after->end.has_value())
            lines.push_back(name + (after->end ? " is no longer cut off by the end" : " is now cut off by the end"));
    }

private:
    [[nodiscard]] std::string subject(const OutlineItem& item, bool with_time) const {
        if (item.kind == "settings") return "the " + item.name;
        const std::string name = fmt::format("the {} {}", item.kind, in_quotes(item.name));
        if (with_time && item.start) return name + " at " + report::clock_text(*item.start, rate_);
        return item.kind == "event" && item.fields.contains("at") ? name + " at " + item.fields.at("at") : name;
    }

    [[nodiscard]] std::string span(Frames signed_frames) const {
        const Frames frames = std::abs(signed_frames);
        const double seconds = rate_.seconds(frames).value;
        if (seconds < 0.001) return counted(frames, "sample");
        const auto thousandths = [](double value) { return static_cast<double>(math::nearest(value * 1000)) / 1000; };
        return seconds < 1 ? fmt::format("{:.4g} ms", 1000 * seconds) : fmt::format("{} s", thousandths(seconds));
    }

    [[nodiscard]] std::string shift(Frames frames) const { return span(frames) + (frames > 0 ? " later" : " earlier"); }

    static std::string value_of(const OutlineItem& item, const std::string& key) {
        constexpr std::size_t kLongest = 60;
        const auto found = item.fields.find(key);
        if (found == item.fields.end()) return key == "gain" && item.kind != "event" ? "0 dB" : "unset";
        return found->second.size() > kLongest ? in_quotes(found->second) : found->second;
    }

    static std::string changed_fields(const OutlineItem& before, const OutlineItem& after, bool time_is_told) {
        std::set<std::string> keys;
        for (const OutlineItem* item : {&before, &after}) {
            for (const auto& field : item->fields) keys.insert(field.first);
        }
        if (time_is_told) keys.erase("at");
        std::string text;
        for (const std::string& key : keys) {
            const std::string was = value_of(before, key);
            const std::string is = value_of(after, key);
            const bool in_both = before.fields.contains(key) && after.fields.contains(key);
            if (in_both ? before.fields.at(key) == after.fields.at(key) : was == is) continue;
            text += (text.empty() ? "" : ", ") +
                    (was == is ? key + " has changed" : fmt::format("{} {} -> {}", key, was, is));
        }
        return text;
    }

    SampleRate rate_;
    std::set<std::string> shared_names_;
};

}  // namespace

std::vector<std::string> compare_outlines(const Outline& kept, const Outline& made, SampleRate rate) {
    const ChangeTeller teller(made, rate);
    std::vector<std::string> lines;
    for (const ItemChange& change : changes_between(kept, made)) teller.tell(change, lines);
    return lines;
}

}  // namespace mixdown::golden
