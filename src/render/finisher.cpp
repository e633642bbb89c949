#include "render/finisher.h"

#include <algorithm>
#include <cmath>

#include "kernels/samples.h"

namespace mixdown::render {

mastering::MasteredPart Finisher::take(TileJob& job, Frame first, const AudioBlock& block, float* gains) {
    mastering::MasteredPart part;
    if (stateful_) {
        job.in_order(stage_, [&] {
            part = mastering_.process_range(block, first, range_, gains);
            lowest_gain_ = std::min(lowest_gain_, part.lowest_gain);
            overs_.add(part.overs);
        });
    } else {
        part = mastering_.process_range(block, first, range_);
    }
    if (part.clamped > 0) note_clipping(part);
    for (int pair = 0; !heard_ && pair < part.sound.pairs(); ++pair) {
        if (!kernels::silent(part.sound.pair(pair))) heard_ = true;
    }
    for (SoundListener* listener : listeners_) listener->hear(job, part.first, part.sound);
    return part;
}

void Finisher::note_clipping(const mastering::MasteredPart& part) {
    clipped_ += part.clamped;
    if (first_clipped_ <= part.first) return;
    Frames offset = part.sound.frames;
    for (const float* plane : part.sound.used())
        offset = std::find_if(plane, plane + offset, [](float sample) { return std::abs(sample) >= 1; }) - plane;
    Frame known = first_clipped_;
    while (part.first + offset < known && !first_clipped_.compare_exchange_weak(known, part.first + offset)) continue;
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
