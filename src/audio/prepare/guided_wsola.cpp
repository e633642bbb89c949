#include "audio/prepare/guided_wsola.h"

#include <algorithm>
#include <utility>

#include "kernels/correlation.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

/// More than any jump spans.
constexpr Seconds kGuidedReach{0.25};

}  // namespace

GuidedWsola::GuidedWsola(std::unique_ptr<dsp::SoundStream> input, SampleRate rate, std::unique_ptr<Wsola> guide,
                         GuideEntry entry)
    : HopStream(input->channels()),
      rate_(rate),
      guide_(std::move(guide)),
      entry_(entry),
      input_(std::move(input), rate.frames(kGuidedReach)),
      rise_(Wsola::rise_over(own_frame(guide_->hop(), {}))),
      spliced_(channels(), std::ssize(rise_)) {}

Frame GuidedWsola::own_frame(Frame guides, Seconds entry) const {
    return rate_.frames({guide_->rate().seconds(guides).value - entry.value});
}

AudioBlock GuidedWsola::next_hop() {
    Wsola::Step step = guide_->next_step();
    while (own_frame(step.output.end, entry_.output) <= 0) step = guide_->next_step();
    const Frame begin = own_frame(step.output.begin, entry_.output);
    const Frames missed = std::max<Frame>(-begin, 0);
    const Frames frames = own_frame(step.output.end, entry_.output) - begin - missed;

    const bool jumps = !place_ || step.entering != step.leaving;
    const Frame next = jumps ? own_frame(step.entering, entry_.input) + missed : *place_;
    const Frame last = std::exchange(place_, next + frames).value_or(next);
    const Frame first = std::min(last, next);
    const AudioBlock both = input_.at({first, std::max(last, next) + frames});
    if (last == next) return both;

    const AudioBlock spliced = spliced_.first(frames);
    for (int channel = 0; channel < channels(); ++channel) {
        const float* plane = both.planes[channel];
        kernels::splice(plane + (last - first), plane + (next - first), rise_.data(), step.likeness,
                        spliced.planes[channel], frames);
    }
    return spliced;
}

}  // namespace mixdown::audio
