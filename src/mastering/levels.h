// The figures by which a finished sound is judged, one row each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/units.h"

namespace mixdown::mastering {

enum class Level : std::uint8_t {
    lufs,
    loudness_range,
    true_peak_db,
    rms_db,
    noise_floor_db,
    max_short_term,
    max_momentary,
    mono_loss,
    head,
    tail,
    dialog_lufs,
    dialog_lead,
    limiter_reduction_db
};

struct LevelKind {
    enum class Limit : std::uint8_t { range, at_most, at_least };

    Level level;
    std::string_view key;
    std::string_view unit;
    std::string_view title;
    Limit limit;
    bool needs_scene = false;  ///< A finished file cannot show it.
};

// clang-format off
inline constexpr std::array<LevelKind, 13> kLevelKinds{{
    {Level::lufs,           "lufs",           "LUFS", "Integrated loudness", LevelKind::Limit::range},
    {Level::loudness_range, "loudness_range", "LU",   "Loudness range",      LevelKind::Limit::range},
    {Level::true_peak_db,   "true_peak_db",   "dBTP", "True peak",           LevelKind::Limit::at_most},
    {Level::rms_db,         "rms_db",         "dB",   "RMS level",           LevelKind::Limit::range},
    {Level::noise_floor_db, "noise_floor_db", "dB",   "Noise floor",         LevelKind::Limit::at_most},
    {Level::max_short_term, "max_short_term", "LUFS", "Highest short-term",  LevelKind::Limit::at_most},
    {Level::max_momentary,  "max_momentary",  "LUFS", "Highest momentary",   LevelKind::Limit::at_most},
    {Level::mono_loss,      "mono_loss",      "LU",   "Loss in mono",        LevelKind::Limit::at_most},
    {Level::head,           "head",           "s",    "Head",                LevelKind::Limit::range},
    {Level::tail,           "tail",           "s",    "Tail",                LevelKind::Limit::range},
    {Level::dialog_lufs,    "dialog_lufs",    "LUFS", "Dialog loudness",     LevelKind::Limit::range, true},
    {Level::dialog_lead,    "dialog_lead",    "LU",   "Lead of dialog",      LevelKind::Limit::at_least, true},
    {Level::limiter_reduction_db, "limiter_reduction_db", "dB", "Limiting",  LevelKind::Limit::at_most, true},
}};
// clang-format on

template <typename Value>
struct ByLevel {
    std::array<Value, kLevelKinds.size()> values{};

    Value& operator[](Level level) { return values[static_cast<std::size_t>(level)]; }
    const Value& operator[](Level level) const { return values[static_cast<std::size_t>(level)]; }
};

struct Reading {
    std::optional<double> value;  ///< Nothing if it cannot be measured.
    std::optional<Seconds> at;    ///< Where it was found, unless it is of the whole.
    std::string line;             ///< The line of dialog that it is about.
};

struct Levels : ByLevel<Reading> {
    double speech_share = 0;  ///< Of the time, in a scene.
};

}  // namespace mixdown::mastering
