#include "scene/compile/values.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "dsp/swept_filter.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

std::optional<Quantity> plain_level(const Entry& entry) {
    const std::optional<double> value = entry.number();
    return value ? std::optional(Quantity{*value}) : std::nullopt;
}

std::optional<Quantity> level_with_unit(const Entry& entry, bool gain) {
    if (entry.node.is(Kind::number)) {
        if (gain && entry.node.text().starts_with('-') && entry.snapped(to_number(entry.node.text()).value_or(0)) < 0) {
            return entry.refuse("a gain cannot be negative; for decibels write " +
                                in_quotes(std::string(entry.node.text()) + "dB"));
        }
        return plain_level(entry);
    }
    const std::string text = entry.node.is(Kind::string) ? folded(entry.node.text()) : "";
    const std::optional<Quantity> level = gain ? gain_in_words(text) : pitch_in_words(text);
    if (!level)
        return entry.mismatch(gain ? R"(a gain, such as 0.5, "-6dB" or "50%")" : R"(a pitch, such as 1.5 or "+7st")");
    const double value = entry.snapped(level->value);
    const Range range = entry.field->range;
    if (range.holds(value)) return Quantity{value, level->curve};

    const auto semitones = [](double ratio) { return 12 * math::log2(ratio); };
    const std::string bounds =
        !gain ? fmt::format("from {:+g}st to {:+g}st", semitones(range.lowest), semitones(range.highest))
        : text.ends_with('%') ? fmt::format("from 0% to {:g}%", 100 * range.highest)
                              : fmt::format("at most {:+.4g}dB", Decibels::from_gain(range.highest).value);
    return entry.refuse(fmt::format("{} is out of range: {} must be {}", in_quotes(entry.node.text()),
                                    spelling(entry.field->key), bounds));
}

std::optional<Quantity> read_cutoff(const Entry& entry, SampleRate rate) {
    const auto kind = entry.field->key == Key::lowpass ? dsp::FilterKind::lowpass : dsp::FilterKind::highpass;
    const std::optional<double> hz = entry.node.is(Kind::null) ? dsp::open_cutoff(kind, rate).value : entry.number();
    if (!hz) return std::nullopt;
    return Quantity{std::min(*hz, dsp::open_cutoff(dsp::FilterKind::lowpass, rate).value), dsp::Shape::exponential};
}

/// A list's first elements, and whether their number is from `fewest` to 3.
bool unpack_list(Node list, std::size_t fewest, std::array<Node, 3>& parts) {
    std::size_t count = 0;
    if (!list.is(Kind::list)) return false;
    for (const Node part : list) {
        if (count == parts.size()) return false;
        parts[count++] = part;
    }
    return count >= fewest;
}

}  // namespace

bool has_ratios(const Field& field) {
    const bool plain = field.type == Type::keyed_number || field.type == Type::keyed_vector;
    return !plain || (field.range.lowest >= 0 && !field.range.holds(0));
}

std::optional<Quantity> read_quantity(const Context& context, const Entry& entry) {
    if (!entry) return std::nullopt;
    const Type type = entry.field->type;
    if (type == Type::keyed_number) {
        std::optional<Quantity> number = plain_level(entry);
        // A band's frequency and its Q, whose ranges begin above 0, move in octaves as a bus's filters do.
        if (number && entry.field->range.lowest > 0) number->curve = dsp::Shape::exponential;
        return number;
    }
    if (type == Type::keyed_length) {
        const std::optional<Seconds> time = read_seconds(context, entry);
        return time ? std::optional(Quantity{time->value}) : std::nullopt;
    }
    if (type == Type::keyed_cutoff) return read_cutoff(entry, context.clock.rate);
    const std::optional<Quantity> level = level_with_unit(entry, type != Type::keyed_pitch && type != Type::pitch);
    if (!level || !context.integer) return level;
    const double percent = 100 * level->value;
    if (std::abs(percent - static_cast<double>(math::nearest(percent))) < 1e-9) return level;
    return entry.refuse("a gain in an int16 scene is a whole number of percent");
}

std::vector<mixer::Send> read_sends(const Context& context, const Entry& entry, const KeyframeReader& keys) {
    std::vector<mixer::Send> sends;
    if (entry.node.is(Kind::null)) return sends;
    entry.for_each_named([&](Node send) {
        const std::optional<std::uint32_t> bus = context.names.buses.find(send.name());
        if (!bus) entry.part(send).refuse(context.names.no_such_bus(send.name()));
        const std::optional<Motion> gain = keys.scalar(entry.part(send));
        if (bus && gain) sends.push_back({static_cast<mixer::BusId>(*bus), gain->value, gain->curve});
    });
    // As with the buses themselves, their order in the file must not reach the sums.
    std::ranges::sort(sends, {}, &mixer::Send::to);
    return sends;
}

