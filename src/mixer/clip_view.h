// A clip as a voice plays it: trimmed, reversed, looped and brought to the mixer's rate.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "mixer/clip.h"

namespace mixdown::dsp {
class PitchBand;
class RateConverter;
}  // namespace mixdown::dsp

namespace mixdown::mixer {

/// All in the clip's own frames, as places in the whole, forward clip.
struct Cut {
    FrameRange part;  ///< Within the clip. May be empty.
    bool reverse = false;
    std::optional<FrameRange> loop;  ///< Within the clip, and not empty. Play must run into it: see ClipView.
    bool operator==(const Cut&) const = default;
};

/// The two ends of a voice, as it is played.
struct Edges {
    bool in = false;
    bool out = false;
};

/// Immutable, and shared by the voices that play it. Its frames are at the mixer's rate and count from 0.
///
/// A looped view plays from the part's first frame, which must lie before the loop's end, up to that end, and then
/// the loop for ever. Reversed, it is the mirror image of that.
class ClipView {
public:
    /// Working memory for read().
    struct Scratch {
        Scratch();
        StereoBuffer unconverted;
    };

    ClipView(std::shared_ptr<const Clip> clip, const Cut& cut, SampleRate rate);

    /// kNever for a loop.
    [[nodiscard]] Frames frames() const { return frames_; }
    /// The same without the tail of its effects. Played backward, the tail comes first, and so it counts.
    [[nodiscard]] Frames part_frames() const;
    /// Cuts or pads a view that is no loop, by the frame or so that rounding has left it off. One with a tail stays.
    void end_at(Frames frames) {
        if (part_frames() == frames_) frames_ = frames;
    }
    [[nodiscard]] bool stereo() const { return clip_->format().channels == 2; }
    [[nodiscard]] const Clip& clip() const { return *clip_; }
    /// Whether what is read has to be pinned first.
    [[nodiscard]] bool streamed() const { return !baked_ && clip_->streamed(); }
    /// Whether each read goes through the rate converter.
    [[nodiscard]] bool converts() const { return converter_ && !baked_; }
    [[nodiscard]] const Cut& cut() const { return cut_; }

    /// The place in the forward file that view frame `frame` plays, in the file's own frames.
    [[nodiscard]] Frame clip_frame(Frame frame) const;
    /// The cut, with its loop where it lies in the file.
    [[nodiscard]] Cut file_cut() const;

    struct Level {
        float power = 0;
        Frame until = 0;  ///< The first view frame that may have another.
    };
    /// From the clip's levels(); 0 where it has none.
    [[nodiscard]] Level level_at(Frame frame) const;

    /// The memory that bake() would take, or 0 if it has nothing to offer.
    [[nodiscard]] std::int64_t baked_bytes() const;
    /// Reverses, converts and unpacks once instead of on every play, for the same bits.
    /// Call it before the view is shared.
    void bake();

    /// The memory that bake_copy() takes. The view is no loop.
    [[nodiscard]] std::int64_t copy_bytes(const dsp::PitchBand& band) const;
    /// Likewise makes all of the band's copy once. Threads may call it at once, for different views.
    void bake_copy(const dsp::PitchBand& band, std::shared_ptr<std::byte> memory);
    /// Frames of the band's copy: where they lie baked, or else made in `room` by way of `input`, which holds their
    /// source.
    kernels::Samples read_copy(const dsp::PitchBand& band, FrameRange frames, StereoBlock room, StereoBlock input,
                               Scratch& scratch) const noexcept;
    /// The same for frames of the view itself, as floats.
    kernels::Samples read_floats(FrameRange frames, StereoBlock room, Scratch& scratch) const noexcept;

    /// The samples from `frame` on, where they lie in memory just as they are played; else an empty run. A run may
    /// hold some of the silence round the view.
    [[nodiscard]] SampleRun direct(Frame frame) const noexcept;
    /// Any frames, zeros outside the view; mono fills `left` alone. It may write up to kOverrun values too many.
    void read(FrameRange frames, float* left, float* right, Scratch& scratch) const noexcept;
    /// The parts of clip() that reading `frames` touches.
    void for_each_source(FrameRange frames, FunctionRef<void(FrameRange)> visit) const;

    Edges raw_edges;  ///< Those that lie inside the file and have no fade, so that the mixer has to declick them.

private:
    struct BakedCopy {
        const dsp::PitchBand* band;
        std::shared_ptr<std::byte> memory;
        kernels::Samples samples;  ///< From frame 0.
    };

    [[nodiscard]] FrameRange copied_frames(const dsp::PitchBand& band) const;
    [[nodiscard]] FrameRange stretch_at(Frame index) const;
    void read_unconverted(FrameRange indices, float* left, float* right) const noexcept;

    std::shared_ptr<const Clip> clip_;
    Cut cut_;
    SampleRate rate_;
    std::shared_ptr<const dsp::RateConverter> converter_;  ///< Null at the mixer's own rate.
    std::shared_ptr<const Clip> baked_;
    std::vector<BakedCopy> copies_;
    Frames first_pass_;  ///< Clip frames up to the end, or up to the first wrap.
    Frames frames_;
};

/// The first of `frames` on which any of a voice's `pairs` has a level above `power`. Failing that, the frame at which
/// the search stopped, or kNever if that is the view's end.
Frame first_frame_above(std::span<const ClipView> pairs, FrameRange frames, float power);

}  // namespace mixdown::mixer
