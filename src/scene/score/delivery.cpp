#include "scene/score/delivery.h"

#include <algorithm>

namespace mixdown::scene {
namespace {

using mastering::Level;

/// Where A/85's short form ends. It does not say so itself.
constexpr Seconds kLongestShortForm{120};
constexpr double kLeastSpeechShare = 0.15;

Limits limits_of(const ExpectedStandard& standard, const mastering::Levels& measured, Seconds length) {
    Limits limits;
    const auto set = [&](Level level, std::optional<double> least, double most) {
        limits[level] = {least, most, standard.spot, standard.name};
    };
    switch (standard.which) {
        case LevelStandard::acx:
            set(Level::rms_db, -23, -18);
            set(Level::true_peak_db, {}, -3);
            set(Level::noise_floor_db, {}, -60);
            set(Level::head, 0.5, 5);
            set(Level::tail, 1, 5);
            break;
        case LevelStandard::r128s1: set(Level::max_short_term, {}, -18); [[fallthrough]];
        case LevelStandard::r128:
            set(Level::lufs, -23.2, -22.8);
            set(Level::true_peak_db, {}, -1);
            break;
        case LevelStandard::a85:
            set(length.value > kLongestShortForm.value && measured[Level::dialog_lufs].value ? Level::dialog_lufs
                                                                                             : Level::lufs,
                -26, -22);
            set(Level::true_peak_db, {}, -2);
            break;
        case LevelStandard::netflix:
            measured.speech_share < kLeastSpeechShare ? set(Level::lufs, -26, -22) : set(Level::dialog_lufs, -29, -25);
            set(Level::true_peak_db, {}, -2);
            break;
        case LevelStandard::podcast:
            set(Level::lufs, -17, -15);
            set(Level::true_peak_db, {}, -1);
            break;
    }
    return limits;
}

}  // namespace

Limits Expectations::limits(const mastering::Levels& measured, Seconds length) const {
    Limits all = standard ? limits_of(*standard, measured, length) : Limits{};
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        if (levels[kind.level]) all[kind.level] = levels[kind.level];
    }
    return all;
}

bool Expectations::of_levels() const {
    return standard || std::ranges::any_of(levels.values, [](const auto& limit) { return limit.has_value(); });
}

bool Expectations::of_dialog() const {
    return follows(LevelStandard::a85) || follows(LevelStandard::netflix) || levels[Level::dialog_lufs] ||
           levels[Level::dialog_lead];
}

}  // namespace mixdown::scene
