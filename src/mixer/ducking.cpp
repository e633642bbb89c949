#include "mixer/ducking.h"

namespace mixdown::mixer {

ActivityDuck::ActivityDuck(BusId by, const ActivityDuckSettings& settings)
    : by_(by), settings_(settings), floor_(Decibels{-settings.depth.value}.gain()) {}

void ActivityDuck::settle(Horizon& horizon, bool source_active) {
    const Frame now = horizon.now();
    if (source_active_ && !source_active) held_until_ = std::max(held_until_, now + settings_.hold);
    source_active_ = source_active;

    const bool down = source_active || now < held_until_;
    if (down != down_) {
        // What is left of the last move is already done of this one.
        const double done =
            gain_.moves_at(now) ? 1 - (static_cast<double>(now - gain_.origin) + gain_.lead) / gain_.length : 0;
        const auto length = static_cast<double>(down ? settings_.attack : settings_.release);
        gain_ = {down ? 1 : floor_, down ? floor_ : 1, now, length, done * length, dsp::Shape::exponential};
        down_ = down;
    }
    horizon.watch(gain_);
    if (!source_active) horizon.until(held_until_);
}

void ActivityDuck::take_over(FrameRange frames) {
    gain_ = dsp::Ramp::over(frames, 1, floor_, dsp::Shape::exponential);
    down_ = true;
}

bool ActivityDuck::announce(Frames lead, Frame now) {
    if (lead != settings_.lookahead) return false;
    held_until_ = std::max(held_until_, now + lead);
    return true;
}

Ducking::Ducking(const std::vector<DuckSettings>& list, SampleRate rate) {
    for (const DuckSettings& settings : list) {
        if (const auto* activity = std::get_if<ActivityDuckSettings>(&settings.mode)) {
            by_activity.emplace_back(settings.by, *activity);
        } else {
            by_level.push_back({settings.by, {std::get<dsp::LevelDuckSettings>(settings.mode), rate}});
        }
    }
}

}  // namespace mixdown::mixer
