// How a prepared clip is made from a dry one:
//
//     excerpt -> fades -> effects -> tempo, transposition -> loop seam -> loudness
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "audio/prepare/stretch.h"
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
    std::vector<dsp::Ramp> fades;  ///< Over the dry clip's frames, so a loop has them on every pass.
    effects::EffectList effects;
    Frames tail = 0;      ///< How long the effects are left to ring after the excerpt.
    Frames dry_tail = 0;  ///< How much of the excerpt's end is itself a tail, of the dry clip's effects.
    std::optional<Stretch> stretch;
    /// The frames of the result that will be looped. Their end is blended into what precedes their start.
    std::optional<FrameRange> seam;

    std::optional<double> loudness;  ///< In LUFS.

    /// For a surround clip: the dry clip's further pairs of channels, and which pair of the result this is.
    std::vector<std::shared_ptr<const mixer::Clip>> surround;
    int pair = 0;

    [[nodiscard]] double tempo() const {
        return stretch ? static_cast<double>(stretch->from) / static_cast<double>(stretch->to) : 1;
    }
    /// Where a frame of the excerpt lies in the result.
    [[nodiscard]] Frame stretched(Frame frame) const;

    // The result's.
    [[nodiscard]] Frames frames() const { return stretched(excerpt.frames + tail); }
    [[nodiscard]] Frame tail_start() const { return stretched(excerpt.frames - dry_tail); }
    [[nodiscard]] mixer::ClipFormat format(const mixer::ClipFormat& dry) const;
    /// The place in the dry clip that a frame of the result comes from.
    [[nodiscard]] Frame dry_frame(Frame frame) const;

    bool operator==(const Recipe&) const = default;
};

/// How long a loop's seam is blended for.
Frames seam_frames(SampleRate rate, FrameRange loop);

/// The stream has every pair of channels, and no gain for the loudness yet. `dry` and `recipe` must outlive it.
std::unique_ptr<dsp::SoundStream> open_recipe(const mixer::Clip& dry, const Recipe& recipe);

}  // namespace mixdown::audio
