#include "mixer/ducking.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace mixdown::mixer {
namespace {

/// Calls `visit` on the n-th of `added` and the n-th of `replaced` that have one source.
template <typename Duck, typename SourceOf, typename Visit>
void for_each_pair(std::vector<Duck>& added, const std::vector<Duck>& replaced, SourceOf source_of,
                   const Visit& visit) {
    for (auto next = added.begin(); next != added.end(); ++next) {
        const auto alike = [&](const Duck& duck) {
            return std::invoke(source_of, duck) == std::invoke(source_of, *next);
        };
        auto rank = std::count_if(added.begin(), next, alike);
        for (const Duck& former : replaced) {
            if (alike(former) && rank-- == 0) visit(*next, former);
        }
    }
}

}  // namespace

ActivityDuck::ActivityDuck(BusId by, const ActivityDuckSettings& settings)
    : by_(by),
      settings_(settings),
      floor_(Decibels{-settings.depth.value}.gain()),
      threshold_power_(static_cast<float>(Decibels{2 * settings.threshold.value_or(Decibels{}).value}.gain())) {}

void ActivityDuck::settle(SpanEnd& span_end, bool source_active) {
    const Frame now = span_end.now();
    if (source_active_ && !source_active) held_until_ = std::max(held_until_, now + settings_.hold);
    source_active_ = source_active;
    if (now >= awaited_.begin) held_until_ = std::max(held_until_, std::exchange(awaited_, {kNever, -kNever}).end);
    span_end.until(awaited_.begin);

    const bool down = source_active || now < held_until_;
    if (down != down_) {
        const double done =
            gain_.moves_at(now) ? (static_cast<double>(now - gain_.origin) + gain_.lead) / gain_.length : 1;
        turn(down, down_ ? done : 1 - done, now);
    }
    span_end.watch(gain_);
    if (!source_active) span_end.until(held_until_);
}

void ActivityDuck::turn(bool down, double share, Frame now) {
    const auto length = static_cast<double>(down ? settings_.attack : settings_.release);
    const double done = down ? share : 1 - share;
    gain_ = {down ? 1 : floor_, down ? floor_ : 1, now, length, done * length, dsp::Shape::exponential};
    down_ = down;
}

void ActivityDuck::succeed(const ActivityDuck& former, Frame now) {
    const double depth = -Decibels::from_gain(former.gain_.at(now)).value;
    turn(former.down_, depth < settings_.depth.value ? depth / settings_.depth.value : 1, now);
    source_active_ = former.source_active_;
    held_until_ = former.held_until_;
    awaited_ = former.awaited_;
}

void ActivityDuck::expect(Frame start, Frame now) {
    if (!follows_words() && start - now <= settings_.lookahead) held_until_ = std::max(held_until_, start);
}

bool ActivityDuck::announce(const Announce& voice, Frame now) {
    if (voice.lead != settings_.lookahead) return false;
    Frames quiet = 0;  // How long the voice will play before its first words.
    if (follows_words() && voice.clips != nullptr && voice.clips->views.front().clip().has_levels()) {
        const Frames reach = math::ceil(static_cast<double>(voice.lead) * voice.pitch);
        Frame words = reach;
        for (std::uint32_t file = 0; file < voice.clips->files(); ++file) {
            words = std::min(words, first_frame_above(voice.clips->of_file(file), {0, reach}, threshold_power_));
        }
        if (words == reach) return false;
        quiet = math::floor(static_cast<double>(words) / voice.pitch);
    }
    if (quiet == 0) {
        held_until_ = std::max(held_until_, now + voice.lead);
    } else {
        awaited_ = {std::min(awaited_.begin, now + quiet), std::max(awaited_.end, now + voice.lead)};
    }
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

void Ducking::succeed_by_activity(const Ducking& former, Frame now) {
    for_each_pair(by_activity, former.by_activity, &ActivityDuck::by,
                  [&](ActivityDuck& next, const ActivityDuck& duck) { next.succeed(duck, now); });
}

void Ducking::succeed_by_level(const Ducking& former) {
    for_each_pair(by_level, former.by_level, &ByLevel::by,
                  [](ByLevel& next, const ByLevel& old) { next.duck.succeed(old.duck); });
}

double Ducking::activity_gain(Frame now) const {
    double gain = 1;
    for (const ActivityDuck& duck : by_activity) gain *= duck.gain().at(now);
    return gain;
}

double Ducking::level_gain() const {
    double gain = 1;
    for (const ByLevel& entry : by_level) gain *= entry.duck.gain();
    return gain;
}

}  // namespace mixdown::mixer
