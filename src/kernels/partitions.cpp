#include "kernels/partitions.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "base/assert.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/partitions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

#if HWY_ARCH_X86
using ChunkFloats = Floats;
#else
using ChunkFloats = hn::CappedTag<float, 4>;  // The last passes need a width that is known when compiling.
#endif
using ChunkVec = hn::Vec<ChunkFloats>;

/// A pass has three twiddles: a fourth root r of its modulus's constant, r^2 and r^3.
constexpr Frames kPassTwiddles = 6;
/// The last two passes over a chunk have theirs in rows of 16, one for each lane.
constexpr Frames kChunkRow = 16;
constexpr Frames kChunkTwiddles = 2 * kPassTwiddles * kChunkRow;

/// Four complex vectors. They are references, because a scalable vector cannot be a member.
struct Quarters {
    ChunkVec &re0, &re1, &re2, &re3, &im0, &im1, &im2, &im3;

    /// Calls `visit(number, real, imaginary)` for each.
    template <typename Visit>
    HWY_INLINE void each(const Visit& visit) const {
        visit(0, re0, im0);
        visit(1, re1, im1);
        visit(2, re2, im2);
        visit(3, re3, im3);
    }
};

template <typename Body>
HWY_INLINE void with_quarters(const Body& body) {
    ChunkVec re0 = hn::Zero(ChunkFloats());
    ChunkVec re1 = re0;
    ChunkVec re2 = re0;
    ChunkVec re3 = re0;
    ChunkVec im0 = re0;
    ChunkVec im1 = re0;
    ChunkVec im2 = re0;
    ChunkVec im3 = re0;
    body(Quarters{re0, re1, re2, re3, im0, im1, im2, im3});
}

/// Quarter k becomes the sum over j of i^(j k) times quarter j.
HWY_INLINE void combine_quarters(const Quarters& q) {
    const auto even_sum_re = hn::Add(q.re0, q.re2);
    const auto even_gap_re = hn::Sub(q.re0, q.re2);
    const auto odd_sum_re = hn::Add(q.re1, q.re3);
    const auto odd_gap_re = hn::Sub(q.re1, q.re3);
    const auto even_sum_im = hn::Add(q.im0, q.im2);
    const auto even_gap_im = hn::Sub(q.im0, q.im2);
    const auto odd_sum_im = hn::Add(q.im1, q.im3);
    const auto odd_gap_im = hn::Sub(q.im1, q.im3);
    q.re0 = hn::Add(even_sum_re, odd_sum_re);
    q.im0 = hn::Add(even_sum_im, odd_sum_im);
    q.re1 = hn::Sub(even_gap_re, odd_gap_im);
    q.im1 = hn::Add(even_gap_im, odd_gap_re);
    q.re2 = hn::Sub(even_sum_re, odd_sum_re);
    q.im2 = hn::Sub(even_sum_im, odd_sum_im);
    q.re3 = hn::Add(even_gap_re, odd_gap_im);
    q.im3 = hn::Sub(even_gap_im, odd_gap_re);
}

/// `twiddle(n)` gives the pass's six values.
template <typename Twiddle>
HWY_INLINE void turn_quarters(const Quarters& q, const Twiddle& twiddle) {
    multiply_complex(q.re1, q.im1, twiddle(0), twiddle(1));
    multiply_complex(q.re2, q.im2, twiddle(2), twiddle(3));
    multiply_complex(q.re3, q.im3, twiddle(4), twiddle(5));
}

template <typename Twiddle>
HWY_INLINE void split_quarters(const Quarters& q, const Twiddle& twiddle) {
    turn_quarters(q, twiddle);
    combine_quarters(q);
}

/// Four times the inverse of split_quarters(). Swapping the parts conjugates every factor.
template <typename Twiddle>
HWY_INLINE void join_quarters(const Quarters& q, const Twiddle& twiddle) {
    const Quarters swapped{q.im0, q.im1, q.im2, q.im3, q.re0, q.re1, q.re2, q.re3};
    combine_quarters(swapped);
    turn_quarters(swapped, twiddle);
}

HWY_INLINE void split_pass(const float* real, const float* imaginary, float* to_real, float* to_imaginary,
                           Frames quarter, const float* twiddles) {
    const ChunkFloats d;
    for (Frame i = 0; i < quarter; i += lanes(d)) {
        with_quarters([&](const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = hn::LoadU(d, real + k * quarter + i);
                im = hn::LoadU(d, imaginary + k * quarter + i);
            });
            split_quarters(q, [&](Frame n) HWY_ATTR { return hn::Set(d, twiddles[n]); });
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                hn::StoreU(re, d, to_real + k * quarter + i);
                hn::StoreU(im, d, to_imaginary + k * quarter + i);
            });
        });
    }
}

