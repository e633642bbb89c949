#include "dsp/level_duck.h"

#include <algorithm>
#include <cmath>

#include "dsp/decay.h"

namespace mixdown::dsp {
namespace {

constexpr Seconds kDuckMeterConstant{0.25};
constexpr double kShortestDuckConstant = 0.001;
constexpr double kFullDuckLevel = 0.25;
constexpr double kLoudestDuckLevel = 1e15;
/// A level or a dip this small moves no float gain away from 1.
constexpr double kFaintestDuck = 0x1p-28;

}  // namespace

LevelDuck::LevelDuck(const LevelDuckSettings& settings, SampleRate rate)
    : amount_(settings.amount),
      meter_decay_(decay_per_step(kDuckMeterConstant, rate)),
      attack_(decay_per_step({std::max(settings.attack.value, kShortestDuckConstant)}, rate)),
      release_(decay_per_step({std::max(settings.release.value, kShortestDuckConstant)}, rate)) {}

void LevelDuck::process(StereoBlock source, float* gains) noexcept {
    const auto size = [](const float* side, Frame i) { return side != nullptr ? std::abs(side[i]) : 0.0F; };
    double level = level_;
    double dip = dip_;
    for (Frame i = 0; i < source.frames; ++i) {
        const double peak = std::min<double>(std::max(size(source.left, i), size(source.right, i)), kLoudestDuckLevel);
        level = std::max(level * meter_decay_, peak);
        const double target = amount_ * std::min(level / kFullDuckLevel, 1.0);
        // Computing both the attack and the release, and then choosing, shortens the dependency chain.
        const double attacked = dip * attack_ + target * (1 - attack_);
        const double released = dip * release_ + target * (1 - release_);
        dip = attack_ < release_ ? std::max(attacked, released) : std::min(attacked, released);
        if (level < kFaintestDuck) [[unlikely]] {
            level = 0;
            if (dip < kFaintestDuck) dip = 0;
        }
        gains[i] *= static_cast<float>(1 - dip);
    }
    level_ = level;
    dip_ = dip;
}

}  // namespace mixdown::dsp
