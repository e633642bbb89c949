// The mix and its stems as the master's fader leaves them, before the loudness gain and the limiter.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "audio/bytes/scratch_file.h"
#include "mixer/audition.h"
#include "render/listener.h"
#include "render/speed.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// One job's share of a Premix. The visitor may overwrite it.
struct Tracks {
    FrameRange frames;
    AudioBlock mix;
    std::span<const AudioBlock> stems;
};
using TrackVisitor = FunctionRef<void(TileJob&, const Tracks&)>;

struct StemChoice {
    std::vector<mixer::BusId> buses;
    bool through_master = false;  ///< They take its filters and effects, and not only its fader.
};

/// Past the timeline's `length` it is silent.
class Premix {
public:
    Premix(const scene::Score& score, Frames length, StemChoice stems, SpeedOptions speed,
           mixer::Audition audition = {});

    /// Mixes `range`, as render::mix() does. `listeners` hear what lies in `heard`.
    void make(FrameRange range, std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit);
    /// The same for the whole timeline, which it saves on disk for again(), unless it is very long.
    void make_and_keep(std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit);
    /// After make_and_keep(). The frames come from the disk if they are there, and else from the mixer once more.
    void again(FrameRange range, TrackVisitor visit);

    [[nodiscard]] SpeedOptions speed() const { return speed_; }

private:
    /// One thread's memory.
    struct Room {
        std::vector<AudioBuffer> buffers;
        std::vector<AudioBlock> blocks;
    };

    std::span<const AudioBlock> blank_blocks(const TileJob& job, std::size_t count, Frames frames);
    /// Visits each pair of channels of each track, as far as it lies in the timeline, and numbers them.
    void for_each_pair(const Tracks& tracks, FunctionRef<void(std::size_t, StereoBlock)> visit) const;
    /// The place in the scratch file of `frame` on a side of a pair.
    [[nodiscard]] std::int64_t place_of(std::size_t pair, int side, Frame frame) const;
    void save(const Tracks& tracks);
    /// Into blank blocks.
    void restore(const Tracks& tracks) const;

    const scene::Score& score_;
    Frames length_;
    std::vector<mixer::BusId> stems_;
    bool stems_through_master_;
    SpeedOptions speed_;
    mixer::Audition audition_;
    std::vector<Room> rooms_;
    audio::ScratchFile saved_;
    /// For each pair, the end of its last sound. Silence is not written: the holes that it leaves read as zeros.
    std::vector<std::atomic<Frame>> saved_ends_;
    bool kept_ = false;
};

}  // namespace mixdown::render
