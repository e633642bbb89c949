#pragma once

#include <optional>
#include <span>
#include <vector>

#include "report/render_facts.h"

namespace mixdown::report {

/// For each fault, the frame of the full render that it is about: the one that it names, or else where its event, its
/// named sound or its bus is first heard. Nothing for a fault about the mix as a whole.
std::vector<std::optional<Frame>> places_of(std::span<const Fault> faults, const RenderFacts& facts);

}  // namespace mixdown::report
