// How a prepared clip is made from a dry one:
//
//     excerpt -> fades -> effects -> loop seam
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dsp/ramp.h"
#include "dsp/sound_stream.h"
#include "effects/chain.h"
#include "mixer/clip_view.h"

namespace mixdown::audio {

/// The dry clip's frames that go in, in order.
struct Excerpt {
    Frame first = 0;
    Frames frames = 0;
    FrameRange loop;     ///< Reading goes back from its end to its start...
    Frames looping = 0;  ///< ...until this many frames have been read.

    /// The dry frames from the excerpt's frame `index` up to the next wrap or the end.
    [[nodiscard]] FrameRange run_at(Frame index) const;

    bool operator==(const Excerpt&) const = default;
};

struct Recipe {
    Excerpt excerpt;
    std::vector<dsp::Ramp> fades;  ///< Over the excerpt's frames.
    effects::EffectList effects;
    Frames tail = 0;  ///< How long the effects are left to ring after the excerpt.
    /// The frames of the result that will be looped. Their end is blended into what precedes their start.
    std::optional<FrameRange> seam;

    /// The result's.
    [[nodiscard]] mixer::ClipFormat format(const mixer::ClipFormat& dry) const;
    /// The place in the dry clip that a frame of the result comes from.
    [[nodiscard]] Frame dry_frame(Frame frame) const;

    bool operator==(const Recipe&) const = default;
};

/// How long a loop's seam is blended for.
Frames seam_frames(SampleRate rate, FrameRange loop);

/// `dry` and `recipe` must outlive the stream.
std::unique_ptr<dsp::SoundStream> open_recipe(const mixer::Clip& dry, const Recipe& recipe);

}  // namespace mixdown::audio
