// The one list of the ways in which a command connects buses. Cycle checks, ranges and stems all follow from it.
#pragma once

#include <optional>
#include <vector>

#include "mixer/commands.h"

namespace mixdown::mixer {

/// It replaces all of a bus's connections of one kind.
struct Connections {
    enum class Kind : std::uint8_t {
        parent,
        sends,
        level_ducks,  ///< The bus listens to the others, as it does for `key_inputs`.
        key_inputs,
    };
    static constexpr std::size_t kKinds = 4;

    /// Nothing for an action that leaves the connections alone.
    static std::optional<Connections> of(const Action& action);
    static bool are_in(const Action& action) { return of(action).has_value(); }

    /// Whether sound goes from the others to the bus, and not from the bus to them.
    [[nodiscard]] bool listens() const { return kind == Kind::level_ducks || kind == Kind::key_inputs; }

    BusId bus = 0;
    Kind kind = Kind::parent;
    std::vector<BusId> others;
};

/// The bus that the action gives a filter or an effect, whose state then depends on all that the bus has carried.
std::optional<BusId> gives_state_to(const Action& action);

}  // namespace mixdown::mixer
