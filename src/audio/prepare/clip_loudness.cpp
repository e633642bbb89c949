#include "audio/prepare/clip_loudness.h"

namespace mixdown::audio {

void ClipLoudness::add(const AudioBlock& block) {
    const FrameRange frames{position_, position_ + block.frames};
    for (const FrameRange span : touching(counted_, frames))
        measure(block.part(span.within(frames).begin - position_, span.within(frames).size()));
    position_ = frames.end;
}

void ClipLoudness::measure(const AudioBlock& block) {
    AudioBlock wanted = block.part(0, std::min(block.frames, left_));
    if (target_.mono_mix && wanted.channels > 1) {
        if (sum_.size() < wanted.frames) sum_ = Buffer<float>(wanted.frames);
        for (Frame at = 0; at < wanted.frames; ++at) sum_[at] = (wanted.planes[0][at] + wanted.planes[1][at]) / 2;
        wanted = {{sum_.data()}, 1, wanted.frames};
    }
    if (wanted.frames > 0) meter_.add(wanted.channels == 1 ? AudioBlock::of(wanted.pair(0)) : wanted);
    left_ -= wanted.frames;
}

Decibels ClipLoudness::gain() {
    const double lufs = target_.lufs + loss_.value;
    const std::optional<double> ungated = meter_.ungated();
    if (!ungated) return {};
    Decibels gain{lufs - *ungated};
    if (!gated_) return gain;
    // The gate at -70 LUFS applies to the clip as it will play, so a very quiet one is raised before it is measured.
    for (int round = 0; round < 2; ++round) {
        gain.value += lufs - mastering::integrated_loudness(meter_.powers(), gain).value_or(lufs);
    }
    return gain;
}

}  // namespace mixdown::audio
