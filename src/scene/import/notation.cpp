#include "scene/import/notation.h"

#include <fmt/core.h>

namespace mixdown::scene::otio {
namespace {

constexpr std::int64_t kMicro = 1'000'000;
constexpr std::int64_t kPico = kMicro * kMicro;

std::string without_zeros(std::string digits) {
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
    return digits == "-0" ? "0" : digits;
}

/// Rounded up to a picosecond, so that a time half way between two samples still takes the later.
std::string fine_seconds(const Rational& seconds) {
    const Rational size = seconds < 0 ? -seconds : seconds;
    const std::int64_t steps = size.floor() * kPico - (-(size - size.floor()) * kPico).floor();
    return without_zeros(fmt::format("{}{}.{:012}", seconds < 0 ? "-" : "", steps / kPico, steps % kPico)) + 's';
}

/// `seconds` - `base` to a microsecond, such that their sum falls on the sample that `seconds` does.
Rational rest_after(const Rational& base, const Rational& seconds, SampleRate rate) {
    const auto rounded = [&](const Rational& time) { return Rational(((time - base) * kMicro).nearest(), kMicro); };
    const Frame sample = (seconds * rate.hz).nearest();
    const Rational rest = rounded(seconds);
    return ((base + rest) * rate.hz).nearest() == sample ? rest : rounded(Rational(sample, rate.hz));
}

}  // namespace

std::string decimal_text(double value, int places) { return without_zeros(fmt::format("{:.{}f}", value, places)); }

std::string signed_text(double value, std::string_view unit) {
    const std::string digits = decimal_text(value, 4);
    return fmt::format("{}{}{}", value > 0 && digits != "0" ? "+" : "", digits, unit);
}

std::string timecode_text(std::int64_t frame, const Rational& fps, bool drop_frame) {
    const std::int64_t labels_a_second = -(-fps).floor();
    if (drop_frame) {
        // The first labels of each minute are left out, except in every tenth minute.
        const std::int64_t dropped = labels_a_second / 15;
        const std::int64_t minute = 60 * labels_a_second - dropped;
        const std::int64_t ten_minutes = 10 * minute + dropped;
        frame +=
            dropped * (9 * (frame / ten_minutes) + std::max<std::int64_t>(frame % ten_minutes - dropped, 0) / minute);
    }
    const std::int64_t seconds = frame / labels_a_second;
    return fmt::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                       drop_frame ? ';' : ':', frame % labels_a_second);
}

std::optional<std::int64_t> TimeNotation::video_frames(const Rational& seconds) const {
    if (!edit_.fps) return std::nullopt;
    const Rational frames = seconds * *edit_.fps;
    return frames.denominator() == 1 ? std::optional(frames.floor()) : std::nullopt;
}

std::string TimeNotation::in_seconds(const Rational& seconds, SampleRate in) const {
    return fine_seconds(video_frames(seconds) ? seconds : rest_after({}, seconds, in));
}

std::string TimeNotation::place(const Rational& seconds) const {
    if (!timecodes_ || seconds < 0) return in_seconds(seconds, rate_);
    const Rational& fps = *edit_.fps;
    const std::int64_t frame = (seconds * fps).floor();
    std::string timecode = timecode_text(edit_.start_frame.value_or(0) + frame, fps, edit_.drop_frame);
    if (video_frames(seconds)) return timecode;
    const double milliseconds = 1000 * rest_after(Rational(frame) / fps, seconds, rate_).to_double();
    if (milliseconds == 0) return timecode;
    return fmt::format("{} {} {}ms", timecode, milliseconds < 0 ? '-' : '+',
                       decimal_text(std::max(milliseconds, -milliseconds), 3));
}

std::string TimeNotation::offset(const Rational& seconds, SampleRate in) const {
    const std::optional<std::int64_t> frames = video_frames(seconds);
    return timecodes_ && frames ? timecode_text(*frames, *edit_.fps, edit_.drop_frame) : in_seconds(seconds, in);
}

std::string TimeNotation::count(const Rational& seconds) const {
    const std::optional<std::int64_t> frames = video_frames(seconds);
    return timecodes_ && frames ? fmt::format("{}f", *frames) : in_seconds(seconds, rate_);
}

}  // namespace mixdown::scene::otio
