#include "mastering/loudness_meter.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "base/assert.h"
#include "dsp/grid.h"
#include "kernels/samples.h"
#include "kernels/shapers.h"

namespace mixdown::mastering {
namespace {

constexpr std::size_t kMomentarySteps = 4;
constexpr std::size_t kShortTermSteps = 30;
constexpr double kLufsAtUnitPower = -0.691;
constexpr double kAbsoluteGateLufs = -70;
constexpr double kIntegratedGate = 0.1;  // -10 LU.
constexpr double kRangeGate = 0.01;      // -20 LU.

/// For speakers between 60 and 120 degrees from the front. The rears of 7.1 stand further back, and count as 1.
constexpr double kSideWeight = 1.41;

/// The analogue filters that give the standard's coefficients at 48 kHz, and so serve every rate.
std::array<dsp::Svf, 2> k_weighting(SampleRate rate) {
    const double shelf_damping = 1 / 0.7071752369554196;
    const double lift = Decibels{3.999843853973347}.gain();
    const dsp::Svf shelf{dsp::prewarp({1681.974450955533}, rate), shelf_damping, lift,
                         math::pow(lift, 0.4996667741545416) * shelf_damping, 1};
    // The standard's high-pass has a numerator of 1, -2, 1, which leaves it a little gain.
    const double warp = dsp::prewarp({38.13547087602444}, rate);
    const double damping = 1 / 0.5003270373238773;
    return {shelf, dsp::Svf{warp, damping, 1 + warp * (warp + damping)}};
}

double lufs_of(double power) {
    return power > 0 ? kLufsAtUnitPower + 10 * math::log10(power) : -std::numeric_limits<double>::infinity();
}

double mean_power(std::span<const double> powers) {
    return std::accumulate(powers.begin(), powers.end(), 0.0) / static_cast<double>(powers.size());
}

/// The powers of the whole windows of `steps` that pass the absolute gate, and then `relative_gate` times their mean.
std::vector<double> gated_windows(std::span<const double> powers, std::size_t steps, double relative_gate,
                                  Decibels gain) {
    const double absolute_gate = math::exp10((kAbsoluteGateLufs - kLufsAtUnitPower - gain.value) / 10);
    std::vector<double> windows;
    for (std::size_t i = 0; i + steps <= powers.size(); ++i) {
        const double power = mean_power(powers.subspan(i, steps));
        if (power > absolute_gate) windows.push_back(power);
    }
    if (windows.empty()) return windows;
    std::erase_if(windows, [gate = relative_gate * mean_power(windows)](double power) { return power <= gate; });
    return windows;
}

std::vector<double> loudness_series(std::span<const double> powers, std::size_t steps) {
    std::vector<double> series;
    for (std::size_t end = 1; end <= powers.size(); ++end) {
        const auto window = powers.first(end).last(std::min(end, steps));
        series.push_back(lufs_of(std::accumulate(window.begin(), window.end(), 0.0) / static_cast<double>(steps)));
    }
    return series;
}

}  // namespace

std::optional<double> integrated_loudness(std::span<const double> powers, Decibels gain) {
    const std::vector<double> windows = gated_windows(powers, kMomentarySteps, kIntegratedGate, gain);
    return windows.empty() ? std::nullopt : std::optional(lufs_of(mean_power(windows)) + gain.value);
}

std::vector<double> powers_in(std::span<const double> powers, std::span<const FrameRange> steps) {
    std::vector<double> kept;
    for (const FrameRange span : steps) {
        const FrameRange held = span.within({0, std::ssize(powers)});
        if (!held.empty()) kept.insert(kept.end(), powers.begin() + held.begin, powers.begin() + held.end);
    }
    return kept;
}

LoudnessMeter::LoudnessMeter(SampleRate rate, Layout layout, Detail detail)
    : rate_(rate),
      detailed_(detail == Detail::full),
      step_(rate.milliseconds(100)),
      loudest_moment_(kMomentarySteps),
      loudest_short_term_(kShortTermSteps) {
    const dsp::Cascade weighting(k_weighting(rate));
    const auto add_pair = [&](int left, int right, double weight) {
        pairs_.push_back({left, right, left == right ? weight / 2 : weight, weighting});
    };
    for (int left = 0; left < layout.channels(); left += 2) {
        // The LFE does not count.
        const bool alone = left + 1 == layout.channels() || left + 1 == Layout::kLfeChannel;
        const int right = alone ? left : left + 1;
        const double degrees = layout.speakers()[right].degrees;
        add_pair(left, right, degrees >= 60 && degrees <= 120 ? kSideWeight : 1);
    }
}

void LoudnessMeter::add(const AudioBlock& block) {
    MIXDOWN_EXPECTS(block.channels > pairs_.back().right);
    for (Frame done = 0; done < block.frames;) {
        const AudioBlock part = block.part(done, std::min(block.frames - done, step_ - frame_ % step_));
        for (ChannelPair& pair : pairs_)
            add_to(pair, {part.planes[pair.left], part.planes[pair.right], part.frames}, frame_);
        done += part.frames;
        frame_ += part.frames;
        if (frame_ % step_ == 0) close_step();
    }
}

void LoudnessMeter::close_step() {
    powers_.push_back(open_energy() / static_cast<double>(step_));
    for (ChannelPair& pair : pairs_) pair.energies = {};
    if (!detailed_) return;
    loudest_moment_.add(ticks_);
    loudest_short_term_.add(std::exchange(ticks_, {}));
    mid_powers_.push_back(std::accumulate(mid_energies_.begin(), mid_energies_.end(), 0.0) /
                          static_cast<double>(step_));
    mid_energies_ = {};
}

void LoudnessMeter::add_in_detail(ChannelPair& pair, StereoBlock weighted, Frames into_step) {
    for (std::size_t tick = 0; tick < ticks_.size(); ++tick) {
        const FrameRange whole{tick == 0 ? 0 : end_of_tick(tick - 1), end_of_tick(tick)};
        const FrameRange part = whole.within({into_step, into_step + weighted.frames});
        if (part.empty()) continue;
        kernels::add_squares(weighted.part(part.begin - into_step, part.size()), pair.energies);
        if (part.end == whole.end)
            ticks_[tick] += pair.weight * std::accumulate(pair.energies.begin(), pair.energies.end(), 0.0);
    }
    if (pairs_.size() > 1) return;
    // The weighting is linear, so the weighted sides give the weighted sum.
    kernels::trim_block({.mono = true}, weighted, weighted);
    kernels::add_squares(weighted, mid_energies_);
}

Reading LoudnessMeter::highest(LoudestWindow window) const {
    if (powers_.size() < window.steps()) return {};
    LoudestWindow::Step last = ticks_;
    for (std::size_t tick = 0; tick < last.size(); ++tick) {
        if (end_of_tick(tick) > frame_ % step_) last[tick] = open_energy();
    }
    window.add(last);
    if (window.energy() <= 0) return {};
    return {lufs_of(window.energy() / static_cast<double>(step_) / static_cast<double>(window.steps())),
            rate_.seconds(window.first_tick() * step_ / std::ssize(last))};
}

std::optional<double> LoudnessMeter::mono_loss() const {
    const std::optional<double> stereo = integrated();
    return stereo ? std::optional(*stereo - integrated_loudness(mid_powers_).value_or(kAbsoluteGateLufs))
                  : std::nullopt;
}

void LoudnessMeter::add_to(ChannelPair& pair, StereoBlock block, Frame first) {
    if (!detailed_ && !pair.weighting.rings() && kernels::silent(block)) {
        // All that zeros would do.
        std::rotate(pair.energies.begin(), pair.energies.begin() + block.frames % std::ssize(pair.energies),
                    pair.energies.end());
        return;
    }
    dsp::for_each_piece(block, first, weighted_.frames(), [&](StereoBlock piece, Frame start) {
        const StereoBlock weighted = weighted_.first(piece.frames);
        pair.weighting.process(piece, weighted, start);
        detailed_ ? add_in_detail(pair, weighted, start % step_) : kernels::add_squares(weighted, pair.energies);
    });
}

double LoudnessMeter::open_energy() const {
    double energy = 0;
    for (const ChannelPair& pair : pairs_)
        energy += pair.weight * std::accumulate(pair.energies.begin(), pair.energies.end(), 0.0);
    return energy;
}

std::optional<double> LoudnessMeter::ungated() const {
    const double energy =
        std::accumulate(powers_.begin(), powers_.end(), 0.0) * static_cast<double>(step_) + open_energy();
    return energy > 0 ? std::optional(lufs_of(energy / static_cast<double>(frame_))) : std::nullopt;
}

std::optional<double> LoudnessMeter::loudness_range() const {
    std::vector<double> windows = gated_windows(powers_, kShortTermSteps, kRangeGate, {});
    if (windows.empty()) return std::nullopt;
    std::sort(windows.begin(), windows.end());
    const auto percentile = [&](std::size_t percent) {
        return lufs_of(windows[((windows.size() - 1) * percent + 50) / 100]);
    };
    return percentile(95) - percentile(10);
}

std::vector<double> LoudnessMeter::momentary() const { return loudness_series(powers_, kMomentarySteps); }
std::vector<double> LoudnessMeter::short_term() const { return loudness_series(powers_, kShortTermSteps); }

}  // namespace mixdown::mastering
