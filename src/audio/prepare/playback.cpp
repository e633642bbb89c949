#include "audio/prepare/playback.h"

#include <algorithm>

namespace mixdown::audio {

Playback::Playback(const mixer::ClipView& view, SampleRate mixer_rate)
    : view_(view),
      prepared_(PreparedSound::of(view.clip())),
      whole_({0, view.clip().format().frames}),
      ratio_(static_cast<double>(mixer_rate.hz) / view.clip().format().rate.hz) {}

double Playback::place_of(Seconds moment) const {
    const Frame spliced = std::clamp<Frame>(time().spliced_at(math::nearest(moment.value * file_frames_a_second())), 0,
                                            time().spliced_frames());
    const auto begin = static_cast<double>(view_.cut().part.begin);
    const auto end = static_cast<double>(view_.cut().part.end);
    const double played = std::clamp(static_cast<double>(spliced) / tempo(), begin, end);
    return (view_.cut().reverse ? end - played : played - begin) * ratio_;
}

void Playback::add_pass(FrameRange played, double begin, std::vector<Part>& parts) const {
    const bool reverse = view_.cut().reverse;
    const auto spliced_at = [&](Frame frame) { return math::nearest(static_cast<double>(frame) * tempo()); };
    const auto moment = [&](Frame frame) { return Seconds{static_cast<double>(frame) / file_frames_a_second()}; };
    const auto place = [&](Frame spliced) {
        const double frame = static_cast<double>(spliced) / tempo();
        return begin + ratio_ * std::max(reverse ? static_cast<double>(played.end) - frame
                                                 : frame - static_cast<double>(played.begin),
                                         0.0);
    };
    std::vector<Part> pass;
    time().for_each_run({spliced_at(played.begin), spliced_at(played.end)}, [&](FrameRange run, Frame at) {
        const Part forward{moment(run.begin), moment(run.end), place(at), place(at + run.size())};
        pass.push_back(reverse ? Part{forward.to, forward.from, forward.end, forward.begin} : forward);
    });
    if (reverse) std::ranges::reverse(pass);
    for (const Part& part : pass) {
        if (parts.empty() || parts.back().to != part.from) parts.push_back(part);
        parts.back().to = part.to;
        parts.back().end = part.end;
    }
}

std::vector<Playback::Part> Playback::parts(double until) const {
    constexpr int kMostPasses = 1000;
    const mixer::Cut& cut = view_.cut();
    FrameRange pass = cut.part;
    if (cut.loop) pass = cut.reverse ? FrameRange{cut.loop->begin, pass.end} : FrameRange{pass.begin, cut.loop->end};
    std::vector<Part> parts;
    double begin = 0;
    for (int passes = 0; passes < (cut.loop ? kMostPasses : 1) && begin < until; ++passes) {
        add_pass(pass, begin, parts);
        begin += static_cast<double>(pass.size()) * ratio_;
        pass = cut.loop.value_or(pass);
    }
    while (!parts.empty() && parts.back().begin >= until) parts.pop_back();
    // Rounding leaves a voice that has played out within a frame or two of its end.
    if (!parts.empty() && parts.back().end > until + 2 * std::max(ratio_, 1.0))
        parts.back() = {parts.back().from, parts.back().moment_at(until), parts.back().begin, until};
    return parts;
}

}  // namespace mixdown::audio
