// The sizes beyond which a scene is refused.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mixdown::limits {

inline constexpr std::int64_t kSceneBytes = std::int64_t{256} << 20;
inline constexpr std::int64_t kNesting = 64;
inline constexpr std::int64_t kEvents = 10'000'000;  ///< After repeats.
inline constexpr std::int64_t kVoices = 65'536;      ///< At once.
inline constexpr std::int64_t kBuses = 1'024;  ///< That a scene declares; the master and three more are always there.
inline constexpr std::int64_t kIncludeDepth = 16;
inline constexpr std::int64_t kIncludes = 10'000;
inline constexpr std::int64_t kRows = 1'000'000;  ///< Of one table.
inline constexpr std::int64_t kColumns = 1'000;
inline constexpr std::int64_t kSeconds = 100 * 60 * 60;
inline constexpr std::size_t kEffects = 32;       ///< In one list.
inline constexpr std::size_t kEffectLists = 100;  ///< Different ones that are set on one voice.
// What is alive at one time. scene/compile/budgets.h says how they are counted.
inline constexpr std::int64_t kEffectBytes = std::int64_t{512} << 20;
inline constexpr std::int64_t kTailBytes = std::int64_t{224} << 20;

inline constexpr double kLowestPitch = 1.0 / 16;
inline constexpr double kHighestPitch = 8;

}  // namespace mixdown::limits
