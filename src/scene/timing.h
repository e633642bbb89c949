// When an event happens, and how often.
#pragma once

#include "base/random.h"
#include "scene/context.h"

namespace mixdown::scene {

struct Timing {
    Rational first;
    Rational every;  ///< Above 0 if there are several.
    std::int64_t count = 1;

    [[nodiscard]] Rational last() const { return count > 1 ? first + every * (count - 1) : first; }
};

/// With `now` the event is a control event: it cannot be due in the past, or far ahead.
std::optional<Timing> read_timing(const Context& context, const Object& event, std::optional<Frame> now);

/// The seed that an event on its own would need to draw as this repeat of an event with `seed` does.
constexpr std::uint64_t seed_of_repeat(std::uint64_t seed, std::int64_t repeat) {
    return repeat == 0 ? seed : RandomKey{seed}.with(static_cast<std::uint64_t>(repeat)).bits;
}

/// The key of a pinned start.
constexpr RandomKey pinned_key(std::uint64_t seed, std::int64_t repeat) {
    return RandomKey{seed_of_repeat(seed, repeat)}.with(std::uint64_t{0});
}

}  // namespace mixdown::scene
