// Finds the quietest of a sound's voices without looking at them all, by branch and bound.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "base/limits.h"
#include "mixer/commands.h"

namespace mixdown::mixer {

/// It holds for a short while, over which each voice has a floor under its worth. Only the voices whose floors are low
/// enough, and those that have changed since, are candidates.
class StealRanking {
public:
    struct Entry {
        double worth = 0;
        std::uint64_t serial = 0;
        std::uint32_t slot = 0;

        /// Among equals, the oldest goes first.
        bool operator>(const Entry& other) const {
            return std::tie(worth, serial) > std::tie(other.worth, other.serial);
        }
    };

    /// A sound with fewer voices has no need of one.
    static constexpr std::int32_t kFewestVoices = 256;

    void reserve() {
        floors_.reserve(limits::kVoices);
        candidates_.reserve(limits::kVoices + kMostChanges);
    }

    [[nodiscard]] FamilyId family() const { return family_; }
    [[nodiscard]] bool holds(FamilyId family, Frame now) const {
        return family == family_ && now <= until_ && changes_ < kMostChanges;
    }

    /// Starts afresh, and returns the last frame for which the floors that are now added have to hold.
    Frame restart(FamilyId family, Frame now) {
        const Frames lasted = now - since_;
        const bool crowded = changes_ == kMostChanges;
        until_ = now + (family != family_ ? 0 : crowded ? lasted : 2 * std::min(lasted, until_ - since_ + 1));
        since_ = now;
        family_ = family;
        changes_ = 0;
        floors_.clear();
        candidates_.clear();
        return until_;
    }

    void add_floor(const Entry& floor) {
        floors_.push_back(floor);
        std::ranges::push_heap(floors_, std::greater<>());
    }

    /// For a voice that is new, or whose floor may no longer hold.
    void add_changed(const Entry& voice) {
        if (changes_ == kMostChanges) return;
        ++changes_;
        candidates_.push_back(voice);
    }

    /// `appraise` puts a voice's present worth into its entry, or returns false if the voice has gone. One must be
    /// left.
    template <typename Appraise>
    std::uint32_t quietest(const Appraise& appraise) {
        std::erase_if(candidates_, [&](Entry& voice) { return !appraise(voice); });
        std::optional<Entry> best;
        for (const Entry& voice : candidates_) {
            if (!best || *best > voice) best = voice;
        }
        while (!floors_.empty() && (!best || *best > floors_.front())) {
            std::ranges::pop_heap(floors_, std::greater<>());
            Entry voice = floors_.back();
            floors_.pop_back();
            if (!appraise(voice)) continue;
            candidates_.push_back(voice);
            if (!best || *best > voice) best = voice;
        }
        return best.value_or(Entry{}).slot;
    }

private:
    static constexpr int kMostChanges = 256;

    FamilyId family_ = kNoFamily;
    Frame since_ = 0;
    Frame until_ = 0;
    int changes_ = 0;
    std::vector<Entry> floors_;  ///< A heap, with the lowest on top.
    std::vector<Entry> candidates_;
};

}  // namespace mixdown::mixer
