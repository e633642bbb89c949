#pragma once

#include <span>
#include <vector>

#include "live/stream.h"
#include "mixer/tile.h"

namespace mixdown::live {

/// Looks after the clips whose end shows only as they play: streams, and files that fail. It passes commands on to the
/// planner, and adds a RunOut for each such end. Only the callback calls it.
class LiveClips final : public mixer::CommandSource {
public:
    explicit LiveClips(mixer::CommandSource& commands);

    /// Whether every stream that is being saved has room for another tile.
    [[nodiscard]] bool can_advance() const;
    /// Comes before the planning of a tile that may reach `until`, and makes each stream's samples for it.
    void advance(Frame until);
    /// Comes after it, before what the tile has retired is let go.
    void follow(std::span<const mixer::Notice> notices);
    /// Ends the clip's voices at the start of the next tile.
    void give_up(const mixer::Clip* clip);

    Frame next_frame() override;
    mixer::Command take(Frame now) override;

private:
    struct Playing {
        const StreamClip* clip;
        std::uint32_t tag;
        Frame started;

        [[nodiscard]] Frame end() const { return started + clip->stream().run_out(); }
    };

    void notice_start(const mixer::Command& command, Frame now);

    mixer::CommandSource& commands_;
    std::vector<Playing> streams_;
    std::vector<const mixer::Clip*> failed_;
    Frame until_ = 0;
};

}  // namespace mixdown::live
