// Works out markers and the starts and ends of ids, each once, in the order in which they depend on each other.
#pragma once

#include "scene/compile/events.h"

namespace mixdown::scene {

/// An anchor is read on trial, with faults muted. A trial that meets unknown anchors is repeated once they are known,
/// so a chain of any length needs no recursion. The faults come out when the loader reads the same nodes in earnest.
class Anchors {
public:
    Anchors(const Context& context, Names& names, const Document& document, EventReader& reader)
        : context_(context), names_(names), document_(document), reader_(reader) {}

    /// For Context::settle.
    void need(AnchorName name, const Entry& user);
    /// Leaves no anchor unknown but those of buses and of moments, which few scenes need.
    void settle_all();

private:
    void settle(AnchorName name);
    Anchor trial(AnchorName name);
    /// Leaves unknown all that is being worked out, since it needs a queued cue that has not had its turn.
    void put_off();

    const Context& context_;
    Names& names_;
    const Document& document_;
    EventReader& reader_;
    std::vector<AnchorName> stack_;  ///< Not empty while a trial runs.
};

/// A marker's place, which may lie before 0.
std::optional<Rational> read_marker(const Context& context, Node marker);

}  // namespace mixdown::scene
