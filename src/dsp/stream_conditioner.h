// Makes a raw stream fit to mix, whether it comes from a file or from a ring that may run dry.
#pragma once

#include <cstdint>
#include <memory>

#include "base/buffer.h"
#include "base/function_ref.h"

namespace mixdown::dsp {

class RateConverter;

/// Bounds a stream's samples, covers its gaps and brings it to the mixer's rate. What comes out lies in -1..1, and
/// depends on which of the stream's frames were missing but not on how the output is cut into blocks.
class StreamConditioner {
public:
    enum class Interpolation : std::uint8_t { sinc, cubic, linear };

    struct Settings {
        SampleRate from;
        SampleRate to;
        bool stereo = true;
        Interpolation interpolation = Interpolation::linear;  ///< Equal rates are copied.
        /// Whether the start, the end and each gap fade over 2 ms, holding the last frame. Otherwise gaps are zeros.
        bool fades = true;
    };

    struct Supply {
        Frames frames = 0;
        bool ended = false;  ///< No frame will follow these.
    };
    /// Fills as much of the block as it can; for mono, its left side alone. Short of the end, the rest is a gap.
    using Pull = FunctionRef<Supply(StereoBlock)>;

    explicit StreamConditioner(const Settings& settings);

    /// Fills both sides of `out`, pulling no more than that takes. Returns how many frames were still part of the
    /// stream; zeros follow them. It never allocates or locks.
    Frames process(StereoBlock out, Pull pull);

    /// Whether the stream has ended and all of it has come out.
    [[nodiscard]] bool finished() const { return made_ >= length_; }
    /// Both count the stream's own frames.
    [[nodiscard]] Frames consumed() const { return consumed_; }
    [[nodiscard]] Frames starved() const { return starved_; }

private:
    [[nodiscard]] FrameRange input_for(FrameRange output) const;
    void slide_window(FrameRange input, Pull pull);
    void take(StereoBlock block, Pull pull);
    void fade_in(StereoBlock block);
    void cover_gap(StereoBlock block);
    void interpolate(FrameRange output, StereoBlock out);

    Settings settings_;
    std::shared_ptr<const RateConverter> converter_;  ///< For sinc alone.
    StereoBuffer window_;
    FrameRange held_;  ///< The input frames in window_, gaps counted in.

    Frames fade_frames_;
    Frames level_ = 0;  ///< The fade's gain, out of fade_frames_.
    float last_left_ = 0;
    float last_right_ = 0;

    Frames made_ = 0;
    Frames length_ = kNever;
    Frames consumed_ = 0;
    Frames starved_ = 0;
};

}  // namespace mixdown::dsp
