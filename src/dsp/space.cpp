#include "dsp/space.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/math.h"

namespace mixdown::dsp {
namespace {

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

}  // namespace

double Falloff::gain(double distance) const {
    if (distance <= min_distance) return 1;
    if (distance >= max_distance) return 0;
    if (law == Law::inverse) return math::pow(min_distance / distance, scale);
    const double nearness = 1 - (distance - min_distance) / (max_distance - min_distance);
    return law == Law::linear ? nearness : nearness * nearness;
}

SideGains pan_law(double pan) {
    if (pan == 0) return {};
    return {std::numbers::sqrt2 * math::sin_turns((1 - pan) / 8), std::numbers::sqrt2 * math::sin_turns((1 + pan) / 8)};
}

Bearing::Bearing(const Vector& source, const Vector& listener)
    : offset{source[0] - listener[0], source[1] - listener[1], source[2] - listener[2]},
      distance(std::sqrt(dot(offset, offset))) {}

double Bearing::along(const Vector& vector) const { return distance > 0 ? dot(offset, vector) / distance : 0; }

double Bearing::pan(const Vector& right) const {
    const double length = std::sqrt(dot(right, right));
    return length > 0 ? std::clamp(along(right) / length, -1.0, 1.0) : 0;
}

double Bearing::azimuth(const Vector& right, const Vector& up) const {
    const Vector front{up[1] * right[2] - up[2] * right[1], up[2] * right[0] - up[0] * right[2],
                       up[0] * right[1] - up[1] * right[0]};
    return 360 * math::atan2_turns(pan(right), pan(front));
}

double doppler_ratio(double metres_per_second) {
    constexpr double kSpeedOfSound = 343;
    return kSpeedOfSound / (kSpeedOfSound - std::clamp(metres_per_second, -kSpeedOfSound, kSpeedOfSound / 2));
}

}  // namespace mixdown::dsp
