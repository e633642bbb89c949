#include "scene/time/times.h"

#include <fmt/core.h>

#include "audio/prepare/playback.h"
#include "base/limits.h"

namespace mixdown::scene {
namespace {

constexpr bool is_sign(char letter) { return letter == '+' || letter == '-'; }

/// Where the next sign stands that has spaces round it, or the text's end.
std::size_t term_end(std::string_view text) {
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
        if (is_sign(text[at]) && is_space(text[at - 1]) && is_space(text[at + 1])) return at;
    }
    return text.size();
}

std::optional<AnchorName> anchor_named(const Names& names, std::string_view term) {
    if (const auto marker = names.markers.find(term)) return AnchorName{AnchorName::Of::marker, *marker};
    if (term == "end") return AnchorName{AnchorName::Of::scene_end};
    const bool start = term.ends_with(".start");
    if (!start && !term.ends_with(".end")) {
        const std::size_t sign = term.rfind('@');
        if (sign == std::string_view::npos || looks_like_a_sum(term.substr(sign))) return std::nullopt;
        const auto id = names.ids.find(trimmed(term.substr(0, sign)));
        return id ? std::optional(AnchorName{AnchorName::Of::moments, *id}) : std::nullopt;
    }
    const std::string_view owner = term.substr(0, term.rfind('.'));
    if (const auto shot = names.shots.find(owner))
        return AnchorName{start ? AnchorName::Of::shot_start : AnchorName::Of::shot_end, *shot};
    if (const auto bus = names.buses.find(owner))
        return AnchorName{start ? AnchorName::Of::bus_start : AnchorName::Of::bus_end, *bus};
    const auto id = names.ids.find(owner);
    if (!id) return std::nullopt;
    return AnchorName{start ? AnchorName::Of::start : AnchorName::Of::end, *id};
}

/// Visits the terms of a sum, each with whether it is taken away. The longest name that has been declared comes first,
/// so "Part 2 - Wind" can be one term.
void for_each_term(const Names& names, std::string_view text, FunctionRef<void(std::string_view, bool)> visit) {
    const std::size_t longest = names.longest_like_a_sum == 0 ? 0 : names.longest_like_a_sum + sizeof ".start";
    text = trimmed(text);
    for (bool first = true; first || !text.empty(); first = false) {
        const bool has_sign = !text.empty() && is_sign(text.front()) && (!first || !anchor_named(names, text));
        const bool minus = has_sign && text.front() == '-';
        text = trimmed(text.substr(has_sign ? 1 : 0));
        std::size_t end = term_end(text);
        for (std::size_t later = end; later < std::min(text.size(), longest);) {
            later += term_end(text.substr(later));
            if (anchor_named(names, trimmed(text.substr(0, later)))) end = later;
        }
        visit(trimmed(text.substr(0, end)), minus);
        text.remove_prefix(end);
    }
}

std::string_view why_unusable(Anchor::State state) {
    switch (state) {
        case Anchor::State::not_one_start: return "the id must be started by exactly one event of the scene";
        case Anchor::State::endless: return R"(the voice has no end that is known beforehand; give it a "for")";
        case Anchor::State::moving_pitch: return R"(the voice's pitch has keyframes; give it a "for")";
        case Anchor::State::uneven_files: return R"(the sound's files differ in length; give it a "for")";
        case Anchor::State::automatic: return R"(the scene's length is automatic; give it a "duration")";
        case Anchor::State::no_voices: return "no voice plays on that bus or its children";
        case Anchor::State::no_clip: return "the voice has to play one file, at a fixed pitch";
        default: return "";
    }
}

void add_ends_in_time(const Names& names, std::string_view text, std::set<std::uint32_t>& ids) {
    for_each_term(names, text, [&](std::string_view term, bool /*minus*/) {
        const std::optional<AnchorName> name = anchor_named(names, term);
        if (name && name->of == AnchorName::Of::end) ids.insert(name->number);
    });
}

/// `node` is a value of type `type`, or a part of one. `form` is that of the objects in it, if it has any.
void add_ends(const Names& names, Node node, Type type, const Form* form, std::set<std::uint32_t>& ids) {
    constexpr std::array kWithoutTimes{Type::anything, Type::name,         Type::names, Type::word,
                                       Type::paths,    Type::named_values, Type::table, Type::spans};
    if (std::ranges::count(kWithoutTimes, type) > 0) return;
    if (node.is(Kind::string)) return add_ends_in_time(names, node.text(), ids);
    const bool has_fields = node.is(Kind::object) && form != nullptr && type != Type::named_objects;
    for (const Node part : node) {
        if (!has_fields) {
            if (part.key() != Key::note)
                add_ends(names, part, type == Type::named_objects ? Type::object : type, form, ids);
        } else if (const Field* field = form->find(part.key(), use::kAny)) {
            add_ends(names, part, field->type, field->inner.form, ids);
        }
    }
}

/// Adds up the terms of one time.
class Sum {
public:
    enum class Timecodes : std::uint8_t { places, lengths };

