// Times and numbers as a person would write them in a scene.
#pragma once

#include "scene/import/edit.h"

namespace mixdown::scene::otio {

/// To at most that many decimal places, with no zeros at the end.
std::string decimal_text(double value, int places);
/// The same with its unit, and with a plus sign where it is above 0.
std::string signed_text(double value, std::string_view unit);

std::string timecode_text(std::int64_t frame, const Rational& fps, bool drop_frame);

/// Each text falls on the same sample as the exact time does.
class TimeNotation {
public:
    /// Without `timecodes` it writes seconds, which mean the same under any `fps` and `start_timecode`.
    TimeNotation(const Edit& edit, bool timecodes, SampleRate rate)
        : edit_(edit), timecodes_(timecodes && edit.fps), rate_(rate) {}

    [[nodiscard]] std::string place(const Rational& seconds) const;
    /// A long length, or a place in a file that has the rate `in`.
    [[nodiscard]] std::string offset(const Rational& seconds, SampleRate in) const;
    /// A fade or a key, in which a timecode would be long-winded or would mean a place.
    [[nodiscard]] std::string count(const Rational& seconds) const;

private:
    [[nodiscard]] std::optional<std::int64_t> video_frames(const Rational& seconds) const;
    [[nodiscard]] std::string in_seconds(const Rational& seconds, SampleRate in) const;

    const Edit& edit_;
    bool timecodes_;
    SampleRate rate_;
};

}  // namespace mixdown::scene::otio
