// Vectorised across outputs. A lane meets a zero weight wherever its neighbours reach further than it does, and since
// a sum that starts from +0 never becomes -0, those change no bit: every vector width gives the same result.
#include "kernels/periodic.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/periodic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// One vector of outputs, in one period and channel.
struct Strand {
    const float* input;
    float* output;
};

/// The weights for some outputs of a period, which lie in one vector.
struct PartWeights {
    PartWeights(const Periodic& filter, FrameRange part)
        : weights(filter.weights + filter.first_weight(part.begin)),
          taps(filter.start(part.end - 1) - filter.start(part.begin) + filter.taps),
          outputs(part.size()) {}

    const float* weights;
    Frames taps;
    Frames outputs;
};

constexpr std::size_t kMostStrands = 8;

/// Several strands run together: they share each load of weights, and hide the latency of the additions.
template <std::size_t Count>
HWY_INLINE void weigh(const float* weights, Frames taps, const Strand* strands, Frames outputs) {
    const Floats d;
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    const auto each = [&](const auto& visit) HWY_ATTR {
        visit(strands[0], s0);
        if constexpr (Count > 1) visit(strands[1], s1);
        if constexpr (Count > 2) visit(strands[2], s2);
        if constexpr (Count > 3) visit(strands[3], s3);
        if constexpr (Count > 4) visit(strands[4], s4);
        if constexpr (Count > 5) visit(strands[5], s5);
        if constexpr (Count > 6) visit(strands[6], s6);
        if constexpr (Count > 7) visit(strands[7], s7);
    };
    HWY_UNROLL(2)
    for (Frame tap = 0; tap < taps; ++tap) {
        const auto weight = hn::LoadU(d, weights + tap * Periodic::kGroup);
        each([&](Strand strand, FloatVec& sum)
                 HWY_ATTR { sum = hn::Add(sum, hn::Mul(weight, hn::Set(d, strand.input[tap]))); });
    }
    each([&](Strand strand, FloatVec& sum) HWY_ATTR { store_within(sum, d, strand.output, outputs); });
}

template <std::size_t Most = kMostStrands>
void weigh_any(const float* weights, Frames taps, const Strand* strands, std::size_t count, Frames outputs) {
    if (count == Most) return weigh<Most>(weights, taps, strands, outputs);
    if constexpr (Most > 1) weigh_any<Most - 1>(weights, taps, strands, count, outputs);
}

}  // namespace

void convert_periodic(ResamplerPlanes planes, const Periodic& filter, FrameRange frames) {
    const Frame origin = filter.start(frames.begin);
    std::array<Strand, kMostStrands> strands;
    std::size_t count = 0;
    const auto add_strands = [&](Frame input, Frame output) {
        strands[count++] = {planes.left + (input - origin), planes.left_out + (output - frames.begin)};
        if (planes.right != nullptr)
            strands[count++] = {planes.right + (input - origin), planes.right_out + (output - frames.begin)};
    };
    const auto flush = [&](const PartWeights& part) HWY_ATTR {
        if (count > 0) weigh_any(part.weights, part.taps, strands.data(), count, part.outputs);
        count = 0;
    };

    const Frame first_period = frames.begin / filter.outputs;
    for (Frame at = 0; at < filter.outputs; at += lanes(Floats())) {
        const FrameRange whole{at, std::min(at + lanes(Floats()), filter.outputs)};
        const PartWeights of_whole(filter, whole);
        const Frame start = filter.start(at);
        for (Frame period = first_period; period * filter.outputs + at < frames.end; ++period) {
            const Frame base = period * filter.outputs;
            const FrameRange part = whole.within({frames.begin - base, frames.end - base});
            if (part == whole) {
                add_strands(period * filter.inputs + start, base + at);
                if (count == strands.size()) flush(of_whole);
            } else if (!part.empty()) {
                flush(of_whole);
                add_strands(period * filter.inputs + filter.start(part.begin), base + part.begin);
                flush({filter, part});
            }
        }
        flush(of_whole);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(convert_periodic);

void convert_periodic(ResamplerPlanes planes, const Periodic& filter, FrameRange frames) {
    HWY_DYNAMIC_DISPATCH(convert_periodic)(planes, filter, frames);
}

}  // namespace mixdown::kernels
#endif
