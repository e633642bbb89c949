// Band-limited pitch in two steps: a low-passed, oversampled copy of the sound, and a short polynomial that reads it.
//
// All pitches of a band share one copy, so a sound that is played often is filtered once. A copy is a pure function of
// the sound, and any part of it can be made alone.
#pragma once

#include "dsp/filter_table.h"

namespace mixdown::dsp {

/// One band takes every pitch up to 1.03, and each of the others about a quarter of an octave.
class PitchBand {
public:
    /// No pitch of a band moves further than this through its copy in one frame.
    static constexpr double kLongestStep = 1.545;

    /// For reading at up to `step` frames a frame (in 32.32, at most 8). The first call for a band builds its table;
    /// later calls neither lock nor allocate.
    static const PitchBand& of(std::int64_t step);
    /// Builds every band's table, ahead of real-time use.
    static void prepare_all();

    explicit PitchBand(std::size_t number);

    /// A place, a step or a slope in 32.32, from the sound's frames to the copy's, rounded down.
    [[nodiscard]] Int128 to_copy(Int128 place) const;
    /// How far to either side of a place the sound has a say in what is read there.
    [[nodiscard]] Frames reach() const { return reach_; }
    /// It makes the copy.
    [[nodiscard]] const PeriodicTable& filter() const { return filter_; }

private:
    std::int64_t up_;  ///< Frames of the copy for `down_` of the sound.
    std::int64_t down_;
    PeriodicTable filter_;
    Frames reach_;
};

}  // namespace mixdown::dsp
