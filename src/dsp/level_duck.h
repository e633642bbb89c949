// Ducking by level: a peak envelope follower on one signal sets the gain of another, through one-pole smoothing.
#pragma once

#include "base/buffer.h"

namespace mixdown::dsp {

struct LevelDuckSettings {
    double amount = 0.5;
    Seconds attack{0.15};
    Seconds release{0.6};
    bool operator==(const LevelDuckSettings&) const = default;
};

class LevelDuck {
public:
    LevelDuck(const LevelDuckSettings& settings, SampleRate rate);

    /// Multiplies `gains`, one for each frame of `source`, by the duck's. Null sides stand for silence.
    void process(StereoBlock source, float* gains) noexcept;

    /// True while the meter reads 0 and the gain is 1, so that process() may be left out for silence.
    [[nodiscard]] bool at_rest() const noexcept { return level_ == 0 && dip_ == 0; }

    [[nodiscard]] double gain() const noexcept { return 1 - dip_; }
    /// Carries on from where `former` stands.
    void succeed(const LevelDuck& former) noexcept {
        level_ = former.level_;
        dip_ = former.dip_;
    }

private:
    double amount_;
    double meter_decay_;  ///< This and the next two are one-pole coefficients.
    double attack_;
    double release_;
    double level_ = 0;
    double dip_ = 0;  ///< 1 - gain.
};

}  // namespace mixdown::dsp
