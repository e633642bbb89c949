// The radix-4 passes of partitions.h's transform. Like Highway's own headers, it is compiled once for each target.
#if defined(MIXDOWN_KERNELS_PARTITION_PASSES) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_PARTITION_PASSES
#undef MIXDOWN_KERNELS_PARTITION_PASSES
#else
#define MIXDOWN_KERNELS_PARTITION_PASSES
#endif

#include <array>

#include "kernels/complex-inl.h"
#include "kernels/partition_twiddles.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

#if HWY_ARCH_X86
using ChunkFloats = Floats;
#else
using ChunkFloats = hn::CappedTag<float, 4>;  // The last passes need a width that is known when compiling.
#endif
using ChunkVec = hn::Vec<ChunkFloats>;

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

/// A copy of a pass's values, which no store to the samples can change, so that they are spread over the lanes once.
struct Twiddles {
    explicit Twiddles(const float* table) : values{table[0], table[1], table[2], table[3], table[4], table[5]} {}
    HWY_INLINE ChunkVec operator()(Frame n) const { return hn::Set(ChunkFloats(), values[n]); }

    std::array<float, kPassTwiddles> values;
};

HWY_INLINE void split_pass(const float* real, const float* imaginary, float* to_real, float* to_imaginary,
                           Frames quarter, const float* twiddles) {
    const ChunkFloats d;
    const Twiddles turns(twiddles);
    for (Frame i = 0; i < quarter; i += lanes(d)) {
        with_quarters([&](const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = hn::LoadU(d, real + k * quarter + i);
                im = hn::LoadU(d, imaginary + k * quarter + i);
            });
            split_quarters(q, turns);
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
    const Twiddles turns(twiddles);
    for (Frame i = 0; i < quarter; i += lanes(d)) {
        with_quarters([&](const Quarters& q) HWY_ATTR {
            q.each([&](Frame k, ChunkVec& re, ChunkVec& im) HWY_ATTR {
                re = hn::LoadU(d, real + k * quarter + i);
                im = hn::LoadU(d, imaginary + k * quarter + i);
            });
            join_quarters(q, turns);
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

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
