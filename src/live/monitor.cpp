#include "live/monitor.h"

#include <algorithm>
#include <cmath>

#include "audio/codecs/pcm.h"
#include "dsp/surround.h"
#include "kernels/mix.h"
#include "kernels/pcm.h"

namespace mixdown::live {

void Monitor::meter(const AudioBlock& block) noexcept {
    for (int channel = 0; channel < block.channels; ++channel) {
        float peak = 0;
        for (const float sample : std::span(block.planes[channel], block.frames))
            peak = std::max(peak, std::abs(sample));
        for (int side = 0; side < 2; ++side) {
            const bool shown = channel % 2 == side || channel / 2 == Layout::kCentrePair;
            std::atomic<float>& highest = peaks_[side];
            if (shown && peak > highest.load(std::memory_order_relaxed)) highest.store(peak, std::memory_order_relaxed);
        }
    }
}

void Monitor::pass(AudioBlock block, Frame first, std::span<float> samples, int channels) noexcept {
    meter(block);
    const bool folds = block.channels > std::max(channels, 2);
    if (folds) block = dsp::fold_down(block, Layout::of(channels).mixed());
    for (float* plane : block.used()) {
        if (volume_ != 1) kernels::scale(std::span(plane, block.frames), volume_);
        if (volume_ > 1 || folds) kernels::bound(plane, block.frames, 1);
        if (fade_.to == 1) continue;
        for (Frame at = 0; at < block.frames; ++at) plane[at] *= static_cast<float>(fade_.at(first + at));
    }
    audio::PcmEncoder({audio::Encoding::f32, channels}).encode(block, first, std::as_writable_bytes(samples));
}

}  // namespace mixdown::live
