// The steps of a partitioned convolution that work on spectra.
//
// A convolution needs its spectra in no particular order, which allows a transform with fewer passes than fft.h's. Two
// blocks of n real samples are the real and imaginary parts of a polynomial modulo x^n - i (Crandall and Fagin's
// right-angle convolution). Each radix-4 pass splits the modulus into four, in place, until n values are left.
#pragma once

#include "base/units.h"
#include "kernels/partition_twiddles.h"

namespace mixdown::kernels {

struct PartitionTransform {
    Frames points = 0;  ///< A power of four, from 64.
    const float* twiddles = nullptr;
    float* real = nullptr;  ///< Room for `points` values, as is `imaginary`.
    float* imaginary = nullptr;
};

/// Two sets of `slots` spectra. In each, the first chunks of all spectra come first, and so on, so that memory is read
/// in order. The inputs are a ring, in which the slot after `newest` is one block older. An input of age
/// 0 is the block that is being made, and is there only for a convolution that looks ahead.
struct SpectrumPairs {
    const float* inputs = nullptr;
    const float* partitions = nullptr;
    Frames slots = 0;
    Frame newest = 0;
};

/// A block's spectrum is the sum of each age's input times the partition of that number, the oldest first. Memory is
/// slower than that arithmetic, so one pass over the spectra serves this many blocks.
inline constexpr Frames kBatchBlocks = 4;

/// Begins `chunks` of the sums of the kBatchBlocks blocks that follow the one whose input will take `newest`, with the
/// terms of the `heard` inputs before that. `sums` are spectra of `points` bins, chunk after chunk.
void sum_old_products(const SpectrumPairs& pairs, Frames heard, FrameRange chunks, float* sums, Frames points);

/// One block's way through the transform and back. Either half may be left out.
struct BlockPass {
    // The way there, unless these are null: the spectrum of two blocks of `points` samples, whose chunks go `pitch`
    // values apart.
    const float* earlier = nullptr;
    const float* later = nullptr;
    float* spectrum = nullptr;
    Frames pitch = 0;

    // The way back, unless `result` is null. It gets the later block, times `points`.
    SpectrumPairs pairs;
    const float* sum = nullptr;  ///< One of sum_old_products()'s, or null for zeros.
    FrameRange ages;             ///< The terms that the sum lacks.
    float* result = nullptr;
};

/// Depth first, so that a block that goes both ways is transformed, multiplied and restored in the nearest cache.
void pass_block(const PartitionTransform& transform, const BlockPass& pass);

}  // namespace mixdown::kernels
