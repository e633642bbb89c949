// The state of a bus's ducks.
#pragma once

#include <vector>

#include "mixer/move_times.h"

namespace mixdown::mixer {

/// A gain that falls while another bus has voices. It moves at an even rate in decibels, from wherever it stands.
class ActivityDuck {
public:
    ActivityDuck(BusId by, const ActivityDuckSettings& settings);

    [[nodiscard]] BusId by() const { return by_; }
    [[nodiscard]] bool follows_words() const { return settings_.threshold.has_value(); }
    [[nodiscard]] float threshold_power() const { return threshold_power_; }
    [[nodiscard]] Frames lookahead() const { return settings_.lookahead; }
    [[nodiscard]] const dsp::Ramp& gain() const { return gain_; }
    /// What it was last told of its source.
    [[nodiscard]] bool source_active() const { return source_active_; }

    void settle(SpanEnd& span_end, bool source_active);
    /// Carries on from where `former` stands, as far as its own depth reaches.
    void succeed(const ActivityDuck& former, Frame now);
    /// For a voice on the source. True if that concerns this duck.
    bool announce(const Announce& voice, Frame now);
    /// For a new duck: the source's last announced voice starts on `start`.
    void expect(Frame start, Frame now);

private:
    /// Heads down or up from the depth `share`.
    void turn(bool down, double share, Frame now);

    BusId by_;
    ActivityDuckSettings settings_;
    double floor_;
    float threshold_power_;
    dsp::Ramp gain_ = dsp::Ramp::steady(1);
    bool down_ = false;
    bool source_active_ = false;
    Frame held_until_ = -kNever;
    /// From where the first words of announced voices come within the look-ahead, to the last of their starts.
    FrameRange awaited_{kNever, -kNever};
};

class Ducking {
public:
    Ducking(const std::vector<DuckSettings>& list, SampleRate rate);

    struct ByLevel {
        BusId by;
        dsp::LevelDuck duck;
    };

    // Each duck carries on from the one of `former` that has the same mode, source and place among those.
    void succeed_by_activity(const Ducking& former, Frame now);
    void succeed_by_level(const Ducking& former);

    [[nodiscard]] double activity_gain(Frame now) const;
    [[nodiscard]] double level_gain() const;

    std::vector<ActivityDuck> by_activity;  ///< The planner's.
    std::vector<ByLevel> by_level;          ///< The bus stage's, but for `by`.
};

}  // namespace mixdown::mixer
