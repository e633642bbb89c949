#include "scene/control/control_ids.h"

#include <fmt/core.h>

namespace mixdown::scene {

std::shared_ptr<ControlIds::IdState> ControlIds::state(std::string_view id) const {
    const auto known = states_.find(id);
    return known == states_.end() ? nullptr : known->second;
}

std::optional<VoiceIds::Member> ControlIds::find(std::string_view id) const {
    const std::shared_ptr<IdState> known = state(id);
    return known ? known->member : VoiceIds::find(id);
}

mixer::VoiceName ControlIds::name_for(const Entry& id) {
    if (const std::optional<Member> known = find(id.node.text())) return known->name;
    if (holders_.size() < spare_) return first_spare_ + static_cast<mixer::VoiceName>(holders_.size());
    for (std::size_t step = 0; step < spare_; ++step) {
        const std::shared_ptr<IdState>& holder = holders_[(oldest_ + step) % spare_]->second;
        if (holder.use_count() == 1) return holder->member.name;
    }
    id.refuse(fmt::format("more than {} ids of control events are in use at once, which is the limit", spare_));
    return mixer::kUnnamed;
}

void ControlIds::offer_to(NearMiss& near) const {
    VoiceIds::offer_to(near);
    for (const auto& known : states_) near.consider(known.first);
}

std::shared_ptr<ControlIds::IdState> ControlIds::claim(std::string_view id, mixer::VoiceName name) {
    if (std::shared_ptr<IdState> known = state(id)) return known;
    const auto added =
        states_.emplace(id, std::make_shared<IdState>(IdState{VoiceIds::find(id).value_or(Member{name})})).first;
    if (name < first_spare_) return added->second;
    const std::size_t place = name - first_spare_;
    if (place == holders_.size()) {
        holders_.push_back(added);
    } else {
        states_.erase(std::exchange(holders_[place], added));
        oldest_ = (place + 1) % spare_;
    }
    return added->second;
}

}  // namespace mixdown::scene
