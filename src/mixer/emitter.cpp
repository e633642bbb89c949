#include "mixer/emitter.h"

namespace mixdown::mixer {

void MovingVector::steer(const VectorValue& value, Glide glide, Frames usual, Frame now) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) mixer::steer(axes_[axis], value[axis], glide, usual, now);
}

bool MovingVector::watch(SpanEnd& span_end) {
    bool moving = false;
    for (dsp::Automation& axis : axes_) moving = span_end.watch(axis) || moving;
    return moving;
}

dsp::Vector MovingVector::at(Frame frame) const { return {axes_[0].at(frame), axes_[1].at(frame), axes_[2].at(frame)}; }

dsp::Vector MovingVector::velocity(Frame frame) const {
    dsp::Vector velocity{};
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        dsp::Automation then = axes_[axis];
        then.advance(frame);
        velocity[axis] = then.ramp().at(frame + 1) - then.ramp().at(frame);
    }
    return velocity;
}

Emitter::Emitter(const Location& location, const DistanceModel& distance, std::optional<dsp::SideGains> sides,
                 Frame now)
    : position_(location.position, now),
      velocity_(location.velocity),
      distance_model_(distance),
      travelling_(location.position[0].keys != nullptr),
      jump_(!sides),
      left_(dsp::Ramp::steady(sides ? sides->left : 0)),
      right_(dsp::Ramp::steady(sides ? sides->right : 0)) {}

void Emitter::move(const VectorValue& position, Glide glide, Frames usual, Frame now) {
    const bool keyed = position[0].keys != nullptr;
    position_.steer(position, glide, usual, now);
    travelling_ = keyed || glide.over.has_value();
    disturb(!keyed && glide.over.value_or(usual) == 0);
}

void Emitter::set_velocity(const dsp::Vector& velocity) {
    velocity_ = velocity;
    disturb(false);
}

void Emitter::disturb(bool jump) {
    due_ = -kNever;
    jump_ = jump_ || jump;
}

double Emitter::doppler_at(Frame frame, const dsp::Bearing& bearing, const Setup& setup) const {
    if (!distance_model_.doppler || (!velocity_ && !travelling_)) return 1;
    const double receding =
        velocity_ ? bearing.along(*velocity_) : bearing.along(position_.velocity(frame)) * setup.rate.hz;
    return dsp::doppler_ratio(-receding / setup.units_per_metre);
}

void Emitter::settle(SpanEnd& span_end, Listener& listener, const Setup& setup, Frames cell) {
    const Frame now = span_end.now();
    if (now < due_) return span_end.until(due_);

    const bool surround = setup.layout.surround();
    const auto heard_at = [&](Frame frame) {
        const dsp::Bearing bearing(position_.at(frame), listener.position.at(frame));
        distance_ = bearing.distance;
        distance_gain_ = distance_model_.falloff.gain(distance_);
        if (surround) {
            const double azimuth = bearing.azimuth(listener.right.at(frame), listener.up.at(frame));
            return std::array{distance_gain_, azimuth, doppler_at(frame, bearing, setup)};
        }
        const dsp::SideGains sides = dsp::pan_law(bearing.pan(listener.right.at(frame)));
        return std::array{sides.left * distance_gain_, sides.right * distance_gain_, doppler_at(frame, bearing, setup)};
    };
    SpanEnd still(now);
    bool moving = false;
    for (MovingVector* vector : {&position_, &listener.position, &listener.right}) {
        moving = vector->watch(still) || moving;
    }

    if (surround) moving = listener.up.watch(still) || moving;
    auto from = jump_ ? heard_at(now) : std::array{left_.at(now), right_.at(now), doppler_.at(now)};
    const auto to = heard_at(moving ? now + cell : now);
    if (surround) from[1] += 360 * static_cast<double>(math::nearest((to[1] - from[1]) / 360));
    left_ = dsp::Ramp::over({now, now + cell}, from[0], to[0]);
    right_ = dsp::Ramp::over({now, now + cell}, from[1], to[1]);
    doppler_ = dsp::Ramp::over({now, now + cell}, from[2], to[2]);
    jump_ = false;
    due_ = moving || from != to ? now + cell : still.frame();
    span_end.until(due_);
}

std::int64_t Emitter::distance_percent() const {
    const double reach = distance_model_.falloff.max_distance;
    return whole_percent(std::max(0.0, 100 * (reach - distance_) / reach));
}

}  // namespace mixdown::mixer
