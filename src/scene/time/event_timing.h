// When an event happens, and how often.
#pragma once

#include "scene/time/context.h"

namespace mixdown::scene {

struct EventTiming {
    Rational first;
    Rational every;  ///< Above 0 if there are several.
    std::int64_t count = 1;

    [[nodiscard]] Rational last() const { return count > 1 ? first + every * (count - 1) : first; }
};

/// With `now` the event is a control event: it cannot be due in the past, or far ahead.
std::optional<EventTiming> read_timing(const Context& context, const Object& event, std::optional<Frame> now);

}  // namespace mixdown::scene
