#include "mixer/fades.h"

namespace mixdown::mixer {

Fades::Fades(const Start& start, const ClipView* view, Frames declick)
    : fade_in_(start.fade_in),
      fade_out_(start.fade_out),
      declick_(declick),
      shape_(start.patch->fade_shape),
      declicked_(view != nullptr ? view->raw_edges : Edges{}),
      faded_out_(start.clips != nullptr && start.clips->faded_out) {}

double Fades::declick_frames(const Course& course) const {
    return std::min(static_cast<double>(declick_) * first_speed_, static_cast<double>(course.view_frames) / 2);
}

// A change of pitch can change which end comes first. A fade that turns out to be due late starts from the top and
// takes the time that is left, rather than jumping into its middle.

void Fades::settle(SpanEnd& span_end, const Course& course) {
    if (first_speed_ == 0) first_speed_ = course.speed;
    if (fade_in_ > 0 || declicked_.in) {
        in = {0,
              1,
              span_end.now(),
              (declicked_.in ? declick_frames(course) : static_cast<double>(fade_in_)) / course.speed,
              (course.place - static_cast<double>(before_fade_in_)) / course.speed,
              declicked_.in ? kDeclickShape : shape_};
        span_end.watch(in);
    }
    if (course.cut_at != kNever && !cutting_ && !closing_) settle_cut(span_end, course);
    if (!course.closing.empty() && !closing_) settle_closing(span_end, course.closing);
    const bool runs_out = course.cut_at == kNever && course.view_frames != kNever && !faded_out_;
    if ((fade_out_ > 0 || declicked_.out) && (runs_out || out_frames_ > 0)) settle_out(span_end, course);
}

void Fades::settle_cut(SpanEnd& span_end, const Course& course) {
    const Frame begin = course.cut_at - (fade_out_ > 0 && !course.cut_in_tail ? fade_out_ : course.cut_fade);
    if (span_end.now() < begin) return span_end.until(begin);
    const Frame from = span_end.now() == course.started ? begin : span_end.now();
    cut = dsp::Ramp::over({from, course.cut_at}, 1, 0, shape_);
    cutting_ = true;
}

void Fades::settle_closing(SpanEnd& span_end, FrameRange closing) {
    if (span_end.now() < closing.begin) return span_end.until(closing.begin);
    cut = dsp::Ramp::over({span_end.now(), closing.end}, cut.at(span_end.now()), 0, kDeclickShape);
    closing_ = true;
}

void Fades::settle_out(SpanEnd& span_end, const Course& course) {
    const double left = static_cast<double>(course.view_frames - past_fade_) - course.place;
    if (out_frames_ == 0) {
        const double wanted = declicked_.out ? declick_frames(course) : static_cast<double>(fade_out_);
        if (left > wanted) return span_end.until(span_end.now() + math::ceil((left - wanted) / course.speed));
        const bool late = span_end.now() != course.started && left < wanted - course.speed;
        out_frames_ = late ? left : wanted;
    }
    out = {1,
           0,
           span_end.now(),
           out_frames_ / course.speed,
           (out_frames_ - left) / course.speed,
           declicked_.out ? kDeclickShape : shape_};
    span_end.watch(out);
}

}  // namespace mixdown::mixer