    Sum(const Context& context, const Entry& entry, SampleRate rate, Timecodes timecodes,
        std::optional<Frames> clip_end = {})
        : context_(context), entry_(entry), rate_(rate), timecodes_(timecodes), clip_end_(clip_end) {}

    std::optional<Time> read() {
        if (!entry_) return std::nullopt;
        if (entry_.node.is(Kind::number)) {
            return Time{Rational::from_decimal(entry_.node.text()).value_or(Rational()) * rate_.hz};
        }
        if (!entry_.node.is(Kind::string)) return entry_.mismatch("a time");

        bool valid = true;
        bool first = true;
        // Every term is visited, so that one trial finds all the anchors that the time needs.
        for_each_term(context_.names, entry_.node.text(), [&](std::string_view text, bool minus) {
            const std::optional<Rational> term = read_term(text, first);
            if (term) time_.frames = first && !minus ? *term : time_.frames + (minus ? -*term : *term);
            valid = valid && term;
            first = false;
        });
        return valid ? std::optional(time_) : std::nullopt;
    }

private:
    std::optional<Rational> read_term(std::string_view term, bool first) {
        const std::optional<TimeLiteral> literal = context_.clock.literal(term, rate_);
        if (!literal) return read_name(term);
        if (literal->status != TimeLiteral::Status::fine) return report(*literal, term);
        if (!literal->timecode || timecodes_ == Timecodes::lengths) return literal->frames;
        time_.absolute = true;
        // What would lie before the timeline's start can only be meant as an offset.
        const bool offset = !first && literal->frames < context_.clock.origin;
        return offset ? literal->frames : literal->frames - context_.clock.origin;
    }

    [[nodiscard]] std::nullopt_t report(const TimeLiteral& literal, std::string_view term) const {
        if (literal.status == TimeLiteral::Status::malformed) {
            return entry_.refuse(fmt::format("{} is not a time: {}", in_quotes(term), literal.complaint));
        }
        context_.faults.error_once(entry_.node, literal.status == TimeLiteral::Status::needs_fps
                                                    ? R"(video frames and timecodes need the scene's "fps")"
                                                    : R"(beats and bars need the scene's "bpm")");
        return std::nullopt;
    }

