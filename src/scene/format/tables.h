// What the tables of fields share. A row is its key, its uses and its type; and then its description, with its range,
// its words or the form of the object inside it.
#pragma once

#include "base/limits.h"
#include "scene/format/fields.h"

namespace mixdown::scene {

namespace use {

inline constexpr Uses kAlways = kAny | kInteger;
inline constexpr Uses kOfClip = kStartClip | kClipSound;
inline constexpr Uses kOfTone = kStartTone | kToneSound;
inline constexpr Uses kOfVoice = kStart | kSound;
inline constexpr Uses kOfChildBus = kBus | kSetBus;
inline constexpr Uses kOfAnyBus = kOfChildBus | kMaster | kSetMaster;
inline constexpr Uses kOfListener = kListener | kSetListener;

}  // namespace use

inline constexpr Range kShare{0, 1};
inline constexpr Range kAnyLength{0, limits::kSeconds};
inline constexpr Range kSomeLength{0, limits::kSeconds, Range::open_below};
inline constexpr Range kGains{0, 100};  ///< Up to +40 dB.
inline constexpr Range kTempos{0.25, 4};
inline constexpr Range kLoudnesses{-70, 0};
inline constexpr Range kPitches{limits::kLowestPitch, limits::kHighestPitch};
inline constexpr Range kRates{8'000, 384'000};
inline constexpr Range kAudible{10, 192'000};
inline constexpr Range kCoordinates{-1e9, 1e9};

/// The parts of event_form().
std::vector<Field> event_fields();
std::vector<Field> voice_fields();
std::vector<Field> bus_fields();
/// The parameters that can move, each with the widest range that any effect gives it.
std::vector<Field> effect_set_fields();

}  // namespace mixdown::scene
