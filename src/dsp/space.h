// The laws that turn a place into a gain, a pan and a pitch.
#pragma once

#include <array>
#include <cstdint>

namespace mixdown::dsp {

using Vector = std::array<double, 3>;

struct Falloff {
    enum class Law : std::uint8_t { inverse, linear, squared };
    Law law = Law::inverse;
    double min_distance = 1;    ///< Not negative; above 0 for the inverse law.
    double max_distance = 100;  ///< Above min_distance.
    double scale = 1;           ///< The inverse law's exponent.

    [[nodiscard]] double gain(double distance) const;
    bool operator==(const Falloff&) const = default;
};

struct SideGains {
    double left = 1;
    double right = 1;
    bool operator==(const SideGains&) const = default;
};

/// Equal power, and exactly 1 on both sides at the centre.
SideGains pan_law(double pan);

/// Where a source lies from the listener.
struct Bearing {
    Bearing(const Vector& source, const Vector& listener);

    /// How much of `vector` points from the listener to the source; 0 where the two coincide.
    [[nodiscard]] double along(const Vector& vector) const;
    /// `right` may have any length.
    [[nodiscard]] double pan(const Vector& right) const;

    /// In degrees clockwise from the front, which is `up` x `right`; from -180 to 180. Either may have any length.
    [[nodiscard]] double azimuth(const Vector& right, const Vector& up) const;

    Vector offset;
    double distance;
};

/// The pitch ratio, 0.5..2, of a source that approaches at `metres_per_second`.
double doppler_ratio(double metres_per_second);

}  // namespace mixdown::dsp