    std::optional<Rational> read_name(std::string_view term) {
        if (clip_end_ && term == "end") return Rational(*clip_end_);
        const std::optional<AnchorName> name = anchor_named(context_.names, term);
        if (name && clip_end_) {
            return entry_.refuse(fmt::format(
                R"({} is a place on the timeline, and {} is one in the file: write a time, or count from "end")",
                in_quotes(term), in_quotes(entry_.node.name())));
        }
        if (!name) return entry_.refuse(unknown(term));
        if (name->of == AnchorName::Of::shot_start || name->of == AnchorName::Of::shot_end) {
            if (context_.names.ids.find(context_.names.shots.name(name->number)))
                return entry_.refuse(in_quotes(term) +
                                     " could mean a shot or an event's id; give the event another id");
        }
        const Anchor& anchor = context_.names.anchor(*name);
        if (anchor.state < Anchor::State::known && !context_.settle)
            return entry_.refuse(
                in_quotes(term) +
                " is not known once the scene has loaded, unless a time in the scene uses it; give it a marker");
        if (anchor.state < Anchor::State::known) context_.settle(*name, entry_);
        if (anchor.state == Anchor::State::known) {
            time_.absolute = true;
            const SampleRate output = context_.clock.rate;
            const std::optional<Frames> into =
                name->of == AnchorName::Of::moments ? read_moment(term, context_.names.moments.at(name->number)) : 0;
            if (!into) return std::nullopt;
            const Rational frames = *into == 0 ? anchor.frames : anchor.frames + *into;
            return rate_ == output ? frames : frames * Rational(rate_.hz, output.hz);
        }
        const std::string_view reason = why_unusable(anchor.state);
        if (!reason.empty()) return entry_.refuse(fmt::format("{} cannot be referred to: {}", in_quotes(term), reason));
        context_.faults.suppress_error();
        return std::nullopt;
    }

    /// How far into the voice the moment of ID@time plays.
    [[nodiscard]] std::optional<Frames> read_moment(std::string_view term, const VoiceMoments& voice) const {
        const audio::Playback playback(voice.clips->views.front(), context_.clock.rate);
        const mixer::ClipFormat& file = playback.file();
        const std::string_view written = trimmed(term.substr(term.rfind('@') + 1));
        const std::optional<TimeLiteral> literal =
            written == "end" ? TimeLiteral{file.frames} : context_.clock.literal(written, file.rate);
        if (!literal)
            return entry_.refuse(in_quotes(term) +
                                 R"( is not a time: after the @ comes a place in the file, such as "12:30")");
        if (literal->status != TimeLiteral::Status::fine) return report(*literal, term);
        if (literal->frames.nearest() > file.frames + file.rate.milliseconds(1))
            return entry_.refuse(fmt::format("{} lies past the end of the file, which lasts {:g} s", in_quotes(term),
                                             file.rate.seconds(file.frames).value));
        return math::nearest(playback.place_of({literal->frames.to_double() / file.rate.hz}) / voice.pitch);
    }

    [[nodiscard]] std::string unknown(std::string_view term) const {
        if (term.empty()) return in_quotes(entry_.node.text()) + " is not a time: a term is missing";
        const bool of_ends = term.ends_with(".start") || term.ends_with(".end");
        const bool of_id = of_ends || term.find('@') != std::string_view::npos;
        const std::string_view name = trimmed(of_id ? term.substr(0, term.rfind(of_ends ? '.' : '@')) : term);
        NearMiss near(name);
        of_id ? context_.names.ids.offer_to(near) : context_.names.markers.offer_to(near);
        if (of_ends) context_.names.shots.offer_to(near);
        if (of_ends) context_.names.buses.offer_to(near);
        std::string advice = typing_advice(term);
        if (advice.empty() && !of_id && context_.names.ids.find(term)) advice = "; add .start or .end to an id";
        if (advice.empty() && !of_id && context_.names.shots.find(term)) advice = "; add .start or .end to a shot";
        if (advice.empty()) advice = near.advice();
        if (of_ends && context_.names.has_shots) {
            return fmt::format("no shot and no id is named {} (a name that several shots share gives no times){}",
                               in_quotes(name), advice);
        }
        if (advice.empty() && term.find_first_of("+-") != std::string_view::npos)
            advice = "; a sum needs spaces round its sign";
        if (advice.empty() && is_digit(term.front())) advice = "; the units are s, ms, smp, f, beat and bar";
        if (of_id) return "no event of the scene starts the id " + in_quotes(name) + advice;
        return in_quotes(term) + " is neither a time nor a marker" + advice;
    }

    const Context& context_;
    const Entry& entry_;
    SampleRate rate_;
    Timecodes timecodes_;
    std::optional<Frames> clip_end_;
    Time time_;
};

}  // namespace

