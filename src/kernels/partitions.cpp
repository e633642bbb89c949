#include "kernels/partitions.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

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

/// The products go straight from the registers into the transform, whose arithmetic hides the wait for the next chunk.
HWY_INLINE void restore_chunk(const BlockPass& pass, Frame at, Frames ahead, float* real, float* imaginary,
                              const float* twiddles) {
    const ChunkFloats d;
    const SpectrumPairs pairs = pass.pairs;  // No store can change a copy.
    const FrameRange ages = pass.ages;
    const float* sum = pass.sum != nullptr ? pass.sum + 2 * at : nullptr;
    const Frames pitch = pairs.slots * kChunkValues;
    const float* inputs = pairs.inputs + at / kChunkBins * pitch;
    const float* partitions = pairs.partitions + at / kChunkBins * pitch;
    const auto whole_sum = [&](Frame i, const Quarters& q) HWY_ATTR {
        q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
            re = sum != nullptr ? hn::LoadU(d, sum + k * kChunkRow + i) : hn::Zero(d);
            im = sum != nullptr ? hn::LoadU(d, sum + kChunkBins + k * kChunkRow + i) : hn::Zero(d);
        });
        for (Frame age = ages.end - 1; age >= ages.begin; --age) {
            const float* input = inputs + input_place(pairs, age);
            const float* partition = partitions + age * kChunkValues;
            prefetch_rows(input + ahead * pitch, i);
            prefetch_rows(partition + ahead * pitch, i);
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im)
                       HWY_ATTR { add_product(input + k * kChunkRow + i, partition + k * kChunkRow + i, re, im); });
        }
    };
    join_chunk(whole_sum, real, imaginary, twiddles);
}

}  // namespace

HWY_FLATTEN void pass_block(const PartitionTransform& transform, const BlockPass& pass) {
    const auto [points, first_twiddles, real, imaginary] = transform;
    const bool there = pass.spectrum != nullptr;
    if (there) split_pass(pass.earlier, pass.later, real, imaginary, points / 4, first_twiddles);
    std::array<const float*, 8> open{};  // The twiddles of the passes that have been split and are yet to be joined.
    std::size_t depth = 0;
    const float* twiddles = first_twiddles + kChunkRow;
    for (Frame at = 0; at < points; at += kChunkBins, twiddles += kChunkTwiddles) {
        for (Frames size = points / 4; size >= kChunkBins; size /= 4) {
            if ((at & (size - 1)) != 0) continue;
            if (there) split_pass(real + at, imaginary + at, real + at, imaginary + at, size / 4, twiddles);
            open[depth++] = twiddles;
            twiddles += kChunkRow;
        }
        if (there) split_chunk(real + at, imaginary + at, pass.spectrum + at / kChunkBins * pass.pitch, twiddles);
        const Frame end = at + kChunkBins;
        if (pass.result != nullptr) restore_chunk(pass, at, end < points ? 1 : 0, real + at, imaginary + at, twiddles);
        for (Frames size = kChunkBins; size < points && (end & (size - 1)) == 0; size *= 4) {
            --depth;
            if (pass.result != nullptr)
                join_pass<false>(real + end - size, imaginary + end - size, imaginary + end - size, size / 4,
                                 open[depth]);
        }
    }
    if (pass.result != nullptr) join_pass<true>(real, imaginary, pass.result, points / 4, first_twiddles);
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
        const float* partitions = pairs.partitions + chunk * pitch + kChunkValues;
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
                    const Frame age = pairs.slots - 1 - reached;
                    if (age > 0 && age <= heard) add_age(age, reached);
                }
                for (Frame age = std::min(heard, pairs.slots - 1 - kBatchBlocks); age > 0; --age)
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

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(pass_block);
HWY_EXPORT(sum_old_products);

void pass_block(const PartitionTransform& transform, const BlockPass& pass) {
    HWY_DYNAMIC_DISPATCH(pass_block)(transform, pass);
}
void sum_old_products(const SpectrumPairs& pairs, Frames heard, FrameRange chunks, float* sums, Frames points) {
    HWY_DYNAMIC_DISPATCH(sum_old_products)(pairs, heard, chunks, sums, points);
}

}  // namespace mixdown::kernels
#endif
