#include "scene/compile/settings.h"

#include <fmt/core.h>

#include <cmath>

#include "base/assert.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

std::optional<Rational> read_fps(const Entry& entry) {
    if (!entry) return std::nullopt;
    const bool scalar = entry.node.is(Kind::number) || entry.node.is(Kind::string);
    const std::optional<Rational> fps = scalar ? frame_rate_in(folded(entry.node.text())) : std::nullopt;
    if (!fps) return entry.mismatch(R"(a frame rate, such as 24 or "30000/1001")");
    if (!entry.in_range(fps->to_double())) return std::nullopt;
    if (fps->denominator() > 1'000'000'000)
        return entry.refuse(R"(too many digits; write a fraction, such as "100/3")");
    return fps;
}

Rational read_origin(const Entry& entry, const TimeBase& clock) {
    const std::optional<std::string_view> text = entry.name();
    if (!text || folded(*text) == "00:00:00:00") return {};
    const std::optional<TimeLiteral> literal = clock.literal(trimmed(*text), clock.rate);
    if (literal && literal->status == TimeLiteral::Status::malformed) {
        entry.refuse(fmt::format("{} is not a timecode: {}", in_quotes(*text), literal->complaint));
    } else if (!literal || !literal->timecode) {
        entry.mismatch(R"(a timecode, such as "01:00:00:00")");
    } else if (literal->status == TimeLiteral::Status::needs_fps) {
        entry.refuse(R"(a timecode needs the scene's "fps")");
    } else {
        return literal->frames;
    }
    return {};
}

}  // namespace

TimeBase read_clock(const Object& scene, const std::optional<Picture>& picture, const Context& context) {
    TimeBase clock;
    clock.rate.hz = static_cast<std::int32_t>(scene[Key::rate].whole().value_or(clock.rate.hz));
    clock.beats_per_bar = static_cast<int>(scene[Key::beats_per_bar].whole().value_or(clock.beats_per_bar));
    // A value that is at fault gets a stand-in, so that the times which need it are not blamed too.
    if (const Entry bpm = scene[Key::bpm])
        clock.bpm = bpm.number() ? Rational::from_decimal(bpm.node.text()) : Rational(120);
    if (const Entry fps = scene[Key::fps]) clock.fps = read_fps(fps).value_or(Rational(60'000, 1001));

    if (picture) {
        const Rational& video = picture->fps;
        MIXDOWN_EXPECTS(Rational() < video);
        if (clock.fps.value_or(video) != video) {
            context.faults.warning(scene[Key::fps].node,
                                   fmt::format("the video has {:g} frames a second; times are read at the scene's rate",
                                               video.to_double()));
        }
        clock.fps = clock.fps.value_or(video);
    }
    std::string_view timecode;
    if (const Entry start = scene[Key::start_timecode]) {
        clock.origin = read_origin(start, clock);
        if (start.node.is(Kind::string)) timecode = start.node.text();
    } else if (picture && picture->timecode) {
        const std::optional<TimeLiteral> literal = clock.literal(*picture->timecode, clock.rate);
        if (literal && literal->timecode && literal->status == TimeLiteral::Status::fine) {
            clock.origin = literal->frames;
            timecode = *picture->timecode;
        } else {
            context.faults.warning(scene.node(),
                                   "the picture's timecode " + in_quotes(*picture->timecode) +
                                       R"( does not fit the frame rate, and is not used; give a "start_timecode")");
        }
    }
    clock.has_start_timecode = !timecode.empty();
    clock.starts_drop_frame = clock.fps && timecode.find(';') != std::string_view::npos;
    return clock;
}

Layout read_layout(const Entry& entry) {
    if (!entry) return {};
    const bool scalar = entry.node.is(Kind::number) || entry.node.is(Kind::string);
    const std::string text = scalar ? folded(entry.node.text()) : "";
    const std::optional<double> number = to_number(text);
    const std::optional<Layout> layout = Layout::named(number ? fmt::format("{}", *number) : text);
    if (!layout) entry.mismatch(Layout::keys_in_words());
    return layout.value_or(Layout());
}

Ruler ruler_of(const TimeBase& clock) {
    Ruler ruler{.beats_per_bar = clock.beats_per_bar};
    if (clock.bpm) ruler.bpm = clock.bpm->to_double();
    if (clock.fps) {
        ruler.fps = clock.fps;
        ruler.start_video_frame = (clock.origin * *clock.fps / clock.rate.hz).nearest();
    }
    if (clock.has_start_timecode) ruler.start_timecode = clock.origin.nearest();
    ruler.drop_frame = clock.starts_drop_frame;
    return ruler;
}

void read_mastering(const Context& context, const Object& master, std::optional<double> loudness, Score& score) {
    if (master.has(Key::loudness) && master.has(Key::dialog_loudness))
        master[Key::dialog_loudness].refuse(
            R"("dialog_loudness" takes the place of "loudness": give only one of them)");
    const Entry target = master[master.has(Key::dialog_loudness) ? Key::dialog_loudness : Key::loudness];
    score.loudness = target.number();
    score.loudness_is_of_dialog = master.has(Key::dialog_loudness) && !loudness;
    if (score.loudness && !loudness) score.loudness_spot = context.faults.place_of(target.node);
    if (loudness) score.loudness = loudness;
    score.mastering.soft_limit = master[Key::soft_limit].number();

    const Entry entry = master[Key::limiter];
    mastering::LimiterSettings limiter;
    score.mastering.guards_overs = !entry && !score.loudness && !score.mastering.soft_limit && !context.integer;
    if (entry.node.is(Kind::null) || (!entry && !score.loudness)) return;
    if (entry) {
        const Object written(entry, "a limiter");
        limiter.ceiling.value = written[Key::ceiling_db].number().value_or(limiter.ceiling.value);
        limiter.lookahead = read_seconds(context, written[Key::lookahead]).value_or(limiter.lookahead);
        limiter.release = read_seconds(context, written[Key::release]).value_or(limiter.release);
    }
    score.mastering.limiter = limiter;
}

}  // namespace mixdown::scene
