#include "effects/reverb_design.h"

#include <algorithm>
#include <cmath>

namespace mixdown::effects {
namespace {

using kernels::kNetworkLines;

/// Lengths in milliseconds at size 1, spread evenly in ratio and dealt so that each group has short and long lines.
constexpr std::array<double, kNetworkLines> kLineMilliseconds{29.1, 71.3, 52.7, 39.4, 82.1, 33.8, 45.2, 61.9,
                                                              42.3, 57.4, 76.9, 31.3, 66.1, 48.8, 36.5, 88.7};
/// The output's taps give the first reflections. They are uneven, so that those have no pitch, and they last until
/// the second pass takes over. Each side hears both inputs, its own first.
constexpr std::array<double, kNetworkLines> kTapMilliseconds{0.0, 6.1, 13.9, 22.3, 26.3, 31.7, 41.9, 47.3,
                                                             7.9, 0.7, 19.7, 12.1, 34.1, 28.9, 45.1, 38.3};
constexpr std::array<double, kNetworkLines> kTapSigns{1, 1, -1, 1, 1, -1, 1, 1, -1, 1, 1, -1, 1, 1, -1, -1};
constexpr std::array<std::array<double, ReverbDesign::kDiffusers>, 2> kDiffuserMilliseconds{
    {{1.9, 4.3, 7.1, 11.3}, {2.3, 3.7, 7.9, 10.3}}};

/// A room shrinks when its decay is too short for its size, or its tail would be a few separate echoes.
constexpr Seconds kShortestDecayAtFullSize{1};
/// At this frequency a damping of 1 makes the decay kFullDamping + 1 times as fast.
constexpr Hertz kDampedFrequency{8000};
constexpr double kFullDamping = 3;

bool is_prime(Frames number) {
    for (Frames divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
    }
    return true;
}

/// Lengths with no common factor keep echoes from landing on each other.
Frames prime_from(Frames length) {
    length = std::max<Frames>(length, 2);
    while (!is_prime(length)) ++length;
    return length;
}

/// How much the low-pass (1 2 3 2 1) / 9 takes away at `turns` between taps.
double smoothing_loss(double turns) {
    return 1 - (3 + 4 * math::cos_turns(turns) + 2 * math::cos_turns(2 * turns)) / 9;
}

/// What one pass through a line leaves: `gain` times a blend of the signal and that low-pass.
struct PassLoss {
    double gain = 1;
    double smoothed = 0;

    [[nodiscard]] double at(double turns) const { return gain * (1 - smoothed * smoothing_loss(turns)); }

    [[nodiscard]] std::array<float, 3> taps() const {
        const double scale = gain / std::sqrt(8.0);  // Undoes the gain of the feedback matrix.
        const auto tap = [&](double weight) { return static_cast<float>(scale * weight); };
        return {tap(1 - smoothed * 6 / 9), tap(smoothed * 2 / 9), tap(smoothed / 9)};
    }
};

double gain_after(Frames length, Seconds decay, SampleRate rate) {
    return Decibels{-60 * rate.seconds(length).value / decay.value}.gain();
}

PassLoss pass_loss(double gain, double damping, double tap_rate) {
    // At low rates the reference moves down, and its loss with the square of the frequency, as in air.
    const double hz = std::min(kDampedFrequency.value, tap_rate / 4);
    const double share = hz / kDampedFrequency.value;
    const double extra = math::pow(gain, kFullDamping * damping * share * share);
    return {gain, std::min((1 - extra) / smoothing_loss(hz / tap_rate), 1.0)};
}

/// The energy that a line carries over all its passes, for each unit put in. Damping makes it less for highs than for
/// lows, so this takes the geometric mean of its values for white noise and for the lowest notes.
double stored_energy(const std::array<PassLoss, kNetworkLines>& losses) {
    const auto stored_at = [&](double turns) {
        double kept = 0;
        for (const PassLoss& loss : losses) kept += loss.at(turns) * loss.at(turns) / kNetworkLines;
        return 1 / (1 - kept);
    };
    constexpr int kPoints = 16;
    double white = 0;
    for (int i = 0; i < kPoints; ++i) white += stored_at((i + 0.5) / (2 * kPoints)) / kPoints;
    return std::sqrt(white * stored_at(0));
}

}  // namespace

ReverbDesign::ReverbDesign(const ReverbSettings& settings, SampleRate rate) {
    MIXDOWN_EXPECTS(settings.decay.value > 0 && settings.size > 0);
    const double size = std::min(settings.size, settings.decay.value / kShortestDecayAtFullSize.value);
    const auto scaled = [&](double milliseconds) { return rate.frames({size * milliseconds / 1000}); };
    for (std::size_t side = 0; side < diffusers.size(); ++side) {
        for (int i = 0; i < kDiffusers; ++i) diffusers[side][i] = prime_from(scaled(kDiffuserMilliseconds[side][i]));
    }

    // The loss filters keep their shape in hertz at high rates by spreading their taps.
    network.loss_spacing = std::max(1, (rate.hz + 24'000) / 48'000);
    const double tap_rate = rate.hz / static_cast<double>(network.loss_spacing);
    std::array<PassLoss, kNetworkLines> losses;
    double heard = 0;  // The share of a line's energy that the taps of one side pick up.
    for (int i = 0; i < kNetworkLines; ++i) {
        kernels::NetworkLine& line = network.lines[i];
        lengths[i] = prime_from(scaled(kLineMilliseconds[i]));
        losses[i] = pass_loss(gain_after(lengths[i], settings.decay, rate), settings.damping, tap_rate);
        line.loss = losses[i].taps();
        taps[i] = scaled(kTapMilliseconds[i]);
        const double tap_gain = gain_after(taps[i], settings.decay, rate);
        line.tap_gain = static_cast<float>(kTapSigns[i] * tap_gain);
        heard += tap_gain * tap_gain / 2;
    }

    const double own = (1 + settings.width) / 2;
    const double other = (1 - settings.width) / 2;
    const double wet = settings.mix / std::sqrt(heard * stored_energy(losses) * (own * own + other * other));
    network.dry = static_cast<float>(1 - settings.mix);
    network.own_side = static_cast<float>(wet * own);
    network.other_side = static_cast<float>(wet * other);
}

}  // namespace mixdown::effects
