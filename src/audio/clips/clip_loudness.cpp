#include "audio/clips/clip_loudness.h"

namespace mixdown::audio {

void ClipLoudness::add(const AudioBlock& block) {
    meter_.add(block.channels == 1 ? AudioBlock::of(block.pair(0)) : block);
    frames_ += block.frames;
}

Decibels ClipLoudness::gain_for(double lufs) {
    const std::optional<double> ungated = meter_.ungated();
    if (!ungated) return {};
    Decibels gain{lufs - *ungated};
    if (frames_ < rate_.milliseconds(400)) return gain;
    // The gate at -70 LUFS applies to the clip as it will play, so a very quiet one is raised before it is measured.
    for (int round = 0; round < 2; ++round) {
        gain.value += lufs - dsp::integrated_loudness(meter_.powers(), gain).value_or(lufs);
    }
    return gain;
}

}  // namespace mixdown::audio
