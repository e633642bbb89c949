// When a score plays its prepared clips, so that each can be made ahead of its turn and evicted after its last.
#pragma once

#include <atomic>
#include <thread>
#include <unordered_map>
#include <vector>

#include "audio/prepare/prepared_sound.h"
#include "mixer/commands.h"

namespace mixdown::scene {

/// Visits the views of an action that read a prepared clip as they play.
void for_each_prepared(const mixer::Action& action,
                       FunctionRef<void(const mixer::ClipView&, const audio::PreparedSound&)> visit);

class PreparedUses {
public:
    struct Use {
        const audio::PreparedSound* clip = nullptr;
        std::int64_t commands = 0;  ///< That refer to it.
        FrameRange timeline;        ///< From its first start to about where its last voice ends.
        Frame reach = 0;            ///< About how far into the clip its voices play.
    };

    /// For an action that happens `times` times, within `due`. Actions are added in order of their first frames.
    void add(const mixer::Action& action, FrameRange due, std::int64_t times, SampleRate rate);

    [[nodiscard]] const std::vector<Use>& all() const { return uses_; }
    [[nodiscard]] const Use& of(const audio::PreparedSound& clip) const { return uses_[places_.at(&clip)]; }

private:
    std::vector<Use> uses_;
    std::unordered_map<const audio::PreparedSound*, std::size_t> places_;
};

/// Leases each clip from the first command that refers to it, until the mixer has done with the last.
class PreparedLeases {
public:
    explicit PreparedLeases(const PreparedUses& uses) : uses_(uses) {}

    /// For each of the score's commands in turn.
    void attach_to(mixer::Command& command);

private:
    struct Held {
        audio::PreparedSound::Lease lease;
        std::int64_t commands = 0;
    };

    const PreparedUses& uses_;
    std::unordered_map<const audio::PreparedSound*, Held> held_;
};

/// Threads that make the clips of a range in the order in which they will play, as long as there is memory for them.
/// They only save time: whatever they have not made, the mixer's threads make when they need it.
class Preparers {
public:
    Preparers(const PreparedUses& uses, FrameRange range, SampleRate rate, int threads);
    Preparers(const Preparers&) = delete;
    Preparers& operator=(const Preparers&) = delete;
    ~Preparers();

private:
    void work();
    void make(const PreparedUses::Use& use);

    const std::vector<PreparedUses::Use>& uses_;
    FrameRange range_;
    SampleRate rate_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> stopping_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace mixdown::scene
