#include "dsp/surround.h"

#include <numbers>
#include <span>

#include "base/math.h"

namespace mixdown::dsp {
namespace {

struct RingSpeaker {
    int channel;
    double degrees;
};

// Clockwise from the centre, and round to it again.
constexpr std::array<RingSpeaker, 6> kRing51{{{2, 0}, {1, 30}, {5, 110}, {4, 250}, {0, 330}, {2, 360}}};
constexpr std::array<RingSpeaker, 8> kRing71{
    {{2, 0}, {1, 30}, {7, 90}, {5, 150}, {4, 210}, {6, 270}, {0, 330}, {2, 360}}};

SpeakerGains pan_on_ring(std::span<const RingSpeaker> ring, double degrees) {
    degrees -= 360 * static_cast<double>(math::floor(degrees / 360));
    std::size_t next = 1;
    while (next + 1 < ring.size() && ring[next].degrees <= degrees) ++next;
    const RingSpeaker& from = ring[next - 1];
    const RingSpeaker& to = ring[next];
    const double turns = (degrees - from.degrees) / (to.degrees - from.degrees) / 4;
    SpeakerGains gains{};
    gains[from.channel] = math::cos_turns(turns);
    gains[to.channel] = math::sin_turns(turns);
    return gains;
}

}  // namespace

SpeakerGains pan_round(int channels, double degrees) {
    MIXDOWN_EXPECTS(channels == 2 || channels == kChannels51 || channels == kChannels71);
    if (channels == kChannels71) return pan_on_ring(kRing71, degrees);
    const SpeakerGains gains = pan_on_ring(kRing51, degrees);
    if (channels == kChannels51) return gains;
    SpeakerGains folded{};
    for (int channel = 0; channel < kChannels51; ++channel) {
        folded[0] += gains[channel] * fold_down_gains(channel).left;
        folded[1] += gains[channel] * fold_down_gains(channel).right;
    }
    return folded;
}

SideGains fold_down_gains(int channel) {
    constexpr double kHalfPower = std::numbers::sqrt2 / 2;
    if (channel == kLfeChannel) return {0, 0};
    if (channel / 2 == kCentrePair) return {kHalfPower, kHalfPower};
    const double gain = channel < 2 ? 1 : kHalfPower;
    return channel % 2 == 0 ? SideGains{gain, 0} : SideGains{0, gain};
}

}  // namespace mixdown::dsp
