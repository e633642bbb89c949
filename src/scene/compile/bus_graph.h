// Which bus feeds which, so that cycles are found before the mixer meets them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "mixer/connections.h"
#include "scene/time/names.h"

namespace mixdown::scene {

/// The field that makes connections of that kind.
Key key_of(mixer::Connections::Kind kind);

class BusGraph {
public:
    explicit BusGraph(std::size_t buses);

    /// Whether anything changed.
    bool apply(const mixer::Connections& change);

    /// Parents must be free of cycles.
    [[nodiscard]] bool lies_within(mixer::BusId bus, mixer::BusId ancestor) const;

    /// A cycle through `bus`, as "a -> b -> a"; empty if there is none.
    [[nodiscard]] std::string cycle_through(mixer::BusId bus, const Names& names) const;

private:
    struct Links {
        std::array<std::vector<mixer::BusId>, mixer::Connections::kKinds> own;
        std::vector<mixer::BusId> listeners;  ///< Once for each connection by which they listen to this bus.

        [[nodiscard]] const std::vector<mixer::BusId>& of(mixer::Connections::Kind kind) const {
            return own[static_cast<std::size_t>(kind)];
        }
    };

    std::vector<Links> links_;
};

}  // namespace mixdown::scene
