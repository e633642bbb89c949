// Where the moments of a file fall in a voice, through its cuts, its tempo and its direction.
#pragma once

#include "audio/prepare/prepared_sound.h"
#include "mixer/clip_view.h"

namespace mixdown::audio {

/// Places are frames of the view, which are the mixer's at pitch 1.
class Playback {
public:
    /// An unbroken stretch of the file. Played backward, `from` lies after `to`.
    struct Part {
        Seconds from;
        Seconds to;
        double begin = 0;
        double end = 0;

        [[nodiscard]] Seconds moment_at(double place) const {
            return {from.value + (to.value - from.value) * (place - begin) / (end - begin)};
        }
        [[nodiscard]] double place_of(Seconds moment) const {
            return begin + (end - begin) * (moment.value - from.value) / (to.value - from.value);
        }
    };

    /// The view must outlive it.
    Playback(const mixer::ClipView& view, SampleRate mixer_rate);

    [[nodiscard]] const mixer::ClipFormat& file() const {
        return prepared_ != nullptr ? prepared_->dry_format() : view_.clip().format();
    }
    [[nodiscard]] double tempo() const { return time().scale().tempo(); }
    /// Where that moment is first heard. One that is left out is at the join, or at the nearer end.
    [[nodiscard]] double place_of(Seconds moment) const;
    /// Those that play up to the place `until`, in order. A loop is followed for a thousand passes at most.
    [[nodiscard]] std::vector<Part> parts(double until) const;

private:
    [[nodiscard]] const TimeMap& time() const { return prepared_ != nullptr ? prepared_->recipe().time : whole_; }
    [[nodiscard]] double file_frames_a_second() const {
        return file().rate.hz / (prepared_ != nullptr ? prepared_->recipe().drift.ratio() : 1);
    }
    void add_pass(FrameRange played, double begin, std::vector<Part>& parts) const;

    const mixer::ClipView& view_;
    const PreparedSound* prepared_;
    TimeMap whole_;
    double ratio_;  ///< The view's frames for each of the clip's.
};

}  // namespace mixdown::audio
