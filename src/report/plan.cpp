#include "report/plan.h"

#include "report/json_writer.h"
#include "report/treatment.h"

namespace mixdown::report {
namespace {

/// A video frame's edge mostly lies between two samples, and a time on it is rounded to the nearer. So a sample counts
/// as lying in the frame that holds its second half.
std::int64_t video_frame_at(Frame frame, const Rational& fps, SampleRate rate) {
    return static_cast<std::int64_t>((2 * Int128{frame} + 1) * fps.numerator() / (2 * fps.denominator() * rate.hz));
}

std::string fraction_text(const Rational& fps) {
    const auto above = static_cast<std::int64_t>(fps.numerator());
    const auto below = static_cast<std::int64_t>(fps.denominator());
    return below == 1 ? fmt::format(R"("{}")", above) : fmt::format(R"("{}/{}")", above, below);
}

}  // namespace

std::string plan_text(const scene::Score& score, Frames length, std::span<const render::Cue> cues) {
    const SampleRate rate = score.setup.rate;
    const std::optional<Rational>& fps = score.ruler.fps;
    const auto seconds = [&](Frames frames) { return fmt::format("{:.6f}", rate.seconds(frames).value); };
    std::string text;
    const auto append = [&](std::string_view piece) { text += piece; };
    JsonWriter plan(append);
    plan.field("rate", rate.hz);
    plan.field("frames", length);
    plan.field("seconds", seconds(length));
    plan.field("fps", fps ? fraction_text(*fps) : "null");
    plan.field("video_frames",
               fps ? std::to_string(length == 0 ? 0 : video_frame_at(length - 1, *fps, rate) + 1) : "null");
    plan.list("markers", score.markers, [&](const scene::Marker& marker) {
        return fmt::format(R"({{"name": {}, "start_seconds": {}}})", json_string(marker.name), seconds(marker.at));
    });
    const std::vector<scene::ChapterStart>& chapters = score.delivery.chapters;
    plan.list("chapters",
              std::span(chapters.begin(), std::ranges::lower_bound(chapters, length, {}, &scene::ChapterStart::at)),
              [&](const scene::ChapterStart& chapter) {
                  return fmt::format(R"({{"title": {}, "start_seconds": {}}})", json_string(chapter.title),
                                     seconds(chapter.at));
              });
    plan.list("cues", cues, [&](const render::Cue& cue) {
        const scene::VoiceLabel label = score.label(cue.tag);
        const std::string parts = inline_list(render::CueTiming(cue, rate).parts(), [&](const render::CuePart& part) {
            return fmt::format(R"({{"from": {:.6f}, "to": {:.6f}, "at": {}}})", part.from.value, part.to.value,
                               seconds(part.frames.begin));
        });
        return fmt::format(
            R"({{"id": {}, "source": {}, "bus": {}, "start": {}, "end": {}, "start_seconds": {}, "end_seconds": {}, )"
            R"("video_frame": {}, "tempo": {:.9f}, "delay": {}, "text": {}, "parts": {}{}}})",
            text_or_null(label.id), json_string(label.source), json_string(score.buses[cue.bus].name), cue.frames.begin,
            cue.frames.end, seconds(cue.frames.begin), seconds(cue.frames.end),
            fps ? std::to_string(video_frame_at(cue.frames.begin, *fps, rate)) : "null", cue.tempo(),
            seconds(cue.delay), text_or_null(label.text), parts, alignment_fields(score, cue.tag));
    });
    plan.finish();
    return text;
}

}  // namespace mixdown::report
