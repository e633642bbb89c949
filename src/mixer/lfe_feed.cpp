#include "mixer/lfe_feed.h"

#include <array>

#include "kernels/mix.h"
#include "mixer/tile.h"

namespace mixdown::mixer {
namespace {

std::array<dsp::Svf, 2> lfe_sections(SampleRate rate) {
    const double warp = dsp::prewarp(Hertz{120}, rate);
    // The poles lie a sixteenth and three sixteenths of a turn from the real axis.
    return {{{.warp = warp, .damping = 2 * math::cos_turns(1.0 / 16), .low = 1},
             {.warp = warp, .damping = 2 * math::cos_turns(3.0 / 16), .low = 1}}};
}

}  // namespace

LfeFeed::LfeFeed(SampleRate rate) : filter_(lfe_sections(rate)) {}

void LfeFeed::process(const AudioBlock& bus, Frame first, const dsp::Ramp& gain, StereoBlock room) noexcept {
    const auto mono = [](const float* plane) { return kernels::Samples{kernels::SampleLayout::f32_mono, plane}; };
    std::array<kernels::MixInput, kMaxMixChannels> inputs;
    for (int channel = 0; channel < bus.channels; ++channel) {
        const SpeakerGains sides = Layout::stereo().gains_from(Layout::of(bus.channels), channel);
        inputs[channel] = {mono(bus.planes[channel]), static_cast<float>((sides[0] + sides[1]) / 2), 0};
    }
    kernels::mix(std::span(inputs).first(bus.channels), room, kernels::Onto::silence);

    // The gain comes before the filter, so that the filter rests while it is 0.
    if (gain.moves_at(first)) {
        gain.multiply({first, first + room.frames}, room.left);
    } else {
        kernels::scale(std::span(room.left, room.frames), sample_gain(gain.to));
    }
    filter_.process(room, room, first);
    const kernels::MixInput feed{mono(room.left), 0, 1};
    kernels::mix({&feed, 1}, bus.pair(Layout::kCentrePair));
}

}  // namespace mixdown::mixer
