#include "scene/compile/followers.h"

#include <fmt/format.h>

#include "base/text.h"

namespace mixdown::scene {
namespace {

/// The target of an action that changes when a voice's frames play.
mixer::CommandTarget* moved_by(mixer::Action& action) {
    if (auto* stop = std::get_if<mixer::Stop>(&action)) return &stop->target;
    if (auto* pause = std::get_if<mixer::Pause>(&action)) return &pause->target;
    if (auto* resume = std::get_if<mixer::Resume>(&action)) return &resume->target;
    auto* set = std::get_if<mixer::SetValue>(&action);
    return set != nullptr && set->control == mixer::ScalarControl::pitch ? &set->target : nullptr;
}

}  // namespace

void FollowerTies::note(std::span<const mixer::Action> actions, std::uint32_t tag, Phase phase,
                        const EventTiming& timing) {
    if (data_.names.followers.empty() || timing.count == 0) return;
    for (mixer::Action action : actions) {
        if (const auto* start = std::get_if<mixer::Start>(&action))
            voices_[start->name] = {start->name, start->bus, timing.first.nearest()};
        if (moved_by(action) != nullptr) commands_.push_back({action, tag, phase, timing});
    }
}

void FollowerTies::tie() {
    for (const auto& [name, leader] : voices_) {
        const auto followers = data_.names.followers.find(name);
        if (followers == data_.names.followers.end()) continue;
        for (const Follower& follower : followers->second) {
            if (!voices_.contains(follower.name)) continue;
            for (const Noted& noted : commands_) pass_on(noted, leader, voices_.at(follower.name));
        }
    }
}

bool FollowerTies::reaches(mixer::CommandTarget target, const TiedVoice& voice) const {
    return target.kind == mixer::CommandTarget::Kind::voice
               ? target.index == voice.name
               : data_.names.lies_within(voice.bus, static_cast<mixer::BusId>(target.index));
}

void FollowerTies::pass_on(const Noted& noted, const TiedVoice& leader, const TiedVoice& follower) {
    mixer::Action action = noted.action;
    mixer::CommandTarget& target = *moved_by(action);
    const bool leads = reaches(target, leader);
    const bool follows = reaches(target, follower);
    const Frame at = noted.timing.first.nearest();
    const bool before_entry = leads && at < follower.start && leader.start < follower.start;
    const auto refuse = [&](std::string_view why) {
        faults_.error(data_.node_of(noted.tag), fmt::format("this would part {} from a clip that is aligned to it: {}",
                                                            in_quotes(data_.names.ids.name(leader.name)), why));
    };
    if (std::holds_alternative<mixer::SetValue>(action)) {
        if (leads != follows || before_entry) refuse(R"(give it a "tempo" in place of a pitch)");
        return;
    }
    if (!leads || noted.timing.last().nearest() < leader.start) return;
    target = mixer::CommandTarget::voice(follower.name);
    if (auto* stop = std::get_if<mixer::Stop>(&action)) {
        stop->cut_tails = false;
        // A voice that is stopped on its first frame never sounds.
        if (before_entry) return data_.schedule.add({&action, 1}, noted.tag, Phase::announcement, {follower.start});
    }
    if (before_entry) return refuse("that one has not begun yet, and cannot be paused");
    if (!follows) data_.schedule.add({&action, 1}, noted.tag, noted.phase, noted.timing);
}

}  // namespace mixdown::scene
