#include "audio/prepare/clip_loudness.h"

namespace mixdown::audio {

void ClipLoudness::add(const AudioBlock& block) {
    const AudioBlock wanted = block.part(0, std::min(block.frames, left_));
    if (wanted.frames > 0) meter_.add(wanted.channels == 1 ? AudioBlock::of(wanted.pair(0)) : wanted);
    left_ -= wanted.frames;
}

Decibels ClipLoudness::gain_for(double lufs) {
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
