#include "kernels/partitions.h"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/partitions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/partition_passes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// (re, im) gains the product of the bins at `input` and at `partition`.
HWY_INLINE void add_product(const float* input, const float* partition, ChunkVec& re, ChunkVec& im) {
    const ChunkFloats d;
    auto term_re = hn::LoadU(d, input);
    auto term_im = hn::LoadU(d, input + kChunkBins);
    multiply_complex(term_re, term_im, hn::LoadU(d, partition), hn::LoadU(d, partition + kChunkBins));
    re = hn::Add(re, term_re);
    im = hn::Add(im, term_im);
}

/// Where the input of `age` lies among the chunks of one number.
HWY_INLINE Frame input_place(const SpectrumPairs& pairs, Frame age) {
    const Frame slot = pairs.newest + age;
    return (slot < pairs.slots ? slot : slot - pairs.slots) * kChunkValues;
}

/// Asks the cache for the share of a chunk that goes with lane `i` of its rows.
HWY_INLINE void prefetch_rows(const float* chunk, Frame i) {
    constexpr Frames kRows = kChunkValues / kChunkRow;
    HWY_UNROLL(8)
    for (Frame at = 0; at < kRows * lanes(ChunkFloats()); at += kChunkRow) hwy::Prefetch(chunk + kRows * i + at);
}

}  // namespace

// Depth first, so that the short passes stay in the nearest cache.
HWY_FLATTEN void transform_blocks(const PartitionTransform& transform, const float* earlier, const float* later,
                                  float* spectrum, Frames pitch) {
    const auto [points, first_twiddles, twiddles_end, real, imaginary] = transform;
    split_pass(earlier, later, real, imaginary, points / 4, first_twiddles);
    const float* twiddles = first_twiddles + kChunkRow;
    for (Frame at = 0; at < points; at += kChunkBins, spectrum += pitch, twiddles += kChunkTwiddles) {
        for (Frames size = points / 4; size >= kChunkBins; size /= 4) {
            if ((at & (size - 1)) != 0) continue;
            split_pass(real + at, imaginary + at, real + at, imaginary + at, size / 4, twiddles);
            twiddles += kChunkRow;
        }
        split_chunk(real + at, imaginary + at, spectrum, twiddles);
    }
}

// Each input is loaded once for the four blocks, and each partition comes from memory once.
HWY_FLATTEN void sum_old_products(const SpectrumPairs& spectra, Frames heard, FrameRange chunks, float* sums,
                                  Frames points) {
    static_assert(kBatchBlocks == 4);
    const ChunkFloats d;
    const SpectrumPairs pairs = spectra;  // No store can change a copy.
    const Frames pitch = pairs.slots * kChunkValues;
    for (Frame chunk = chunks.begin; chunk < chunks.end; ++chunk) {
        const float* inputs = pairs.inputs + chunk * pitch;
        const float* partitions = pairs.partitions + chunk * pitch;
        const Frames to_next = chunk + 1 < points / kChunkBins ? pitch : 0;
        for (Frame i = 0; i < kChunkBins; i += lanes(d)) {
            with_quarters([&](const Quarters& blocks) HWY_ATTR {
                // It adds to the first `reached` blocks, and asks the cache for a line of the next chunk.
                const auto add_age = [&](Frame age, Frames reached) HWY_ATTR {
                    const float* input = inputs + input_place(pairs, age);
                    const float* partition = partitions + age * kChunkValues;
                    hwy::Prefetch(input + to_next + 2 * i);
                    hwy::Prefetch(partition + to_next + 2 * i);
                    blocks.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                        if (k < reached) add_product(input + i, partition + k * kChunkValues + i, re, im);
                    });
                };
                // The oldest inputs have left the response before the batch ends.
                HWY_UNROLL(3)
                for (Frames reached = 1; reached < kBatchBlocks; ++reached) {
                    const Frame age = pairs.slots - reached;
                    if (age > 0 && age <= heard) add_age(age, reached);
                }
                for (Frame age = std::min(heard, pairs.slots - kBatchBlocks); age > 0; --age)
                    add_age(age, kBatchBlocks);
                blocks.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                    float* sum = sums + 2 * k * points + chunk * kChunkValues + i;
                    hn::StoreU(re, d, sum);
                    hn::StoreU(im, d, sum + kChunkBins);
                });
            });
        }
    }
}

// The products go straight from the registers into the transform, whose arithmetic hides the wait for the next chunk.
HWY_FLATTEN void restore_later_block(const PartitionTransform& transform, const SpectrumPairs& spectra, Frames recent,
                                     const float* sum, float* later) {
    const ChunkFloats d;
    const auto [points, first_twiddles, twiddles_end, real, imaginary] = transform;
    const SpectrumPairs pairs = spectra;  // No store can change a copy.
    const Frames pitch = pairs.slots * kChunkValues;
    const float* twiddles = twiddles_end;
    for (Frame at = points - kChunkBins; at >= 0; at -= kChunkBins) {
        const float* inputs = pairs.inputs + at / kChunkBins * pitch;
        const float* partitions = pairs.partitions + at / kChunkBins * pitch;
        const auto whole_sum = [&](Frame i, const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = hn::LoadU(d, sum + 2 * at + k * kChunkRow + i);
                im = hn::LoadU(d, sum + 2 * at + kChunkBins + k * kChunkRow + i);
            });
            for (Frame age = recent - 1; age >= 0; --age) {
                const float* input = inputs + input_place(pairs, age);
                const float* partition = partitions + age * kChunkValues;
                if (at > 0) {
                    prefetch_rows(input - pitch, i);
                    prefetch_rows(partition - pitch, i);
                }
                q.each([&](Frame k, ChunkVec& re, ChunkVec& im)
                           HWY_ATTR { add_product(input + k * kChunkRow + i, partition + k * kChunkRow + i, re, im); });
            }
        };
        twiddles -= kChunkTwiddles;
        join_chunk(whole_sum, real + at, imaginary + at, twiddles);
        for (Frames size = kChunkBins; size < points && (at & (size - 1)) == 0; size *= 4) {
            twiddles -= kChunkRow;
            join_pass<false>(real + at, imaginary + at, imaginary + at, size / 4, twiddles);
        }
    }
    join_pass<true>(real, imaginary, later, points / 4, first_twiddles);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(transform_blocks);
HWY_EXPORT(sum_old_products);
HWY_EXPORT(restore_later_block);

void transform_blocks(const PartitionTransform& transform, const float* earlier, const float* later, float* spectrum,
                      Frames pitch) {
    HWY_DYNAMIC_DISPATCH(transform_blocks)(transform, earlier, later, spectrum, pitch);
}
void sum_old_products(const SpectrumPairs& pairs, Frames heard, FrameRange chunks, float* sums, Frames points) {
    HWY_DYNAMIC_DISPATCH(sum_old_products)(pairs, heard, chunks, sums, points);
}
void restore_later_block(const PartitionTransform& transform, const SpectrumPairs& pairs, Frames recent,
                         const float* sum, float* later) {
    HWY_DYNAMIC_DISPATCH(restore_later_block)(transform, pairs, recent, sum, later);
}

}  // namespace mixdown::kernels
#endif