std::optional<dsp::Vector> read_vector(const Entry& entry) {
    if (!entry) return std::nullopt;
    std::array<Node, 3> parts;
    if (!unpack_list(entry.node, 3, parts)) return entry.refuse("expected a list of three numbers, [x, y, z]");
    const std::array axes{entry.part(parts[0]).number(), entry.part(parts[1]).number(), entry.part(parts[2]).number()};
    if (!axes[0] || !axes[1] || !axes[2]) return std::nullopt;
    const dsp::Vector vector{*axes[0], *axes[1], *axes[2]};
    if ((entry.field->key == Key::right || entry.field->key == Key::up) && vector == dsp::Vector{})
        return entry.refuse("[0, 0, 0] points nowhere");
    return vector;
}

std::optional<dsp::Shape> read_curve(const Entry& entry) {
    const std::optional<std::size_t> word = entry.word();
    return word ? std::optional(static_cast<dsp::Shape>(*word)) : std::nullopt;
}

std::optional<dsp::Keyframe> KeyframeReader::key_time(const Entry& time,
                                                      const std::optional<dsp::Keyframe>& last) const {
    const std::optional<Time> read = read_time(context_, time);
    if (!read || !within_time_limit(context_, time, read->frames, "the key")) return std::nullopt;
    const dsp::Keyframe key{.at = read->frames.nearest(), .absolute = read->absolute || origin_ == Origin::timeline};
    if (key.at < 0 && !read->absolute) return time.refuse("a key's time cannot be negative");
    const auto frame_of = [&](const dsp::Keyframe& one) { return one.absolute ? one.at : one.at + frame_.value_or(0); };
    if (last && (frame_ || last->absolute == key.absolute) && frame_of(key) < frame_of(*last)) {
        return time.refuse("this keyframe lies before the last one; keyframes go in order of time");
    }
    return key;
}

bool KeyframeReader::for_each_key(const Entry& list, KeyVisitor visit) const {
    const std::uint64_t errors = context_.faults.error_count();
    if (context_.integer) {
        list.refuse("keyframes have no meaning in an int16 scene");
        return false;
    }
    if (list.node.begin() == list.node.end()) list.refuse("a list of keyframes cannot be empty");
    const Field* curves = event_form().find(Key::curve, use::kSet);
    std::optional<dsp::Keyframe> last;
    for (const Node element : list.node) {
        std::array<Node, 3> parts;
        if (!unpack_list(element, 2, parts)) {
            list.part(element).refuse("expected a key, [time, value] or [time, value, curve]");
            continue;
        }
        const std::optional<dsp::Keyframe> key = key_time(list.part(parts[0]), last);
        const std::optional<dsp::Shape> curve = read_curve({parts[2], curves, list.faults});
        if (curve == dsp::Shape::exponential && !has_ratios(*list.field)) {
            list.part(parts[2]).refuse("an exponential curve needs decibels or octaves; use linear or smooth");
        }
        visit(key.value_or(dsp::Keyframe{}), list.part(parts[1]), curve);
        if (key) last = key;
    }
    return context_.faults.error_count() == errors;
}

std::optional<Motion> KeyframeReader::scalar(const Entry& entry) const {
    if (!entry.node.is(Kind::list)) {
        const std::optional<Quantity> level = read_quantity(context_, entry);
        return level ? std::optional(Motion{{level->value}, level->curve}) : std::nullopt;
    }
    dsp::Keyframes keys;
    keys.reserve(entry.node.count());
    const bool valid = for_each_key(entry, [&](dsp::Keyframe key, const Entry& value, std::optional<dsp::Shape> curve) {
        const Quantity level = read_quantity(context_, value).value_or(Quantity{});
        keys.push_back({key.at, level.value, curve.value_or(level.curve), key.absolute});
    });
    if (!valid) return std::nullopt;
    return Motion{{keys.front().value, store_.keep(std::move(keys))}};
}

std::optional<mixer::VectorValue> KeyframeReader::vector(const Entry& entry) const {
    const bool keyed = entry.node.begin() != entry.node.end() && (*entry.node.begin()).is(Kind::list);
    if (!keyed || !entry.node.is(Kind::list)) {
        const std::optional<dsp::Vector> constant = read_vector(entry);
        return constant ? std::optional(steady(*constant)) : std::nullopt;
    }
    std::array<dsp::Keyframes, 3> axes;
    const bool valid = for_each_key(entry, [&](dsp::Keyframe key, const Entry& value, std::optional<dsp::Shape> curve) {
        const dsp::Vector point = read_vector(value).value_or(dsp::Vector{});
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            axes[axis].push_back({key.at, point[axis], curve.value_or(dsp::Shape::linear), key.absolute});
        }
    });
    if (!valid) return std::nullopt;
    const auto& kept = *store_.keep(std::move(axes));
    mixer::VectorValue value;
    for (std::size_t axis = 0; axis < kept.size(); ++axis) value[axis] = {kept[axis].front().value, &kept[axis]};
    return value;
}

}  // namespace mixdown::scene
