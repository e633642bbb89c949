// Where a stretch reads its input, so that attacks are on time and are not themselves stretched.
#pragma once

#include <optional>
#include <vector>

#include "audio/prepare/time_scale.h"
#include "dsp/hop_stream.h"

namespace mixdown::audio {

/// Finds sudden rises in the energy of the signal's slope, which favours the treble that makes an attack sharp.
class AttackFinder {
public:
    AttackFinder(Decibels rise, SampleRate rate);

    /// The next attack, if there is one before `limit`. It reads a millisecond further at most.
    std::optional<Frame> next(dsp::SlidingInput& input, Frame limit);

private:
    float rise_;
    Frames cell_;
    std::vector<float> cells_;   ///< The energies of the last few cells, as a ring.
    std::vector<float> bursts_;  ///< Their sums, likewise.
    std::int64_t index_ = 0;
    std::int64_t last_attack_ = 0;
};

struct AttackHold {
    Decibels rise;  ///< The least that makes an attack.
    Seconds reach;  ///< Of tempo 1 on each side of an attack, if the next leaves room.
};

/// A map from output to input that runs at tempo 1 round each attack, and makes up the time between attacks.
/// The sound's two ends count as attacks, so that they stay as sharp as they are.
class AttackMap {
public:
    struct Place {
        Frame input = 0;
        std::optional<Frame> attack;  ///< The one that is being held, if any.
    };

    AttackMap(TimeScale scale, AttackHold hold, SampleRate rate);

    /// How far at() may read beyond the frame that it returns.
    [[nodiscard]] Frames look_ahead() const { return 3 * stride_; }

    /// `output` never goes back.
    Place at(Frame output, dsp::SlidingInput& input);

private:
    /// A point on the TimeScale's line.
    struct Knot {
        Frame input = 0;
        Frame output = 0;
        bool attack = true;
    };

    Knot knot_after(Frame place, dsp::SlidingInput& input);

    TimeScale scale_;
    Frames hold_;
    Frames stride_;  ///< Between knots, where there is no attack.
    AttackFinder finder_;
    Knot last_;
    Knot next_;
};

}  // namespace mixdown::audio
