#include "mixer/fades.h"

namespace mixdown::mixer {

// A change of pitch can change which end comes first. A fade that turns out to be due late starts from the top and
// takes the time that is left, rather than jumping into its middle.

void Fades::settle(Horizon& horizon, const Course& course) {
    if (fade_in_ > 0) {
        in = {0, 1, horizon.now(), static_cast<double>(fade_in_) / course.speed, course.place / course.speed, shape_};
        horizon.watch(in);
    }
    if (course.cut_at != kNever && !cutting()) settle_cut(horizon, course);
    const bool runs_out = course.cut_at == kNever && course.tape_frames != kNever;
    if (fade_out_ > 0 && (runs_out || out_frames_ > 0)) settle_out(horizon, course);
}

void Fades::settle_cut(Horizon& horizon, const Course& course) {
    const Frame begin = course.cut_at - (fade_out_ > 0 ? fade_out_ : course.cut_fade);
    if (horizon.now() < begin) return horizon.until(begin);
    const Frame from = horizon.now() == course.started ? begin : horizon.now();
    cut = dsp::Ramp::over({from, course.cut_at}, 1, 0, shape_);
}

void Fades::settle_out(Horizon& horizon, const Course& course) {
    const double left = static_cast<double>(course.tape_frames - past_fade_) - course.place;
    if (out_frames_ == 0) {
        const auto wanted = static_cast<double>(fade_out_);
        if (left > wanted) return horizon.until(horizon.now() + math::ceil((left - wanted) / course.speed));
        const bool late = horizon.now() != course.started && left < wanted - course.speed;
        out_frames_ = late ? left : wanted;
    }
    out = {1, 0, horizon.now(), out_frames_ / course.speed, (out_frames_ - left) / course.speed, shape_};
    horizon.watch(out);
}

}  // namespace mixdown::mixer
