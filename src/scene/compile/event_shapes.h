// The quick way through a scene of many like events.
#pragma once

#include <string>
#include <unordered_map>

#include "scene/compile/events.h"

namespace mixdown::scene {

/// Memoises starts that differ only in when, how loud, where and how high they play. The first of a shape is read in
/// full; for the others, those four values are read into a copy of its start.
class EventShapes {
public:
    explicit EventShapes(const Context& context) : context_(context) {}

    /// False if the event has to be read in full, as it has if it is at fault.
    bool recall(Node node, Event& event);
    /// For the node that recall() has just not known, once it has been read without a fault.
    void remember(Node node, const Event& event);

private:
    /// Leaves key_ empty for an event that has no shape.
    void find_shape(Node node);

    const Context& context_;
    std::unordered_map<std::string, Event> known_;
    std::string key_;
};

}  // namespace mixdown::scene
