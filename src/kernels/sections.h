// Second-order filter sections, vectorised across time by the block state-space method.
//
// A recursive filter needs its last output before it can compute the next, which defeats SIMD. But the filter is
// linear, so its output over a cell of kSectionFrames is the zero-state response (to the cell's input, starting from
// rest) plus the zero-input response (the decay of the state at the cell's start). The zero-state responses of
// different cells are independent, so each vector lane computes one. Only the two state values are passed from cell to
// cell in sequence.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "base/buffer.h"

namespace mixdown::kernels {

inline constexpr Frames kSectionFrames = 64;

using Pair = std::array<double, 2>;
using SectionState = Pair;

/// Flushes a state to zero if it is inaudibly small, has overflowed or is NaN, so that none of those persists.
inline SectionState settled(SectionState state) {
    const double size = std::abs(state[0]) + std::abs(state[1]);
    if (size > 1e-15 && size < 1e100) [[likely]]
        return state;
    return {};
}

inline double dot(Pair a, Pair b) { return a[0] * b[0] + a[1] * b[1]; }

struct Section {
    /// The zero-state response, in direct form II: w = x + dot(feedback, recent), y = direct * x + dot(forward,
    /// recent),
    /// where `recent` holds the last two values of w. It restarts in every cell, so rounding errors cannot build up.
    double direct = 0;
    Pair feedback{};
    Pair forward{};
    /// dot(gathered[k], recent) is what the cell's input has added to state k.
    std::array<Pair, 2> gathered{};
    /// The state transition matrix for a whole cell: dot(carried[k], start) is what remains in state k.
    std::array<Pair, 2> carried{};
    /// The zero-input response: dot(ringing[i], start) is its value on frame i of a cell.
    std::array<Pair, kSectionFrames> ringing{};

    struct Side {
        SectionState start{};  ///< The state at the start of the current cell.
        Pair recent{};         ///< The newest first.
        bool operator==(const Side&) const = default;
    };
    std::array<Side, 2> sides{};
};

/// Runs `from`, which starts `into_cell` frames into a cell, through each of `sections` in turn, in double.
/// There is at least one section. `to` may be the same block.
void run_sections(std::span<Section> sections, StereoBlock from, StereoBlock to, Frames into_cell);

/// A state-variable filter whose warp, the tangent of half its cutoff's angle, moves in a straight line.
struct SweptSection {
    double damping = 0;
    double high = 0;  ///< The weight of the high-pass output; `low` is that of the low-pass.
    double low = 0;
    double warp = 0;  ///< At frame i it is warp + (elapsed + i) * warp_step.
    double warp_step = 0;
    Frames elapsed = 0;
};

/// In place, on up to kSectionFrames.
void sweep_section(const SweptSection& section, std::array<SectionState, 2>& states, StereoBlock block);

/// Each sum takes every sixteenth frame, so the order of the additions depends on neither block size nor vector width.
using PartialSums = std::array<double, 16>;

/// Adds the squares of both sides, and rotates `sums` so that the first one takes the next frame.
void add_squares(StereoBlock block, PartialSums& sums);

}  // namespace mixdown::kernels
