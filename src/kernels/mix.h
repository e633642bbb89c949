// Adding sound into a bus, and scaling it there. These keep every value past the bus block's end.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "kernels/samples.h"

namespace mixdown::kernels {

/// A gain is 0 or at least this, so that folding a 16-bit sample's scale into it changes no bit.
inline constexpr double kSmallestGain = 1e-20;

struct MixInput {
    Samples samples;
    float left_gain = 1;
    float right_gain = 1;
};

inline Samples samples_of(StereoBlock block) { return {SampleLayout::f32_stereo, block.left, block.right}; }

/// What inputs are added to. `silence` takes the block for zeros, whatever it holds, which saves clearing it.
enum class Onto : bool { block, silence };

inline constexpr std::size_t kMostMixInputs = 8;

/// Adds the inputs, which share one layout, one after another: the same bits as a call for each, in one pass.
void mix(std::span<const MixInput> inputs, StereoBlock bus, Onto onto = Onto::block);

/// Adds (sample x curve) x gain on each side.
void mix_along(const MixInput& input, const float* left_curve, const float* right_curve, StereoBlock bus);

void fill(std::span<float> values, float value);
void scale(std::span<float> values, float gain);
void scale_along(std::span<float> values, const float* curve);

inline void scale(StereoBlock block, float gain) {
    for (float* side : {block.left, block.right}) scale(std::span(side, block.frames), gain);
}

inline void scale_along(StereoBlock block, const float* curve) {
    for (float* side : {block.left, block.right}) scale_along(std::span(side, block.frames), curve);
}

/// The classic 16-bit mixer: rounds each sample to 16 bits, and adds sample x percent / 100, cut toward zero.
/// The sums are whole numbers far below 2^53, so doubles hold them exactly.
void mix_percent(const float* samples, std::int32_t percent, double* sums, Frames frames);

}  // namespace mixdown::kernels
