#include "scene/time/event_timing.h"

#include <algorithm>

#include "base/limits.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

constexpr std::int64_t kLongestDelaySeconds = 3600;

std::optional<Rational> read_moment(const Context& context, const Entry& entry, std::optional<Frame> now) {
    if (!now) return read_place(context, entry);
    const std::optional<Time> time = read_time(context, entry, now);
    return time ? std::optional(time->frames) : std::nullopt;
}

void read_repeats(const Context& context, const Object& event, std::optional<Frame> now, EventTiming& timing) {
    const std::uint64_t errors = context.faults.error_count();
    const Entry every = event[Key::every];
    const Entry bound = event[event.has(Key::count) ? Key::count : Key::until];
    if (!every)
        bound.refuse(in_quotes(bound.node.name()) +
                     R"( bounds repeats, so it needs an "every"; a voice's length is "for")");
    if (!bound) every.refuse(R"("every" needs a "count" or an "until" beside it)");
    timing.every = read_length(context, every).value_or(1);
    timing.count = event[Key::count].whole().value_or(kNever);
    if (const std::optional<Rational> until = read_moment(context, event[Key::until], now)) {
        timing.count = std::min(timing.count, Progression::terms_below(*until - timing.first, timing.every));
    }
    if (context.faults.error_count() != errors) return;
    if (timing.count > limits::kEvents) {
        bound.refuse(too_many_events());
    } else if (!now) {
        within_time_limit(context, bound, timing.last(), "the last repeat");
    }
}

}  // namespace

std::optional<EventTiming> read_timing(const Context& context, const Object& event, std::optional<Frame> now) {
    const std::uint64_t errors = context.faults.error_count();
    EventTiming timing{read_moment(context, event[Key::at], now).value_or(Rational())};
    if (now)
        timing.first = std::clamp<Rational>(timing.first, *now, *now + kLongestDelaySeconds * context.clock.rate.hz);
    if (event.has(Key::every) || event.has(Key::count) || event.has(Key::until))
        read_repeats(context, event, now, timing);
    return context.faults.error_count() == errors ? std::optional(timing) : std::nullopt;
}

}  // namespace mixdown::scene
