#pragma once

#include "mixer/cursor.h"
#include "mixer/move_times.h"

namespace mixdown::mixer {

/// The fades at a voice's own two ends. On a view they run in the view's time, and so follow its pitch.
class Fades {
public:
    /// What the voice is doing over the span that starts now.
    struct Course {
        Frame started;
        Frame cut_at;        ///< Where `for` cuts it short, or kNever.
        Frames cut_fade;     ///< The fade for that, if it has no fade-out.
        bool cut_in_tail;    ///< By then its view has faded out by itself.
        double place;        ///< How far it has played, in its own frames.
        double speed;        ///< Its own frames a frame.
        Frames view_frames;  ///< kNever if it is endless.
        FrameRange closing;  ///< The scene's last frames, if it will outlast them; else empty.
    };

    /// `view` is null for a tone.
    Fades(const Start& start, const ClipView* view, Frames declick);

    void settle(SpanEnd& span_end, const Course& course);

    /// The view has become that much longer at its end. A fade-out that has begun keeps its course.
    void extend_view(Frames frames) {
        if (out_frames_ > 0) past_fade_ += frames;
    }

    /// The view has become that much longer at its beginning, which is not to move the fade-in.
    void extend_beginning(Frames frames) { before_fade_in_ += frames; }

    /// A view that has the fade-out in its samples takes over from one that has begun.
    void set_faded_out(bool faded_out) {
        faded_out_ = faded_out;
        if (!faded_out) return;
        out = dsp::Ramp::steady(1);
        out_frames_ = 0;
    }

    [[nodiscard]] bool faded_out() const { return faded_out_; }
    /// Whether a fade toward the end of `for` has begun.
    [[nodiscard]] bool cutting() const { return cutting_; }

    dsp::Ramp in = dsp::Ramp::steady(1);
    dsp::Ramp out = dsp::Ramp::steady(1);  ///< Toward the view's end.
    dsp::Ramp cut = dsp::Ramp::steady(1);  ///< Toward the end of `for` or of the scene, in timeline time.

private:
    void settle_closing(SpanEnd& span_end, FrameRange closing);
    void settle_out(SpanEnd& span_end, const Course& course);
    void settle_cut(SpanEnd& span_end, const Course& course);

    /// In the view's frames. A declick keeps its length on the timeline, at the speed with which the voice starts.
    [[nodiscard]] double declick_frames(const Course& course) const;

    Frames fade_in_;
    Frames fade_out_;
    Frames declick_;
    double first_speed_ = 0;
    dsp::Shape shape_;
    Edges declicked_;
    bool cutting_ = false;
    bool closing_ = false;
    bool faded_out_;         ///< The view has the fade at its end in its samples.
    double out_frames_ = 0;  ///< Of the view, once that fade has begun.
    Frames past_fade_ = 0;
    Frames before_fade_in_ = 0;
};

}  // namespace mixdown::mixer
