// Second-order filters, six frames at a step.
//
// Sample by sample, a recursive filter waits on its own last result. Over a cell of six frames it is instead one
// matrix, from six inputs and two states to six outputs and two states, and those eight fill a vector.
#pragma once

#include <array>
#include <span>

#include "base/buffer.h"

namespace mixdown::kernels {

inline constexpr Frames kSectionFrames = 6;
inline constexpr Frames kSectionOrder = kSectionFrames + 2;
inline constexpr Frames kMostSectionCells = 64;

using SectionState = std::array<double, 2>;

struct Section {
    /// Column j is what a 1 in place j of (inputs, states) adds to (outputs, states).
    alignas(64) std::array<std::array<double, kSectionOrder>, kSectionOrder> columns{};
    std::array<SectionState, 2> states{};  ///< Left and right.
};

/// Runs `block`, from 1 to kMostSectionCells whole cells, through each of `sections` in turn, in double.
/// Without `advance` their states stay as they were.
void filter_cells(std::span<Section> sections, StereoBlock block, bool advance);

/// The sum of the squares, added up in one fixed order. Zeros must follow the samples up to a multiple of 16.
double sum_of_squares(const float* samples, Frames frames);

}  // namespace mixdown::kernels
