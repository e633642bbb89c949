#include "mixer/round_panner.h"

#include "dsp/surround.h"
#include "kernels/mix.h"
#include "mixer/tile.h"

namespace mixdown::mixer {
namespace {

/// The speakers' gains are worked out on a grid of this many frames, and at a ramp's ends. Straight lines join them.
constexpr Frames kPanCell = 32;

}  // namespace

void RoundPanner::add(const float* samples, float gain, const dsp::Ramp& degrees, FrameRange frames,
                      const AudioBlock& bus) noexcept {
    MIXDOWN_EXPECTS(frames.size() <= most_ && bus.channels == layout_.channels());
    const kernels::Samples mono{kernels::SampleLayout::f32_mono, samples};
    if (degrees.moves_at(frames.begin)) {
        const unsigned sounding = trace(degrees, frames);
        for (int pair = 0; pair < bus.pairs(); ++pair) {
            const StereoBlock curves = curves_.block().pair(pair);
            if ((sounding >> pair & 1U) != 0)
                kernels::mix_along({mono, gain, gain}, curves.left, curves.right, bus.pair(pair));
        }
        return;
    }
    const SpeakerGains gains = dsp::pan_round(layout_, degrees.to);
    for (int left = 0; left < layout_.channels(); left += 2) {
        const kernels::MixInput input{mono, sample_gain(gain * gains[left]), sample_gain(gain * gains[left + 1])};
        if (input.left_gain != 0 || input.right_gain != 0) kernels::mix({&input, 1}, bus.pair(left / 2));
    }
}

unsigned RoundPanner::trace(const dsp::Ramp& degrees, FrameRange frames) noexcept {
    const AudioBlock curves = curves_.first(frames.size());
    unsigned sounding = 0;
    const auto cell_at = [&](Frame frame) {
        const Frame begin = frame - frame % kPanCell;
        return FrameRange{begin, begin + kPanCell}.within(
            {std::min(degrees.origin, frame), std::max(degrees.end(), frame + 1)});
    };
    SpeakerGains to = dsp::pan_round(layout_, degrees.at(cell_at(frames.begin).begin));
    for (Frame at = frames.begin; at < frames.end;) {
        const FrameRange cell = cell_at(at);
        const SpeakerGains from = std::exchange(to, dsp::pan_round(layout_, degrees.at(cell.end)));
        const Frame end = std::min(cell.end, frames.end);
        for (int channel = 0; channel < layout_.channels(); ++channel) {
            if (from[channel] == 0 && to[channel] == 0) continue;
            if ((sounding >> (channel / 2) & 1U) == 0) curves.pair(channel / 2).clear();
            sounding |= 1U << (channel / 2);
            const double slope = (to[channel] - from[channel]) / static_cast<double>(cell.size());
            for (Frame frame = at; frame < end; ++frame) {
                curves.planes[channel][frame - frames.begin] =
                    static_cast<float>(from[channel] + slope * static_cast<double>(frame - cell.begin));
            }
        }
        at = end;
    }
    return sounding;
}

}  // namespace mixdown::mixer
