// A feedback delay network of sixteen lines, run across frames in pieces shorter than its shortest line.
#pragma once

#include <array>

#include "base/buffer.h"

namespace mixdown::kernels {

inline constexpr int kNetworkLines = 16;
inline constexpr int kNetworkRotors = 4;
/// The most frames in one piece.
inline constexpr Frames kNetworkFrames = 256;

struct NetworkLine {
    float* head = nullptr;       ///< Where the piece is written.
    const float* end = nullptr;  ///< What comes out of the line for the piece.
};

/// For each line, a symmetric filter of five taps round its end, from the middle outward.
using LineLosses = std::array<std::array<float, 3>, kNetworkLines>;

/// An angle that turns slowly. At frame i of the piece its cosine is cosine + (elapsed + i) * cosine_step.
struct Rotor {
    float cosine = 1;
    float sine = 0;
    float cosine_step = 0;
    float sine_step = 0;
};

/// The feedback matrix turns pairs of lines by the rotors and then mixes all by a three-stage Hadamard transform,
/// so at every angle it is orthogonal with a gain of sqrt(8).
/// The first eight lines are fed from the left and the rest from the right.
struct Network {
    std::array<NetworkLine, kNetworkLines> lines;
    std::array<Rotor, kNetworkRotors> rotors;
    Frames elapsed = 0;
    Frames loss_spacing = 1;  ///< Between the loss filters' taps.
    LineLosses losses{};
    /// While `gliding`, the losses at frame i of the piece are losses + (glided + i) * loss_steps.
    bool gliding = false;
    LineLosses loss_steps{};
    Frames glided = 0;
};

/// Feeds `input` to the network. It writes up to kOverrun past each head's piece.
void run_network(const Network& network, StereoBlock input);

/// Where a pair of channels listens. Even lines are heard on the left.
struct NetworkTaps {
    std::array<const float*, kNetworkLines> places{};  ///< They may lie in what the piece itself has written.
    std::array<float, kNetworkLines> gains{};
    float dry = 0;
    float own_side = 1;  ///< The gain from each side's taps to that side of the output.
    float other_side = 0;
};

/// Mixes what the taps hear into `block`.
void listen_to_network(const NetworkTaps& taps, StereoBlock block);

}  // namespace mixdown::kernels
