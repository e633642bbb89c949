#include "live/monitor.h"

#include <cmath>

#include "kernels/mix.h"
#include "kernels/pcm.h"

namespace mixdown::live {

void Monitor::pass(StereoBlock block, Frame first, std::span<float> samples, int channels) noexcept {
    const std::array sides{std::span(block.left, block.frames), std::span(block.right, block.frames)};
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const std::span side = sides[i];
        float peak = 0;
        for (const float sample : side) peak = std::max(peak, std::abs(sample));
        if (peak > peaks_[i].load(std::memory_order_relaxed)) peaks_[i].store(peak, std::memory_order_relaxed);

        if (volume_ != 1) kernels::scale(side, volume_);
        if (volume_ > 1) kernels::bound(side.data(), block.frames, 1);
        if (fade_.to == 1) continue;
        for (Frame at = 0; at < block.frames; ++at) side[at] *= static_cast<float>(fade_.at(first + at));
    }
    kernels::encode({block.left, block.right, block.frames, kernels::Encoding::f32, channels == 2},
                    std::as_writable_bytes(samples).data());
}

}  // namespace mixdown::live
