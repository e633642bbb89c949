#include "live/monitor.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/codecs/pcm.h"
#include "dsp/surround.h"
#include "kernels/mix.h"
#include "kernels/pcm.h"

namespace mixdown::live {
namespace {

void add_plane(const AudioBlock& block, int from, double gain, int to) {
    if (gain != 0) kernels::add_scaled(block.planes[from], static_cast<float>(gain), block.planes[to], block.frames);
}

/// Folds surround down to 5.1 or to stereo, in place.
AudioBlock folded_down(AudioBlock block, int channels) {
    if (channels == dsp::kChannels51) {
        for (const int rear : {4, 5}) {
            constexpr float kHalfPower = std::numbers::sqrt2_v<float> / 2;
            kernels::scale(std::span(block.planes[rear], block.frames), kHalfPower);
            add_plane(block, rear + 2, kHalfPower, rear);
        }
    } else {
        for (int channel = 2; channel < block.channels; ++channel) {
            add_plane(block, channel, dsp::fold_down_gains(channel).left, 0);
            add_plane(block, channel, dsp::fold_down_gains(channel).right, 1);
        }
    }
    block.channels = channels;
    return block;
}

}  // namespace

void Monitor::meter(const AudioBlock& block) noexcept {
    for (int channel = 0; channel < block.channels; ++channel) {
        float peak = 0;
        for (const float sample : std::span(block.planes[channel], block.frames))
            peak = std::max(peak, std::abs(sample));
        for (int side = 0; side < 2; ++side) {
            const bool shown = channel % 2 == side || channel / 2 == dsp::kCentrePair;
            std::atomic<float>& highest = peaks_[side];
            if (shown && peak > highest.load(std::memory_order_relaxed)) highest.store(peak, std::memory_order_relaxed);
        }
    }
}

void Monitor::pass(AudioBlock block, Frame first, std::span<float> samples, int channels) noexcept {
    meter(block);
    const bool folds = block.channels > std::max(channels, 2);
    if (folds) block = folded_down(block, std::max(channels, 2));
    for (float* plane : block.used()) {
        if (volume_ != 1) kernels::scale(std::span(plane, block.frames), volume_);
        if (volume_ > 1 || folds) kernels::bound(plane, block.frames, 1);
        if (fade_.to == 1) continue;
        for (Frame at = 0; at < block.frames; ++at) plane[at] *= static_cast<float>(fade_.at(first + at));
    }
    audio::PcmEncoder({audio::Encoding::f32, channels}).encode(block, first, std::as_writable_bytes(samples));
}

}  // namespace mixdown::live
