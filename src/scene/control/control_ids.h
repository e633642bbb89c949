// The ids that control events use, and the spare names behind them.
#pragma once

#include <map>
#include <memory>

#include "scene/compile/events.h"

namespace mixdown::scene {

class ControlIds final : public VoiceIds {
public:
    /// An id that a control event has started. It is in use while anything but the ids holds it.
    struct IdState {
        Member member;
        std::shared_ptr<const Document> start;  ///< Of its starts, the one that is due last.
        Frame start_due = 0;
        Frame effects_due = 0;  ///< When the last `set` of its effects is.
    };

    ControlIds(const Names& names, std::size_t spare)
        : VoiceIds(names), first_spare_(names.ids.size()), spare_(spare) {}

    [[nodiscard]] std::optional<Member> find(std::string_view id) const override;
    /// It changes nothing.
    mixer::VoiceName name_for(const Entry& id) override;
    void offer_to(NearMiss& near) const override;

    /// Null unless a control event has started the id, or has set its effects.
    [[nodiscard]] std::shared_ptr<IdState> state(std::string_view id) const;
    /// The id's state, new if need be. `name` is what name_for() or find() has just given.
    std::shared_ptr<IdState> claim(std::string_view id, mixer::VoiceName name);

private:
    using IdStates = std::map<std::string, std::shared_ptr<IdState>, std::less<>>;

    mixer::VoiceName first_spare_;
    std::size_t spare_;
    IdStates states_;
    std::vector<IdStates::iterator> holders_;  ///< Of the spare names that have been given out.
    std::size_t oldest_ = 0;                   ///< Among the holders.
};

}  // namespace mixdown::scene
