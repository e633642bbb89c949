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
    const float* twiddles_end = nullptr;
    float* real = nullptr;  ///< Room for `points` values, as is `imaginary`.
    float* imaginary = nullptr;
};

/// The spectrum of two blocks of `points` samples. Its chunks go `pitch` values apart.
void transform_blocks(const PartitionTransform& transform, const float* earlier, const float* later, float* spectrum,
                      Frames pitch);

/// Two sets of `slots` spectra. In each, the first chunks of all spectra come first, and so on, so that memory is read
/// in order. The inputs are a ring, in which the slot after `newest` is one block older.
struct SpectrumPairs {
    const float* inputs = nullptr;
    const float* partitions = nullptr;
    Frames slots = 0;
    Frame newest = 0;
};

/// A block's spectrum is the sum of each age's input times the partition of that number, the oldest first. Memory is
/// slower than that arithmetic, so one pass over the spectra serves this many blocks.
inline constexpr Frames kBatchBlocks = 4;

/// Begins `chunks` of the sums of a batch, with the terms of the `heard` inputs from before it. `newest` is the slot
/// that the batch's first input will take. `sums` are kBatchBlocks spectra of `points` bins, chunk after chunk.
void sum_old_products(const SpectrumPairs& pairs, Frames heard, FrameRange chunks, float* sums, Frames points);

/// The later block, times `points`, from one of those sums and the terms of the `recent` inputs that it lacks.
void restore_later_block(const PartitionTransform& transform, const SpectrumPairs& pairs, Frames recent,
                         const float* sum, float* later);

}  // namespace mixdown::kernels
