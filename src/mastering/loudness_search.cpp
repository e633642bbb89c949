#include "mastering/loudness_search.h"

#include <algorithm>
#include <cmath>

#include "mastering/limiter_envelope.h"

namespace mixdown::mastering {
namespace {

constexpr double kPromisedLu = 0.1;
/// The search stops here, which leaves room for another meter to differ.
constexpr double kCloseLu = 0.04;
constexpr int kMostReplays = 10;
/// How far the gain may go beyond what the target would need with nothing in the way.
constexpr Decibels kMostPush{30};
/// The search gives up when a decibel more buys fewer LU than this.
constexpr double kLeastYield = 0.02;
/// Short of the target, this much loudness is not worth crushing the mix for.
constexpr double kSacrificeLu = 1;
/// A mix needs no gain above this, unless it is all rounding noise.
constexpr Decibels kMostLoudnessGain{120};
/// Peaks that look set to end up this far under the ceiling are not worth working out. If they end up over it after
/// all, that costs a replay.
constexpr Decibels kPeakFloorMargin{3};

Decibels in_hundredths(double gain) { return {static_cast<double>(math::nearest(gain * 100)) / 100}; }

/// The gain that reaches `target` with nothing in the way. The absolute gate moves with the gain, hence the rounds.
std::optional<Decibels> plain_gain(std::span<const double> powers, double target) {
    std::optional<Decibels> found;
    for (int round = 0; round < 4; ++round) {
        const Decibels gain = found.value_or(kMostLoudnessGain);
        const std::optional<double> lufs = integrated_loudness(powers, gain);
        if (!lufs) break;
        found = in_hundredths(std::min(gain.value + target - *lufs, kMostLoudnessGain.value));
    }
    return found;
}

/// For each step, the most decibels that the limiter can take from it, given the steps' peaks after the gain.
std::vector<double> deepest_limiting(std::span<const double> peaks, const LimiterSettings& settings, SampleRate rate) {
    // How many steps either side of a peak its look-ahead, or its hold and smoothing, can reach.
    const std::size_t reach = settings.lookahead.value < 0.05 ? 1 : 2;
    const double threshold = LimiterEnvelope(settings, rate).threshold();
    const double release = math::exp(-0.1 / settings.release.value);
    std::vector<double> depths;
    double lingering = 0;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
        const auto near = peaks.first(std::min(i + reach + 1, peaks.size())).subspan(i - std::min(i, reach));
        const double peak = std::max(*std::max_element(near.begin(), near.end()), threshold);
        const double needed = Decibels::from_gain(peak / threshold).value;
        depths.push_back(std::max(needed, lingering));
        lingering = std::max(needed, lingering * release);
    }
    return depths;
}

}  // namespace

LoudnessSearch::LoudnessSearch(double target_lufs, const MasteringSettings& settings, SampleRate rate,
                               std::vector<FrameRange> steps)
    : target_(target_lufs),
      steps_(std::move(steps)),
      settings_(settings),
      rate_(rate),
      meter_(rate, settings.layout),
      detector_(settings.layout.channels()) {}

void LoudnessSearch::add(const AudioBlock& block) {
    for (Frame done = 0; done < block.frames;) {
        const Frames into_step = frame_ % meter_.step();
        const Frames into_piece = frame_ % folded_.frames();
        AudioBlock part =
            block.part(done, std::min({block.frames - done, meter_.step() - into_step, folded_.frames() - into_piece}));
        if (settings_.layout == Layout::mono()) {
            kernels::trim_block({.mono = true}, part.pair(0), folded_.first(part.frames));
            part = AudioBlock::of(folded_.first(part.frames));
        }
        if (into_step == 0) open_step();
        meter_.add(part);
        step_peaks_.back() = detector_.highest(part, {step_peaks_.back()}).level;
        done += part.frames;
        frame_ += part.frames;
    }
}

void LoudnessSearch::open_step() {
    if (!step_peaks_.empty()) total_power_ += meter_.powers()[step_peaks_.size() - 1];
    const double mean_power = total_power_ / static_cast<double>(step_peaks_.size() + 1);
    const double ceiling =
        std::min(settings_.limiter ? settings_.limiter->ceiling.gain() : 1, settings_.soft_limit.value_or(1));
    const double over_loudness = ceiling / Decibels{target_ + kPeakFloorMargin.value}.gain();
    step_peaks_.push_back(static_cast<float>(over_loudness * std::sqrt(mean_power)));
}