std::optional<Time> read_time(const Context& context, const Entry& entry, std::optional<Frame> now) {
    const bool from_now = now && entry.node.is(Kind::string) && trimmed(entry.node.text()).starts_with('+');
    std::optional<Time> time =
        Sum(context, entry, context.clock.rate, from_now ? Sum::Timecodes::lengths : Sum::Timecodes::places).read();
    if (time && from_now) time->frames = time->frames + *now;
    return time;
}

bool within_time_limit(const Context& context, const Entry& entry, const Rational& frames, std::string_view what) {
    const Frames most = limits::kSeconds * context.clock.rate.hz;
    if (frames.numerator() <= most * frames.denominator() && -frames.numerator() <= most * frames.denominator())
        return true;
    entry.refuse(fmt::format("{} lies beyond {} hours, which is the limit", what, limits::kSeconds / 3600));
    return false;
}

std::optional<Rational> read_place(const Context& context, const Entry& entry) {
    const std::optional<Time> time = read_time(context, entry);
    if (!time || !within_time_limit(context, entry, time->frames, "the time")) return std::nullopt;
    if (time->frames.numerator() >= 0 || time->frames.nearest() == 0) return time->frames;
    return entry.refuse(fmt::format("the time lies {:g} s before the start of the timeline",
                                    -time->frames.to_double() / context.clock.rate.hz));
}

namespace {

std::optional<Rational> as_length(const std::optional<Time>& time, const Entry& entry, SampleRate rate) {
    if (!time) return std::nullopt;
    const double seconds = (time->frames / rate.hz).to_double();
    if (seconds > limits::kSeconds && entry.field->range.highest == limits::kSeconds) {
        return entry.refuse(fmt::format("longer than {} hours, which is the limit", limits::kSeconds / 3600));
    }
    const double snapped = entry.snapped(seconds);
    if (!entry.in_range(snapped, " s")) return std::nullopt;
    return snapped == 0 && seconds < 0 ? Rational() : time->frames;
}

}  // namespace

std::optional<Rational> read_length(const Context& context, const Entry& entry, SampleRate rate) {
    return as_length(Sum(context, entry, rate, Sum::Timecodes::lengths).read(), entry, rate);
}

std::optional<Rational> read_clip_place(const Context& context, const Entry& entry, SampleRate rate, Frames frames) {
    const std::optional<Time> time = Sum(context, entry, rate, Sum::Timecodes::lengths, frames).read();
    if (time && time->frames.nearest() < 0 && entry.node.is(Kind::string)) {
        return entry.refuse(fmt::format("{} lies before the start of the clip, which lasts {:g} s",
                                        in_quotes(entry.node.text()), rate.seconds(frames).value));
    }
    return as_length(time, entry, rate);
}

std::optional<Frames> read_frames(const Context& context, const Entry& entry) {
    if (!entry) return std::nullopt;
    const std::optional<Rational> length = read_length(context, entry);
    return length ? std::optional(length->nearest()) : std::nullopt;
}

std::optional<Seconds> read_seconds(const Context& context, const Entry& entry) {
    const std::optional<Rational> length = read_length(context, entry);
    if (!length) return std::nullopt;
    return Seconds{(*length / context.clock.rate.hz).to_double()};
}

std::set<std::uint32_t> ends_referred_to(const Names& names, Node scene) {
    std::set<std::uint32_t> ids;
    add_ends(names, scene, Type::object, &scene_form(), ids);
    return ids;
}

bool looks_like_a_sum(std::string_view name) { return term_end(name) < name.size(); }

bool reads_as_time(std::string_view name, const TimeBase& clock) {
    bool all_literal = true;
    static const Names kNone;
    for_each_term(kNone, name, [&](std::string_view term, bool /*minus*/) {
        all_literal = all_literal && clock.literal(term, clock.rate);
    });
    const bool signed_sum = looks_like_a_sum(name) && is_sign(name.front());
    return name != trimmed(name) || name.ends_with(".start") || name.ends_with(".end") || all_literal || signed_sum;
}

}  // namespace mixdown::scene
