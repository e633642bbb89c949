#include "mixer/fades.h"

namespace mixdown::mixer {

// A change of pitch can change which end comes first. A fade that turns out to be due late starts from the top and
// takes the time that is left, rather than jumping into its middle.

void Fades::settle(SpanEnd& span_end, const Course& course) {
    if (fade_in_ > 0) {
        in = {0,
              1,
              span_end.now(),
              static_cast<double>(fade_in_) / course.speed,
              (course.place - static_cast<double>(before_fade_in_)) / course.speed,
              shape_};
        span_end.watch(in);
    }
    if (course.cut_at != kNever && !cutting()) settle_cut(span_end, course);
    const bool runs_out = course.cut_at == kNever && course.view_frames != kNever && !faded_out_;
    if (fade_out_ > 0 && (runs_out || out_frames_ > 0)) settle_out(span_end, course);
}

void Fades::settle_cut(SpanEnd& span_end, const Course& course) {
    const Frame begin = course.cut_at - (fade_out_ > 0 && !course.cut_in_tail ? fade_out_ : course.cut_fade);
    if (span_end.now() < begin) return span_end.until(begin);
    const Frame from = span_end.now() == course.started ? begin : span_end.now();
    cut = dsp::Ramp::over({from, course.cut_at}, 1, 0, shape_);
}

void Fades::settle_out(SpanEnd& span_end, const Course& course) {
    const double left = static_cast<double>(course.view_frames - past_fade_) - course.place;
    if (out_frames_ == 0) {
        const auto wanted = static_cast<double>(fade_out_);
        if (left > wanted) return span_end.until(span_end.now() + math::ceil((left - wanted) / course.speed));
        const bool late = span_end.now() != course.started && left < wanted - course.speed;
        out_frames_ = late ? left : wanted;
    }
    out = {1, 0, span_end.now(), out_frames_ / course.speed, (out_frames_ - left) / course.speed, shape_};
    span_end.watch(out);
}

}  // namespace mixdown::mixer