/// The last pass needs only the imaginary parts.
template <bool Last>
HWY_INLINE void join_pass(float* real, const float* imaginary, float* to_imaginary, Frames quarter,
                          const float* twiddles) {
    const ChunkFloats d;
    for (Frame i = 0; i < quarter; i += lanes(d)) {
        with_quarters([&](const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = hn::LoadU(d, real + k * quarter + i);
                im = hn::LoadU(d, imaginary + k * quarter + i);
            });
            join_quarters(q, [&](Frame n) HWY_ATTR { return hn::Set(d, twiddles[n]); });
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                if (!Last) hn::StoreU(re, d, real + k * quarter + i);
                hn::StoreU(im, d, to_imaginary + k * quarter + i);
            });
        });
    }
}

/// Each four lanes come from 16 values after the four before.
template <class D>
HWY_INLINE hn::Vec<D> gather_fours(D d, const float* from) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (hn::MaxLanes(D()) > 4) {
        const hn::Half<D> half;
        return hn::Combine(d, gather_fours(half, from + 4 * lanes(half)), gather_fours(half, from));
    }
#endif
    return hn::LoadU(d, from);
}

template <class D>
HWY_INLINE void scatter_fours(hn::Vec<D> values, D d, float* to) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (hn::MaxLanes(D()) > 4) {
        const hn::Half<D> half;
        scatter_fours(hn::LowerHalf(half, values), half, to);
        return scatter_fours(hn::UpperHalf(half, values), half, to + 4 * lanes(half));
    }
#endif
    hn::StoreU(values, d, to);
}

/// Runs `early` on the vectors of a row, transposes each square of four lanes by four quarters, and runs `late`. Both
/// take the place in the row, and the quarters.
template <typename Early, typename Late>
HWY_INLINE void across_transposition(const Early& early, const Late& late) {
    const ChunkFloats d;
#if HWY_TARGET == HWY_SCALAR
    for (Frame square = 0; square < kChunkRow; square += 4) {
        std::array<std::array<std::array<ChunkVec, 2>, 4>, 4> held;
        with_quarters([&](const Quarters& q) {
            for (Frame lane = 0; lane < 4; lane += lanes(d)) {
                early(square + lane, q);
                q.each([&](Frame k, ChunkVec& re, ChunkVec& im) { held[k][lane] = {re, im}; });
            }
            for (Frame lane = 0; lane < 4; lane += lanes(d)) {
                q.each([&](Frame k, ChunkVec& re, ChunkVec& im) {
                    re = held[lane][k][0];
                    im = held[lane][k][1];
                });
                late(square + lane, q);
            }
        });
    }
#else
    const auto transpose = [&](ChunkVec& v0, ChunkVec& v1, ChunkVec& v2, ChunkVec& v3) HWY_ATTR {
        const auto early_even = hn::InterleaveLower(d, v0, v2);
        const auto early_odd = hn::InterleaveLower(d, v1, v3);
        const auto late_even = hn::InterleaveUpper(d, v0, v2);
        const auto late_odd = hn::InterleaveUpper(d, v1, v3);
        v0 = hn::InterleaveLower(d, early_even, early_odd);
        v1 = hn::InterleaveUpper(d, early_even, early_odd);
        v2 = hn::InterleaveLower(d, late_even, late_odd);
        v3 = hn::InterleaveUpper(d, late_even, late_odd);
    };
    for (Frame i = 0; i < kChunkRow; i += lanes(d)) {
        with_quarters([&](const Quarters& q) HWY_ATTR {
            early(i, q);
            transpose(q.re0, q.re1, q.re2, q.re3);
            transpose(q.im0, q.im1, q.im2, q.im3);
            late(i, q);
        });
    }
#endif
}

/// Where lane `i` of a row finds quarter `k` of its polynomial of 16 terms.
HWY_INLINE Frame chunk_place(Frame i, Frame k) { return 4 * (i & ~3) + (i & 3) + 4 * k; }

/// From four polynomials of 16 terms to a chunk.
HWY_INLINE void split_chunk(const float* real, const float* imaginary, float* chunk, const float* twiddles) {
    const ChunkFloats d;
    across_transposition(
        [&](Frame i, const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = gather_fours(d, real + chunk_place(i, k));
                im = gather_fours(d, imaginary + chunk_place(i, k));
            });
            split_quarters(q, [&](Frame n) HWY_ATTR { return hn::LoadU(d, twiddles + n * kChunkRow + i); });
        },
        [&](Frame i, const Quarters& q) HWY_ATTR {
            split_quarters(
                q, [&](Frame n) HWY_ATTR { return hn::LoadU(d, twiddles + (kPassTwiddles + n) * kChunkRow + i); });
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                hn::StoreU(re, d, chunk + k * kChunkRow + i);
                hn::StoreU(im, d, chunk + kChunkBins + k * kChunkRow + i);
            });
        });
}

