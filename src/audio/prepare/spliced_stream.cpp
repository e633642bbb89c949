#include "audio/prepare/spliced_stream.h"

#include <algorithm>

#include "audio/analysis/excerpt.h"
#include "kernels/correlation.h"

namespace mixdown::audio {

SplicedStream::SplicedStream(const ClipPairs& dry, const TimeMap& time, ClockDrift drift, Frame first)
    : SoundStream(channels_of(dry)), dry_(dry), time_(time), position_(first) {
    if (drift.excess != 0)
        converter_ = dsp::RateConverter::between({static_cast<std::int32_t>(ClockDrift::kUnit + drift.excess)},
                                                 {ClockDrift::kUnit});
}

void SplicedStream::read(AudioBlock to) {
    const FrameRange frames{position_, position_ + to.frames};
    time_.for_each_run(frames,
                       [&](FrameRange run, Frame at) { read_file(run.begin, to.part(at - position_, run.size())); });
    const Frames sounding = std::clamp<Frames>(time_.spliced_frames() - position_, 0, to.frames);
    to.part(sounding, to.frames - sounding).clear();
    if (const Frames half = time_.crossfade() / 2; half > 0) {
        const std::vector<TimeMap::Segment>& segments = time_.segments();
        auto next = std::ranges::upper_bound(segments.begin() + 1, segments.end(), frames.begin - half, {},
                                             &TimeMap::Segment::at);
        for (; next != segments.end() && next->at < frames.end + half; ++next) join(next - segments.begin(), to);
    }
    position_ = frames.end;
}

void SplicedStream::read_file(Frame first, const AudioBlock& to) const {
    if (!converter_) return read_excerpt(dry_, first, to);
    const FrameRange frames{first, first + to.frames};
    const FrameRange needed = converter_->input_for(frames);
    AudioBuffer samples(channels(), needed.size());
    const AudioBlock input = samples.block();
    read_excerpt(dry_, needed.begin, input);
    for (int channel = 0; channel < channels(); ++channel)
        converter_->convert({input.planes[channel], nullptr, to.planes[channel]}, frames);
}

// The gains follow the two sides' correlation, from equal power to equal amplitude, so the level neither dips nor
// swells.
void SplicedStream::join(std::size_t segment, const AudioBlock& to) const {
    const TimeMap::Segment& before = time_.segments()[segment - 1];
    const TimeMap::Segment& after = time_.segments()[segment];
    const Frames half = std::min({time_.crossfade() / 2, before.frames / 2, after.frames / 2, after.file.begin,
                                  dry_.front()->format().frames - before.file.end});
    if (half <= 0 || before.file.end == after.file.begin) return;
    AudioBuffer leaving_samples(channels(), 2 * half);
    AudioBuffer entering_samples(channels(), 2 * half);
    const AudioBlock leaving = leaving_samples.block();
    const AudioBlock entering = entering_samples.block();
    read_file(before.file.end - half, leaving);
    read_file(after.file.begin - half, entering);
    const auto product = [&](const AudioBlock& one, const AudioBlock& other) {
        double sum = 0;
        for (int channel = 0; channel < channels(); ++channel)
            sum += dot_product(one.planes[channel], other.planes[channel], 2 * half);
        return sum;
    };
    const double likeness =
        product(leaving, entering) / std::sqrt(product(leaving, leaving) * product(entering, entering) + 1e-40);
    Buffer<float> rise(2 * half);
    for (Frame at = 0; at < 2 * half; ++at)
        rise[at] = static_cast<float>(
            0.5 - 0.5 * math::cos_turns((static_cast<double>(at) + 0.5) / static_cast<double>(4 * half)));
    const FrameRange held = FrameRange{after.at - half, after.at + half}.within({position_, position_ + to.frames});
    for (int channel = 0; channel < channels() && !held.empty(); ++channel) {
        float* joined = leaving.planes[channel];
        kernels::splice(joined, entering.planes[channel], rise.data(),
                        static_cast<float>(std::clamp(likeness, 0.0, 1.0)), joined, 2 * half);
        std::copy_n(joined + (held.begin - after.at + half), held.size(),
                    to.planes[channel] + (held.begin - position_));
    }
}

}  // namespace mixdown::audio
