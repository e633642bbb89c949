// Times: sums of literals and names, read exactly. Each reader gives nothing if the value is absent, or is at fault.
#pragma once

#include <set>
#include "scene/time/context.h"

namespace mixdown::scene {

struct Time {
    Rational frames;
    bool absolute = false;  ///< It has a marker, an id or a timecode in it.
};

/// A place on the timeline, anywhere. With `now`, one that starts with a plus sign counts from there.
std::optional<Time> read_time(const Context& context, const Entry& entry, std::optional<Frame> now = {});
/// A place from 0 up to the limit of a timeline.
std::optional<Rational> read_place(const Context& context, const Entry& entry);
/// False, with a fault, if `frames` lie beyond that limit. `what` is the subject of the message.
bool within_time_limit(const Context& context, const Entry& entry, const Rational& frames, std::string_view what);

/// A length in the field's range, in frames at `rate`, whose frames `smp` counts too.
std::optional<Rational> read_length(const Context& context, const Entry& entry, SampleRate rate);
inline std::optional<Rational> read_length(const Context& context, const Entry& entry) {
    return read_length(context, entry, context.clock.rate);
}
/// A place in a clip of `frames` at `rate`, as a length from its start. `end` is the clip's, and no other name counts.
std::optional<Rational> read_clip_place(const Context& context, const Entry& entry, SampleRate rate, Frames frames);
/// A length, rounded to output frames.
std::optional<Frames> read_frames(const Context& context, const Entry& entry);
std::optional<Seconds> read_seconds(const Context& context, const Entry& entry);

/// The ids whose ends the times in `scene` refer to. Text that is no time, such as a note or a path, does not count.
std::set<std::uint32_t> ends_referred_to(const Names& names, Node scene);

/// Whether the name has a sign with spaces round it.
bool looks_like_a_sum(std::string_view name);

/// Whether a marker of this name could be mistaken for anything else in a time.
bool reads_as_time(std::string_view name, const TimeBase& clock);

}  // namespace mixdown::scene