LoudnessSearch::Result LoudnessSearch::finish(Replay replay) {
    const std::optional<Decibels> plain = plain_gain(powers_in(meter_.powers(), steps_), target_);
    if (!plain) return {};
    step_peaks_.back() = detector_.last_peak({step_peaks_.back()}).level;
    if (passes_untouched(*plain)) return judged(*plain, loudness_of(meter_.powers(), *plain));
    return push_from(*plain, replay);
}

bool LoudnessSearch::passes_untouched(Decibels gain) const {
    std::vector<double> peaks;
    peaks.reserve(step_peaks_.size());
    for (const float peak : step_peaks_) peaks.push_back(peak * gain.gain());
    double highest = *std::max_element(peaks.begin(), peaks.end());
    if (settings_.limiter) highest = std::min(highest, settings_.limiter->ceiling.gain());
    if (highest > settings_.soft_limit.value_or(1)) return false;
    if (!settings_.limiter) return true;

    const std::vector<double> depths = deepest_limiting(peaks, *settings_.limiter, rate_);
    std::vector<double> least(meter_.powers().begin(), meter_.powers().end());
    for (std::size_t i = 0; i < least.size(); ++i) least[i] *= math::exp10(-depths[i] / 10);
    const std::optional<double> free = loudness_of(meter_.powers(), gain);
    const std::optional<double> limited = loudness_of(least, gain);
    return !free || (limited && std::abs(*free - *limited) <= kCloseLu);
}

LoudnessSearch::Result LoudnessSearch::judged(Decibels gain, std::optional<double> lufs) const {
    return {gain, lufs, lufs && std::abs(*lufs - target_) <= kPromisedLu};
}

LoudnessSearch::Result LoudnessSearch::measure(Decibels gain, Replay replay) const {
    MasteringSettings settings = settings_;
    settings.gain = gain;
    Mastering mastering(settings, rate_);
    LoudnessMeter meter(rate_, settings.layout);
    Frame fed = 0;
    const auto listen = [&](const AudioBlock& block) {
        meter.add(mastering.process_range(block, fed, {0, kNever}).sound);
        fed += block.frames;
    };
    replay(listen);
    listen(AudioBuffer(settings.layout.mixed().channels(), mastering.latency()).block());
    return judged(gain, loudness_of(meter.powers()));
}

// The secant method, kept between the gains that are known to give too little and too much.
LoudnessSearch::Result LoudnessSearch::push_from(Decibels plain, Replay replay) const {
    Result last = measure(plain, replay);
    if (!last.lufs) return last;
    const auto miss = [&](const Result& result) { return target_ - result.lufs.value_or(-kMostLoudnessGain.value); };
    Result best = last;
    std::vector<Result> tried{last};
    double too_low = plain.value - kMostPush.value;
    std::optional<double> too_high;
    double yield = std::clamp(0.9 - 0.6 * miss(last), 0.4, 1.0);  // The more is lost already, the less a decibel buys.
    for (int replays = 1; replays < kMostReplays && std::abs(miss(best)) > kCloseLu; ++replays) {
        if (miss(last) > 0) {
            too_low = last.gain.value;
        } else {
            too_high = last.gain.value;
        }
        if (yield < kLeastYield && !too_high) break;
        double next =
            std::min(last.gain.value + miss(last) / std::max(yield, kLeastYield), plain.value + kMostPush.value);
        if (too_high && (next <= too_low || next >= *too_high)) next = (too_low + *too_high) / 2;
        if (in_hundredths(next) == last.gain) break;

        const Result result = measure(in_hundredths(next), replay);
        yield = (miss(last) - miss(result)) / (result.gain.value - last.gain.value);
        last = tried.emplace_back(result);
        if (std::abs(miss(last)) < std::abs(miss(best))) best = last;
    }
    if (best.reached || too_high) return best;
    // The gains have only risen, so the first that comes near enough is the gentlest.
    return *std::find_if(tried.begin(), tried.end(),
                         [&](const Result& result) { return miss(result) <= miss(best) + kSacrificeLu; });
}

}  // namespace mixdown::mastering
