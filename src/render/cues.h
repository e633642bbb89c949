#pragma once

#include <cstdint>
#include <vector>

#include "audio/prepare/playback.h"
#include "audio/prepare/prepared_sound.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// A voice as it really played: stolen, stopped, pitched or released. The timeline's ends cut it.
struct Cue {
    FrameRange frames;
    std::uint32_t tag = 0;
    mixer::BusId bus = 0;
    bool is_clip = false;
    /// Where its `for`, or its clip's part without the effects' tail, ends or would have ended; kNever if it has no
    /// end.
    Frame natural_end = kNever;
    Frame part_end = 0;     ///< Where it really stopped, without that tail.
    Frames lost_start = 0;  ///< What `sync` has put before frame 0.
    Frames delay = 0;       ///< By which a queue has held it back.
    const audio::PreparedSound* prepared = nullptr;
    const mixer::ClipView* view = nullptr;

    /// From `frame` on, the voice moves through its view at one speed.
    struct Pace {
        Frame frame = 0;
        double place = 0;
        double step = 1;
    };
    std::vector<Pace> paces;  ///< Empty for a voice that plays its view from its start, at a step of 1.

    [[nodiscard]] double tempo() const { return prepared != nullptr ? prepared->recipe().time.scale().tempo() : 1; }
    /// What the clip's `loudness` came to. It makes the clip if nothing else has.
    [[nodiscard]] Decibels loudness_gain() const {
        return prepared != nullptr ? prepared->loudness_gain() : Decibels{};
    }
};

/// An unbroken stretch of a file, as it really played. Played backward, `from` lies after `to`.
struct CuePart {
    Seconds from;
    Seconds to;
    FrameRange frames;
};

/// A cue's clip on the timeline: through its cuts, its tempo, its pitch and its pauses.
class CueTiming {
public:
    CueTiming(const Cue& cue, SampleRate rate);

    /// In the order in which they play. None unless it is a clip.
    [[nodiscard]] const std::vector<CuePart>& parts() const { return parts_; }
    /// For a moment of the file that lies in the part of that number.
    [[nodiscard]] Frame frame_of(std::size_t part, Seconds moment) const {
        return frame_at(places_[part].place_of(moment));
    }

private:
    [[nodiscard]] Frame frame_at(double place) const;
    [[nodiscard]] double place_at(Frame frame) const;

    std::vector<Cue::Pace> paces_;
    std::vector<audio::Playback::Part> places_;
    std::vector<CuePart> parts_;
};

/// Where its cuts or the splices of its edit lie on the timeline.
std::vector<Frame> joins_of(const Cue& cue, SampleRate rate);

/// Those that sound within `range` of a timeline of `length`, in start order. It runs the planner alone.
std::vector<Cue> cues_of(const scene::Score& score, Frames length, FrameRange range);

}  // namespace mixdown::render