/// The other way. `fetch(i, quarters)` gives the chunk's four rows at lane `i`.
template <typename Fetch>
HWY_INLINE void join_chunk(const Fetch& fetch, float* real, float* imaginary, const float* twiddles) {
    const ChunkFloats d;
    across_transposition(
        [&](Frame i, const Quarters& q) HWY_ATTR {
            fetch(i, q);
            join_quarters(
                q, [&](Frame n) HWY_ATTR { return hn::LoadU(d, twiddles + (kPassTwiddles + n) * kChunkRow + i); });
        },
        [&](Frame i, const Quarters& q) HWY_ATTR {
            join_quarters(q, [&](Frame n) HWY_ATTR { return hn::LoadU(d, twiddles + n * kChunkRow + i); });
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                scatter_fours(re, d, real + chunk_place(i, k));
                scatter_fours(im, d, imaginary + chunk_place(i, k));
            });
        });
}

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

// Four outputs 16 frames apart and four taps 16 apart share seven loads.
HWY_FLATTEN void apply_head(const float* taps, const float* input, float* to, Frames frames, bool adding) {
    const ChunkFloats d;
    constexpr Frames kStep = kHeadTaps / 4;
    for (Frame start = 0; start < frames; start += kHeadTaps) {
        for (Frame i = start; i < std::min(start + kStep, frames); i += lanes(d)) {
            const auto before = [&](Frame k)
                                    HWY_ATTR { return adding ? hn::LoadU(d, to + i + k * kStep) : hn::Zero(d); };
            auto sum0 = before(0);
            auto sum1 = before(1);
            auto sum2 = before(2);
            auto sum3 = before(3);
            for (Frame tap = 0; tap < kStep; ++tap) {
                const auto term = [&](Frame k, Frame j) HWY_ATTR {
                    return hn::Mul(hn::LoadU(d, input + i - tap + (k - j) * kStep), hn::Set(d, taps[tap + j * kStep]));
                };
                const auto four = [&](Frame k) HWY_ATTR {
                    return hn::Add(hn::Add(term(k, 0), term(k, 1)), hn::Add(term(k, 2), term(k, 3)));
                };
                sum0 = hn::Add(sum0, four(0));
                sum1 = hn::Add(sum1, four(1));
                sum2 = hn::Add(sum2, four(2));
                sum3 = hn::Add(sum3, four(3));
            }
            hn::StoreU(sum0, d, to + i);
            hn::StoreU(sum1, d, to + i + kStep);
            hn::StoreU(sum2, d, to + i + 2 * kStep);
            hn::StoreU(sum3, d, to + i + 3 * kStep);
        }
    }
}

void add_samples(const float* from, float* to, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d))
        store_within(hn::Add(hn::LoadU(d, to + i), hn::LoadU(d, from + i)), d, to + i, frames - i);
}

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
namespace {

/// Value `n` of the pass that splits a modulus whose constant lies at `turns`.
float pass_twiddle(double turns, Frame n) {
    const Frame power = n / 2 + 1;
    const double angle = turns / 4 * static_cast<double>(power);
    return static_cast<float>(n % 2 == 0 ? math::cos_turns(angle) : math::sin_turns(angle));
}

double quarter_turns(double turns, Frame quarter) { return (turns + static_cast<double>(quarter)) / 4; }

/// In the order of their use. Each pass has a whole row, which keeps the rows aligned.
void append_twiddles(std::vector<float>& table, Frames size, double turns) {
    for (Frame n = 0; n < 16; ++n) table.push_back(n < 6 ? pass_twiddle(turns, n) : 0);
    if (size > kChunkBins) {
        for (Frame k = 0; k < 4; ++k) append_twiddles(table, size / 4, quarter_turns(turns, k));
        return;
    }
    for (Frame n = 0; n < 12; ++n) {
        for (Frame lane = 0; lane < 16; ++lane) {
            const double outer = quarter_turns(turns, lane / 4);
            table.push_back(n < 6 ? pass_twiddle(outer, n) : pass_twiddle(quarter_turns(outer, lane % 4), n - 6));
        }
    }
}

}  // namespace

std::vector<float> partition_twiddles(Frames points) {
    MIXDOWN_EXPECTS(points >= kChunkBins);
    std::vector<float> table;
    append_twiddles(table, points, 0.25);
    return table;
}

HWY_EXPORT(apply_head);
HWY_EXPORT(add_samples);
HWY_EXPORT(transform_blocks);
HWY_EXPORT(sum_old_products);
HWY_EXPORT(restore_later_block);

void apply_head(const float* taps, const float* input, float* to, Frames frames, bool adding) {
    HWY_DYNAMIC_DISPATCH(apply_head)(taps, input, to, frames, adding);
}
void add_samples(const float* from, float* to, Frames frames) { HWY_DYNAMIC_DISPATCH(add_samples)(from, to, frames); }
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
