#include "dsp/ramp.h"

#include <algorithm>
#include <numbers>

#include "kernels/curves.h"

namespace mixdown::dsp {
namespace {

using kernels::Curve;

constexpr double kSilentGain = 1e-5;
constexpr double kApproachReach = 0.993262053000914533;  // 1 - e^-5

double audible(double gain) { return gain > 0 ? gain : kSilentGain; }

Curve as_curve(const Ramp& ramp, Frame first) {
    Curve curve{.elapsed = first - ramp.origin,
                .lead = ramp.lead,
                .slope = ramp.length > 0 ? 1 / ramp.length : 0,
                .offset = ramp.from,
                .scale = ramp.to - ramp.from};
    switch (ramp.shape) {
        case Shape::linear: break;
        case Shape::smooth: curve.function = Curve::Function::smoothstep; break;
        case Shape::equal_power:
            curve.function = ramp.to > ramp.from ? Curve::Function::sine : Curve::Function::cosine;
            curve.offset = std::min(ramp.from, ramp.to);
            curve.scale = std::max(ramp.from, ramp.to) - curve.offset;
            break;
        case Shape::exponential:
            curve.function = Curve::Function::power;
            curve.offset = 0;
            curve.scale = audible(ramp.from);
            curve.octaves = math::log2(audible(ramp.to)) - math::log2(curve.scale);
            break;
        case Shape::approach:
            curve.function = Curve::Function::power;
            curve.scale /= -kApproachReach;
            curve.offset -= curve.scale;
            curve.octaves = -5 * std::numbers::log2e;
            break;
    }
    return curve;
}

double shaped(const Curve& curve, double x) {
    switch (curve.function) {
        case Curve::Function::identity: break;
        case Curve::Function::smoothstep: return x * x * (3 - 2 * x);
        case Curve::Function::sine: return math::sin_turns(x / 4);
        case Curve::Function::cosine: return math::cos_turns(x / 4);
        case Curve::Function::power: return math::exp2(x * curve.octaves);
    }
    return x;
}

}  // namespace

double Ramp::on_the_way(Frame frame) const {
    const Curve curve = as_curve(*this, frame);
    const double progress = (static_cast<double>(curve.elapsed) + lead) * curve.slope;
    return progress <= 0 ? from : curve.offset + curve.scale * shaped(curve, progress);
}

void Ramp::fill(FrameRange frames, float* values) const {
    kernels::fill_curve(as_curve(*this, frames.begin), values, frames.size());
}

void Ramp::multiply(FrameRange frames, float* values) const {
    kernels::multiply_by_curve(as_curve(*this, frames.begin), values, frames.size());
}

}  // namespace mixdown::dsp
