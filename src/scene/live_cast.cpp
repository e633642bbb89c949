#include "scene/live_cast.h"

#include <fmt/core.h>

namespace mixdown::scene {

std::shared_ptr<LiveCast::Role> LiveCast::role(std::string_view id) const {
    const auto known = roles_.find(id);
    return known == roles_.end() ? nullptr : known->second;
}

std::optional<Cast::Member> LiveCast::find(std::string_view id) const {
    const std::shared_ptr<Role> known = role(id);
    return known ? known->member : Cast::find(id);
}

mixer::VoiceName LiveCast::name_for(const Entry& id) {
    if (const std::optional<Member> known = find(id.node.text())) return known->name;
    if (holders_.size() < spare_) return first_spare_ + static_cast<mixer::VoiceName>(holders_.size());
    for (std::size_t step = 0; step < spare_; ++step) {
        const std::shared_ptr<Role>& holder = holders_[(oldest_ + step) % spare_]->second;
        if (holder.use_count() == 1) return holder->member.name;
    }
    id.refuse(fmt::format("more than {} ids of control events are in use at once, which is the limit", spare_));
    return mixer::kUnnamed;
}

void LiveCast::offer_to(NearMiss& near) const {
    Cast::offer_to(near);
    for (const auto& known : roles_) near.consider(known.first);
}

std::shared_ptr<LiveCast::Role> LiveCast::engage(std::string_view id, mixer::VoiceName name) {
    if (std::shared_ptr<Role> known = role(id)) return known;
    const auto added = roles_.emplace(id, std::make_shared<Role>(Role{Cast::find(id).value_or(Member{name})})).first;
    if (name < first_spare_) return added->second;
    const std::size_t place = name - first_spare_;
    if (place == holders_.size()) {
        holders_.push_back(added);
    } else {
        roles_.erase(std::exchange(holders_[place], added));
        oldest_ = (place + 1) % spare_;
    }
    return added->second;
}

}  // namespace mixdown::scene
