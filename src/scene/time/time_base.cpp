#include "scene/time/time_base.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace mixdown::scene {
namespace {

using Status = TimeLiteral::Status;

TimeLiteral malformed(std::string_view complaint) { return {{}, false, Status::malformed, complaint}; }

/// Hours, minutes, seconds and video frames.
TimeLiteral timecode_literal(const TimeBase& clock, const std::array<Rational, 4>& parts, bool drop_frame,
                             SampleRate in) {
    if (!clock.fps) return {{}, true, Status::needs_fps};
    if (std::any_of(parts.begin(), parts.end(), [](const Rational& part) { return part.denominator() != 1; })) {
        return malformed("a timecode is four whole numbers");
    }
    const std::int64_t labels_a_second = -(-*clock.fps).floor();
    const std::int64_t minutes = std::min<std::int64_t>(parts[0].floor(), 1000) * 60 + parts[1].floor();
    const std::int64_t second = parts[2].floor();
    const std::int64_t label = parts[3].floor();
    if (label >= labels_a_second) return malformed("its frame number is too high for the scene's fps");

    std::int64_t count = (minutes * 60 + second) * labels_a_second + label;
    if (drop_frame) {
        if (*clock.fps != Rational(30'000, 1001) && *clock.fps != Rational(60'000, 1001)) {
            return malformed("a semicolon means drop-frame, which needs an fps of 29.97 or 59.94");
        }
        // The first labels of each minute are left out, except in every tenth minute.
        const std::int64_t dropped = labels_a_second / 15;
        if (second == 0 && minutes % 10 != 0 && label < dropped)
            return malformed("drop-frame timecode skips that frame number");
        count -= dropped * (minutes - minutes / 10);
    }
    return {.frames = Rational(count) * in.hz / *clock.fps, .timecode = true};
}

std::optional<TimeLiteral> colon_literal(const TimeBase& clock, std::string_view text, SampleRate in) {
    if (text.find_first_not_of("0123456789.:;") != std::string_view::npos) return std::nullopt;
    const bool drop_frame = text.find(';') != std::string_view::npos;
    std::array<Rational, 4> parts;
    std::size_t count = 0;
    for (bool more = true; more; ++count) {
        const std::size_t end = text.find_first_of(":;");
        const std::optional<Rational> part = Rational::from_decimal(text.substr(0, end));
        more = end != std::string_view::npos;
        if (!part || count == parts.size() || (more && part->denominator() != 1)) {
            return malformed("write M:SS.s, H:MM:SS.s or the timecode HH:MM:SS:FF");
        }
        if ((count == 1 || count == 2) && part->floor() >= 60) return malformed("minutes and seconds go up to 59");
        parts[count] = *part;
        text.remove_prefix(more ? end + 1 : 0);
    }
    if (count == parts.size()) return timecode_literal(clock, parts, drop_frame || clock.starts_drop_frame, in);
    if (drop_frame) return malformed("a drop-frame timecode is HH:MM:SS;FF");
    Rational seconds;
    for (std::size_t index = 0; index < count; ++index) seconds = seconds * 60 + parts[index];
    return TimeLiteral{seconds * in.hz};
}

std::optional<TimeLiteral> unit_literal(const TimeBase& clock, std::string_view text, SampleRate in) {
    const std::size_t digits = text.find_last_of("0123456789.") + 1;
    const std::optional<Rational> count = Rational::from_decimal(text.substr(0, digits));
    if (!count) return std::nullopt;
    const std::string_view unit = text.substr(digits);
    if (unit == "smp") return TimeLiteral{*count};
    if (unit == "s" || unit.empty()) return TimeLiteral{*count * in.hz};
    if (unit == "ms") return TimeLiteral{*count * Rational(in.hz, 1000)};
    if (unit == "f")
        return clock.fps ? TimeLiteral{*count * in.hz / *clock.fps} : TimeLiteral{{}, false, Status::needs_fps};
    const bool bars = unit == "bar" || unit == "bars";
    if (!bars && unit != "beat" && unit != "beats") return std::nullopt;
    if (!clock.bpm) return TimeLiteral{{}, false, Status::needs_bpm};
    return TimeLiteral{*count * (Rational(std::int64_t{60} * in.hz * (bars ? clock.beats_per_bar : 1)) / *clock.bpm)};
}

}  // namespace

std::optional<TimeLiteral> TimeBase::literal(std::string_view term, SampleRate in) const {
    if (term.empty() || (!is_digit(term.front()) && term.front() != '.')) return std::nullopt;
    std::string text = folded(term);
    const bool colons =
        std::any_of(text.begin(), text.end(), [](char letter) { return letter == ':' || letter == ';'; });
    // Subtitle files write a comma before the milliseconds.
    if (const std::size_t comma = text.find(','); colons && comma != std::string::npos) text[comma] = '.';
    return colons ? colon_literal(*this, text, in) : unit_literal(*this, text, in);
}

std::optional<Rational> frame_rate_in(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::optional<Rational> above = Rational::from_decimal(text.substr(0, slash));
    if (!above) return std::nullopt;
    if (slash != std::string_view::npos) {
        const std::optional<Rational> below = Rational::from_decimal(text.substr(slash + 1));
        return below && Rational() < *below ? std::optional(*above / *below) : std::nullopt;
    }
    for (const std::int64_t nominal : {24, 30, 48, 60, 120}) {
        const Rational slowed(nominal * 1000, 1001);
        if (std::abs(above->to_double() - slowed.to_double()) < 0.005) return slowed;
    }
    return above;
}

}  // namespace mixdown::scene
