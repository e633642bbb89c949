// Passes a device from one Player to the next while the sound goes on.
#pragma once

#include <atomic>
#include <vector>

#include "live/player.h"

namespace mixdown::live {

/// All its players have one rate and one layout.
class Relay {
public:
    /// The player must stay until another has taken over.
    Relay(Player& first, SampleRate rate);

    /// The callback.
    void fill(const DeviceBlock& block) noexcept;

    enum class Join : std::uint8_t {
        in_step,  ///< On a frame that both players have reached, or at once if either has ended.
        at_once,
    };

    /// The device hears the two players crossfade. Each one's tap gets only its own side of the join.
    void hand_to(Player& next, Join join);
    /// Once this is false again, the former player is no longer used, and hand_to() may be called anew.
    [[nodiscard]] bool handing_over() const { return next_ != nullptr; }

private:
    /// How many of the next `frames` come before the join.
    Frames frames_before_join(Player& next, Frames frames) noexcept;
    /// Adds the former player's fade-out to `block`, and fades in what that holds.
    void blend(const DeviceBlock& block) noexcept;

    Player* present_;
    Player* former_ = nullptr;  ///< While it fades.
    std::atomic<Player*> next_ = nullptr;
    Join join_ = Join::in_step;
    Frames crossfade_;
    Frames faded_ = 0;
    std::vector<float> fading_;
};

}  // namespace mixdown::live
