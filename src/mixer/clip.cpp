#include "mixer/clip.h"

#include <array>

namespace mixdown::mixer {
namespace {

/// In one fixed order, with enough separate sums to keep a processor busy.
float sum_of_squares(const float* samples, Frames frames) {
    std::array<float, 4> sums{};
    Frame i = 0;
    for (; i + 4 <= frames; i += 4) {
        sums = {sums[0] + samples[i] * samples[i], sums[1] + samples[i + 1] * samples[i + 1],
                sums[2] + samples[i + 2] * samples[i + 2], sums[3] + samples[i + 3] * samples[i + 3]};
    }
    for (; i < frames; ++i) sums[0] += samples[i] * samples[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

void for_each_window_power(const Clip& clip, FrameRange frames, FunctionRef<bool(float)> visit) {
    const ClipFormat& format = clip.format();
    StereoBuffer samples(format.level_window());
    const StereoBlock window = samples.block();
    for (Frame at = frames.begin; at < frames.end; at += window.frames) {
        const FrameRange part = frames.within({at, at + window.frames});
        clip.pin(part);
        read(clip, part, window.left, window.right);
        clip.unpin(part);
        float sum = sum_of_squares(window.left, part.size());
        if (format.channels == 2) sum += sum_of_squares(window.right, part.size());
        if (!visit(sum / static_cast<float>(part.size() * format.channels))) return;
    }
}

void Clip::measure_levels() const {
    const std::lock_guard lock(measuring_);
    if (measured_) return;
    levels_.clear();
    for_each_window_power(*this, {0, format_.frames}, [&](float power) {
        levels_.push_back(power);
        return true;
    });
    measured_ = true;
}

}  // namespace mixdown::mixer
