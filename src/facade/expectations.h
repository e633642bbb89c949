// Holding a mix against the scene's `expect`.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "render/meters.h"
#include "scene/compile/score.h"

namespace mixdown::facade {

/// The job has run, and its mix must not ship. what() is the misses' texts, a line each.
class ExpectationError : public std::runtime_error {
public:
    explicit ExpectationError(std::vector<Fault> misses);

    [[nodiscard]] const std::vector<Fault>& misses() const { return misses_; }

private:
    std::vector<Fault> misses_;
};

/// An error for each miss of the full render, which has `length`. Without `meters`, no level is checked. `metered_rate`
/// is for meters that have not heard the scene's own rate.
std::vector<Fault> missed_expectations(const scene::Score& score, Frames length, const render::Meters* meters,
                                       std::optional<SampleRate> metered_rate = {});

}  // namespace mixdown::facade
