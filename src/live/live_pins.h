#pragma once

#include "live/loader.h"
#include "mixer/tile.h"

namespace mixdown::live {

/// The callback's dealings with the Loader: it holds what a tile reads of streamed files, and asks for what comes next.
class LivePins {
public:
    LivePins(Loader& loader, SampleRate rate) : loader_(loader), rate_(rate) {}

    /// LivePins all that the tile reads, or else nothing. A file that has failed is silenced in the tile and given to
    /// `lose`.
    [[nodiscard]] bool take(mixer::Tile& tile, FunctionRef<void(const mixer::Clip*)> lose);
    /// Unpins what take() has pinned.
    static void release(const mixer::Tile& tile);

private:
    /// False if there was no room to.
    bool ask(const mixer::Clip& clip, FrameRange frames, Frame until, bool urgent);
    void ask_ahead(const mixer::Tile& tile);
    [[nodiscard]] Frame lease_end(const mixer::Tile& tile) const { return tile.frames.end + rate_.hz; }

    Loader& loader_;
    SampleRate rate_;
    Frame next_round_ = 0;
    std::uint64_t asked_ = 0;  ///< Urgent requests. It makes no more until all are answered.
};

}  // namespace mixdown::live
