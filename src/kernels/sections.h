// Second-order filters, vectorised across time.
//
// Sample by sample, a recursive filter waits on its own last result. But its output over a cell of frames is the sum
// of two parts: its answer, from rest, to the cell's own inputs, and the ringing of the state that the cell began with.
// The first part needs no other cell, so each lane of a vector takes one. Only the state goes from cell to cell.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "base/buffer.h"

namespace mixdown::kernels {

inline constexpr Frames kSectionFrames = 64;

using Pair = std::array<double, 2>;
using SectionState = Pair;

/// `state`, or rest if it is too faint to hear or has overflowed. So no state is ever denormal or NaN for long.
inline SectionState settled(SectionState state) {
    const double size = std::abs(state[0]) + std::abs(state[1]);
    if (size > 1e-15 && size < 1e100) [[likely]]
        return state;
    return {};
}

inline double dot(Pair a, Pair b) { return a[0] * b[0] + a[1] * b[1]; }

struct Section {
    /// From rest, input x gives w = x + feedback . recent and the output direct x + forward . recent, where `recent`
    /// holds the last two values of w. So short a run of this difference equation loses nothing to rounding.
    double direct = 0;
    Pair feedback{};
    Pair forward{};
    std::array<Pair, 2> gathered{};              ///< Row k . recent is what the cell's inputs have added to state k.
    std::array<Pair, 2> carried{};               ///< Row k . start is what is left in state k after a whole cell.
    std::array<Pair, kSectionFrames> ringing{};  ///< Row i . start is what is heard on frame i of a cell.

    struct Side {
        SectionState start{};  ///< As the open cell began.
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
    double high = 0;  ///< This and the next weigh the filter's outputs.
    double low = 0;
    double warp = 0;  ///< At frame i it is warp + (elapsed + i) * warp_step.
    double warp_step = 0;
    Frames elapsed = 0;
};

/// In place, on up to kSectionFrames.
void sweep_section(const SweptSection& section, std::array<SectionState, 2>& states, StereoBlock block);

/// Each takes every sixteenth frame, so that the order of the additions depends on neither block nor vector.
using PartialSums = std::array<double, 16>;

/// Adds the squares of both sides. The sum whose turn is next is left first.
void add_squares(StereoBlock block, PartialSums& sums);

}  // namespace mixdown::kernels
