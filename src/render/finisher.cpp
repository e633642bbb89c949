#include "render/finisher.h"

#include <algorithm>

#include "kernels/samples.h"

namespace mixdown::render {

effects::MasteredPart Finisher::take(TileJob& job, Frame first, const AudioBlock& block, float* gains) {
    effects::MasteredPart part;
    if (stateful_) {
        job.in_order(stage_, [&] {
            part = mastering_.process_range(block, first, range_, gains);
            lowest_gain_ = std::min(lowest_gain_, part.lowest_gain);
        });
    } else {
        part = mastering_.process_range(block, first, range_);
    }
    clipped_ += part.clamped;
    for (int pair = 0; !heard_ && pair < part.sound.pairs(); ++pair) {
        if (!kernels::silent(part.sound.pair(pair))) heard_ = true;
    }
    for (SoundListener* listener : listeners_) listener->hear(job, part.first, part.sound);
    return part;
}

StemDelay::StemDelay(int channels, Frames latency) : latency_(latency) {
    for (int channel = 0; channel < channels; ++channel) planes_.emplace_back(latency, kPiece);
}

void StemDelay::process(TileJob& job, const AudioBlock& block) {
    job.in_order(stage_, [&] {
        for (int channel = 0; channel < block.channels; ++channel) {
            dsp::History<float>& past = planes_[channel];
            for_each_piece({0, block.frames}, kPiece, [&](FrameRange piece) {
                float* samples = block.planes[channel] + piece.begin;
                std::copy_n(samples, piece.size(), past.head());
                std::copy_n(past.head() - latency_, piece.size(), samples);
                past.advance(piece.size());
            });
        }
    });
}

}  // namespace mixdown::render
