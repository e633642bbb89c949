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

/// Each pair of speakers has the taps in another order and on another scale, so that no two hear an echo at the same
/// time. The surrounds' come later than the fronts', which keeps the source in front.
struct TapPattern {
    int pair;
    int rotation;
    double scale;
    double milliseconds;
};
constexpr std::array<TapPattern, 3> kTapPatterns{{{0, 0, 1, 0}, {2, 5, 1.13, 4.7}, {3, 11, 0.91, 3.1}}};
/// All the surrounds together, against the fronts.
constexpr double kSurroundPower = 0.5;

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

    /// At a frequency where the low-pass takes away `loss`.
    [[nodiscard]] double at(double loss) const { return gain * (1 - smoothed * loss); }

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
        const double smoothing = smoothing_loss(turns);
        double kept = 0;
        for (const PassLoss& loss : losses) kept += loss.at(smoothing) * loss.at(smoothing) / kNetworkLines;
        return 1 / (1 - kept);
    };
    constexpr int kPoints = 16;
    double white = 0;
    for (int i = 0; i < kPoints; ++i) white += stored_at((i + 0.5) / (2 * kPoints)) / kPoints;
    return std::sqrt(white * stored_at(0));
}

}  // namespace

ReverbDesign::ReverbDesign(const ReverbSettings& settings, SampleRate rate, int channels)
    : loss_spacing(std::max(1, (rate.hz + 24'000) / 48'000)),
      own_side((1 + settings.width) / 2),
      other_side((1 - settings.width) / 2),
      damping_(settings.damping),
      rate_(rate) {
    MIXDOWN_EXPECTS(settings.decay.value > 0 && settings.size > 0);
    const double size = std::min(settings.size, settings.decay.value / kShortestDecayAtFullSize.value);
    const auto scaled = [&](double milliseconds) { return rate.frames({size * milliseconds / 1000}); };
    for (std::size_t side = 0; side < diffusers.size(); ++side) {
        for (int i = 0; i < kDiffusers; ++i) diffusers[side][i] = prime_from(scaled(kDiffuserMilliseconds[side][i]));
    }

    for (int i = 0; i < kNetworkLines; ++i) lengths[i] = prime_from(scaled(kLineMilliseconds[i]));
    losses = losses_for(settings.decay);

    const int surround_pairs = channels / 2 - 2;
    for (const TapPattern& pattern : kTapPatterns) {
        if (2 * pattern.pair >= channels) break;
        ReverbOutlet& outlet = outlets.emplace_back(ReverbOutlet{pattern.pair});
        double heard = 0;  // The share of a line's energy that the taps of one side pick up.
        for (int i = 0; i < kNetworkLines; ++i) {
            const int tap = (i + pattern.rotation) % kNetworkLines;
            outlet.taps[i] = scaled(kTapMilliseconds[tap] * pattern.scale + pattern.milliseconds);
            const double gain = gain_after(outlet.taps[i], settings.decay, rate);
            outlet.gains[i] = static_cast<float>(kTapSigns[tap] * gain);
            heard += gain * gain / 2;
        }
        outlet.excess = std::sqrt(heard * losses.stored_energy * (own_side * own_side + other_side * other_side));
        if (pattern.pair > 0) outlet.excess *= std::sqrt(surround_pairs / kSurroundPower);
    }
}

ReverbLosses ReverbDesign::losses_for(Seconds decay) const noexcept {
    const double tap_rate = rate_.hz / static_cast<double>(loss_spacing);
    ReverbLosses result{decay};
    std::array<PassLoss, kNetworkLines> passes;
    for (int i = 0; i < kNetworkLines; ++i) {
        passes[i] = pass_loss(gain_after(lengths[i], decay, rate_), damping_, tap_rate);
        result.filters[i] = passes[i].taps();
    }
    result.stored_energy = stored_energy(passes);
    return result;
}

}  // namespace mixdown::effects
