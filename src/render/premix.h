// The mix and its stems as the master's fader leaves them, before the loudness gain and the limiter.
#pragma once

#include <span>
#include <vector>

#include "audio/codecs/scratch_file.h"
#include "render/listener.h"
#include "render/speed.h"
#include "scene/compile/score.h"

namespace mixdown::render {

/// One job's share of a Premix. The visitor may overwrite it.
struct Tracks {
    FrameRange frames;
    StereoBlock mix;
    std::span<const StereoBlock> stems;
};
using TrackVisitor = FunctionRef<void(TileJob&, const Tracks&)>;

/// Past the timeline's `length` it is silent.
class Premix {
public:
    Premix(const scene::Score& score, Frames length, std::vector<mixer::BusId> stems, SpeedOptions speed);

    /// Mixes `range`, as render::mix() does. `listeners` hear what lies in `heard`.
    void make(FrameRange range, std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit);
    /// The same for the whole timeline, which it saves on disk for again(), unless it is very long.
    void make_and_keep(std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit);
    /// After make_and_keep(). The frames come from the disk if they are there, and else from the mixer once more.
    void again(FrameRange range, TrackVisitor visit);

    [[nodiscard]] int threads() const { return speed_.threads; }

private:
    /// One thread's memory.
    struct Room {
        std::vector<StereoBuffer> buffers;
        std::vector<StereoBlock> blocks;
    };

    std::span<const StereoBlock> blank_blocks(const TileJob& job, std::size_t count, Frames frames);
    /// Visits the planes of `frames` with their places in the scratch file.
    void for_each_plane(const Tracks& tracks, FunctionRef<void(std::int64_t, std::span<std::byte>)> visit) const;

    const scene::Score& score_;
    Frames length_;
    std::vector<mixer::BusId> stems_;
    SpeedOptions speed_;
    std::vector<Room> rooms_;
    audio::ScratchFile saved_;
    bool kept_ = false;
};

}  // namespace mixdown::render
