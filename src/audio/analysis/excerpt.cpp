#include "audio/analysis/excerpt.h"

#include <functional>

namespace mixdown::audio {

void read_excerpt(const ClipPairs& sound, Frame first, const AudioBlock& to) {
    const FrameRange inside = FrameRange{first, first + to.frames}.within({0, sound.front()->format().frames});
    if (inside.empty()) return to.clear();
    to.part(0, inside.begin - first).clear();
    for (int pair = 0; pair < to.pairs(); ++pair) {
        const StereoBlock piece = to.pair(pair).part(inside.begin - first, inside.size());
        sound[pair]->pin(inside);
        mixer::read(*sound[pair], inside, piece.left, piece.right);
        sound[pair]->unpin(inside);
    }
    to.part(inside.end - first, first + to.frames - inside.end).clear();
}

Buffer<float> mono_excerpt(const ClipPairs& sound, FrameRange frames) {
    AudioBuffer samples(channels_of(sound), frames.size());
    const AudioBlock block = samples.block();
    read_excerpt(sound, frames.begin, block);
    Buffer<float> sum(frames.size());
    for (const float* plane : block.used())
        std::transform(plane, plane + block.frames, sum.data(), sum.data(), std::plus());
    return sum;
}

}  // namespace mixdown::audio
