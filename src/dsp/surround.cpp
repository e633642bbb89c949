#include "dsp/surround.h"

#include <span>

#include "base/math.h"
#include "kernels/mix.h"
#include "kernels/pcm.h"

namespace mixdown::dsp {
namespace {

SpeakerGains pan_on_ring(Layout layout, double degrees) {
    struct Neighbour {
        int channel;
        double degrees;
    };
    constexpr int kCentre = 2 * Layout::kCentrePair;
    degrees -= 360 * static_cast<double>(math::floor(degrees / 360));
    Neighbour from{kCentre, 0};
    Neighbour to{kCentre, 360};
    for (int channel = 0; channel < layout.channels(); ++channel) {
        const double at = layout.speakers()[channel].degrees;
        if (at <= degrees && at > from.degrees) from = {channel, at};
        if (at > degrees && at < to.degrees) to = {channel, at};
    }
    const double turns = (degrees - from.degrees) / (to.degrees - from.degrees) / 4;
    SpeakerGains gains{};
    gains[from.channel] = math::cos_turns(turns);
    gains[to.channel] = math::sin_turns(turns);
    return gains;
}

}  // namespace

SpeakerGains pan_round(Layout layout, double degrees) {
    if (layout.surround()) return pan_on_ring(layout, degrees);
    const Layout ring = Layout::of(6);
    const SpeakerGains gains = pan_on_ring(ring, degrees);
    SpeakerGains folded{};
    for (int channel = 0; channel < ring.channels(); ++channel) {
        if (gains[channel] == 0) continue;
        const SpeakerGains sides = Layout::stereo().gains_from(ring, channel);
        for (const int side : {0, 1}) folded[side] += gains[channel] * sides[side];
    }
    return folded;
}

// No channel feeds a later one, so each is read before anything is added to it.
AudioBlock fold_down(AudioBlock block, Layout to) noexcept {
    const Layout from = Layout::of(block.channels);
    for (int channel = 0; channel < block.channels; ++channel) {
        const SpeakerGains gains = to.gains_from(from, channel);
        for (int target = 0; target < to.channels(); ++target) {
            const auto gain = static_cast<float>(gains[target]);
            if (target == channel && gain != 1) kernels::scale(std::span(block.planes[target], block.frames), gain);
            if (target != channel && gain != 0)
                kernels::add_scaled(block.planes[channel], gain, block.planes[target], block.frames);
        }
    }
    block.channels = to.channels();
    return block;
}

}  // namespace mixdown::dsp
