// Delays with feedback, and the slow wave that moves them.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

struct CombGains {
    float feedback = 0;
    float dry = 0;
    float wet = 1;
};

/// In place. `line` holds the delayed value for each of `samples`, and takes the value to be delayed in its stead.
/// `feedbacks`, unless it is null, has a feedback for each frame in place of the fixed one.
void run_comb(CombGains gains, float* line, float* samples, Frames frames, const float* feedbacks = nullptr);

/// The head of a delay line whose length changes with every frame.
struct SweptLine {
    float* head = nullptr;          ///< With the longest delay and three more frames behind it.
    const float* delays = nullptr;  ///< In frames.
    Frames shortest = 0;            ///< No delay is below this, which is at least 3.
};

/// In place, reading between frames by 4-point Hermite interpolation. `scratch` has room for `frames`.
void run_swept_comb(CombGains gains, SweptLine line, float* samples, float* scratch, Frames frames,
                    const float* feedbacks = nullptr);

/// A pulse with sinusoidal edges, high around phase 0. By default it is a cosine.
struct Lfo {
    double turns_per_frame = 0;  ///< This and the phase are in 0..1, 1 excluded.
    double phase = 0;            ///< At frame 0, in turns.
    float duty = 0.5F;           ///< The share of a turn that lies above the middle.
    float edge = 0.5F;           ///< The share that each edge takes: at most duty, and at most 1 - duty.
    float middle = 0;
    float swing = 1;  ///< Either way.
};

/// It may write up to kOverrun values too many.
void fill_lfo(const Lfo& lfo, FrameRange frames, float* values);

}  // namespace mixdown::kernels
