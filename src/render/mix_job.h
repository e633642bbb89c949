// A render from end to end: the premix, the loudness search if there is one, and the mastering.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mixer/audition.h"
#include "render/listener.h"
#include "render/speed.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// Told how far a pass has got, from 0 to 1, by one thread at a time.
using Progress = std::function<void(std::string_view pass, double share)>;

struct Stem {
    mixer::BusId bus = 0;
    SoundListener* listener = nullptr;
};

struct MixJob {
    Frames length = 0;  ///< Of the full render: length_of() the score.
    FrameRange range;   ///< The part of it that is wanted.
    SpeedOptions speed;
    std::vector<BusListener*> buses;
    std::vector<SoundListener*> mix;
    std::vector<Stem> stems;  ///< In order of BusId.
    Progress progress;
    /// Each stem also goes through the master's filters, effects and limiter, so that they add up to the mix.
    bool stems_limited = false;
    bool clamp_stems = true;   ///< Stems that are not clamped may leave -1..1, and get no warning for it.
    mixer::Audition audition;  ///< The loudness gain is still that of the full mix.
};

struct MixOutcome {
    Decibels loudness_gain;
    std::int64_t clipped_samples = 0;
    std::vector<std::string> warnings;
    Decibels limiter_reduction{0};            ///< The most in the range. It is positive, or 0.
    std::optional<std::string> over_warning;  ///< It is among the warnings too.
    std::optional<Frame> first_over;
    std::vector<Fault> misses;
    std::optional<double> reached_lufs;  ///< For a score with a loudness: its target, or the nearest that it comes.
};

MixOutcome run_mix(const scene::Score& score, const MixJob& mix);

/// For a mix of which the clamp has changed that many samples, or the guard has turned those overs down.
std::optional<std::string> over_warning(std::int64_t clipped, const mastering::Overs& overs, SampleRate rate);

/// Only the search for the loudness gain, for a score that is to be played live.
MixOutcome find_loudness_gain(const scene::Score& score, Frames length, SpeedOptions speed,
                              const Progress& progress = {});

}  // namespace mixdown::render
