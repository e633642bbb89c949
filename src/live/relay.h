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

    /// `next` takes over when the present player reaches the frame on which `next` stands, or at once if that one has
    /// ended or is past it. The device hears them crossfade. Each tap gets only its own side of the join.
    void hand_to(Player& next);
    /// Once this is false again, the former player is no longer used, and hand_to() may be called anew.
    [[nodiscard]] bool handing_over() const { return next_ != nullptr; }

private:
    /// Adds the former player's fade-out to `block`, and fades in what that holds.
    void blend(const DeviceBlock& block) noexcept;

    Player* present_;
    Player* former_ = nullptr;  ///< While it fades.
    std::atomic<Player*> next_ = nullptr;
    Frames crossfade_;
    Frames faded_ = 0;
    std::vector<float> fading_;
};

}  // namespace mixdown::live
