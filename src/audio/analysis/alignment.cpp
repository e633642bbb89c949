// Each coarse line is tested by GCC-PHAT (Knapp and Carter, 1976) on windows all along the overlap. A consensus line
// through their peaks replaces it, and the test is repeated with that drift taken out.
#include "audio/analysis/alignment.h"

#include <cmath>

#include "audio/analysis/excerpt.h"
#include "audio/analysis/onset_match.h"
#include "dsp/stft.h"
#include "kernels/spectral.h"
#include "mixer/clip_view.h"
#include "platform/parallel.h"

namespace mixdown::audio {
namespace {

constexpr SampleRate kCompareRate{16'000};
constexpr Seconds kSearchReach{0.25};
constexpr double kLowestHz = 200;
constexpr double kHighestHz = 4500;
constexpr std::int64_t kMostWindows = 80;
/// A peak that is fewer standard deviations high than this is chance.
constexpr double kLeastPeak = 6;

struct ComparePass {
    Seconds window;
    Seconds tolerance;
    std::size_t fewest;  ///< Of the windows, that have to agree.
    double least_share;
};

/// The first has short windows, in which an unknown drift smears little.
constexpr std::array<ComparePass, 3> kComparePasses{
    {{{0.5}, {0.0006}, 3, 0}, {{1.5}, {0.00025}, 3, 0}, {{1.5}, {0.00025}, 5, 0.25}}};

class MonoView {
public:
    explicit MonoView(const ClipPairs& sound) {
        for (const auto& pair : sound) views_.emplace_back(pair, mixer::Cut{{0, pair->format().frames}}, kCompareRate);
    }

    [[nodiscard]] Seconds length() const { return kCompareRate.seconds(views_.front().frames()); }

    [[nodiscard]] Buffer<float> read(FrameRange frames) const {
        Buffer<float> sum(frames.size());
        StereoBuffer sides(frames.size());
        const StereoBlock block = sides.block();
        mixer::ClipView::Scratch scratch;
        for (const mixer::ClipView& view : views_) {
            view.for_each_source(frames, [&](FrameRange source) { view.clip().pin(source); });
            view.read(frames, block.left, block.right, scratch);
            view.for_each_source(frames, [&](FrameRange source) { view.clip().unpin(source); });
            for (Frame at = 0; at < block.frames; ++at) sum[at] += block.left[at] + block.right[at];
        }
        kernels::confine_samples(sum.data(), sum.size());
        return sum;
    }

private:
    std::vector<mixer::ClipView> views_;
};

/// Raised-cosine ends, since two hard edges would match each other.
void taper(std::span<float> samples) {
    const Frames edge = std::min<Frames>(kCompareRate.milliseconds(20), std::ssize(samples) / 2);
    for (Frame at = 0; at < edge; ++at) {
        const auto gain =
            static_cast<float>(0.5 - 0.5 * math::cos_turns(0.5 * static_cast<double>(at) / static_cast<double>(edge)));
        samples[at] *= gain;
        samples[samples.size() - 1 - at] *= gain;
    }
}

std::vector<LagPoint> clear_peaks(std::vector<LagPoint> windows) {
    std::erase_if(windows, [](const LagPoint& peak) { return peak.weight < kLeastPeak; });
    return windows;
}

/// The points within `tolerance` of the line, through any two of them, that has the most.
std::vector<LagPoint> consensus(const std::vector<LagPoint>& points, Seconds tolerance) {
    const auto near = [&](LagLine line) {
        std::vector<LagPoint> found = points;
        std::erase_if(found, [&](const LagPoint& point) {
            return std::abs(point.lag - line.lag_at(point.at)) > tolerance.value;
        });
        return found;
    };
    std::vector<LagPoint> best;
    for (std::size_t one = 0; one < points.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other) {
            std::vector<LagPoint> agreeing = near(fit_line(std::array{points[one], points[other]}));
            if (agreeing.size() > best.size()) best = std::move(agreeing);
        }
    }
    return best.empty() ? best : near(fit_line(best));
}

/// Sound from another talker arrives by another path, which this allows for.
constexpr Seconds kLongestPathDifference{0.015};

/// A dropout leaves all the windows before or after it off the line. `windows` are in order, and include the unclear.
std::optional<Mismatch> find_mismatch(const std::vector<LagPoint>& windows, LagLine line) {
    const auto fits = [&](const LagPoint& window) {
        return window.weight >= kLeastPeak &&
               std::abs(window.lag - line.lag_at(window.at)) < kLongestPathDifference.value;
    };
    const std::vector head(windows.begin(), std::ranges::find_if(windows, fits));
    const std::vector tail(std::find_if(windows.rbegin(), windows.rend(), fits).base(), windows.end());
    const std::vector<LagPoint>& off = head.size() > tail.size() ? head : tail;
    if (off.size() < 3) return std::nullopt;
    Mismatch mismatch{{off.front().at}, {off.back().at}};
    const std::vector<LagPoint> agreeing = consensus(clear_peaks(off), {0.0006});
    if (agreeing.size() >= std::max<std::size_t>(3, off.size() / 3)) {
        mismatch.shift = {agreeing.front().lag - line.lag_at(agreeing.front().at)};
    }
    return mismatch.shift || off.size() >= std::max<std::size_t>(5, windows.size() / 5) ? std::optional(mismatch)
                                                                                        : std::nullopt;
}

class Aligner {
public:
    Aligner(MappedSound own, MappedSound reference, int threads)
        : own_map_(own.map),
          reference_map_(reference.map),
          own_(own.sound),
          reference_(reference.sound),
          threads_(threads) {}

    [[nodiscard]] std::optional<Alignment> refine(LagLine line) const {
        std::vector<LagPoint> windows;
        double share = 0;
        bool settled = false;
        for (const ComparePass& pass : kComparePasses) {
            if (!settled) windows = compare(line, pass.window);
            const std::vector<LagPoint> agreeing = consensus(clear_peaks(windows), pass.tolerance);
            share =
                static_cast<double>(agreeing.size()) / static_cast<double>(std::max<std::size_t>(windows.size(), 1));
            if (agreeing.size() < pass.fewest || share < pass.least_share) return std::nullopt;
            const LagLine former = std::exchange(line, fit_line(agreeing));
            settled = &pass != &kComparePasses.front() && std::abs(line.slope - former.slope) < 5e-6;
        }
        return Alignment{{line.offset}, 1 / (1 + line.slope) - 1, share, find_mismatch(windows, line)};
    }

private:
    /// How much both recordings have to say in those hops of this one.
    [[nodiscard]] double activity(FrameRange hops, LagLine line) const {
        const Hop lag = math::nearest(line.lag_at(static_cast<double>(hops.begin) / kHopsPerSecond) * kHopsPerSecond);
        hops = hops.within({0, std::ssize(own_map_.onsets)}).within({-lag, std::ssize(reference_map_.onsets) - lag});
        const auto speaks = [&](const SpeechMap& map, Hop shift) {
            return map.speech.empty() || !touching(map.speech, {frame_of_hop(hops.begin + shift, map.rate),
                                                                frame_of_hop(hops.end + shift, map.rate)})
                                              .empty();
        };
        if (hops.empty() || !speaks(own_map_, 0) || !speaks(reference_map_, lag)) return 0;
        return dot_product(&own_map_.onsets[hops.begin], &reference_map_.onsets[hops.begin + lag], hops.size());
    }

    /// The peak of the busiest window in each slice of the overlap.
    [[nodiscard]] std::vector<LagPoint> compare(LagLine line, Seconds longest) const {
        const double end = std::min(own_.length().value, (reference_.length().value - line.offset) / (1 + line.slope));
        const FrameRange overlap{math::ceil(std::max(-line.offset, 0.0) * kHopsPerSecond),
                                 math::floor(end * kHopsPerSecond)};
        const Hop window =
            std::clamp<Hop>(overlap.size() / 16, kHopsPerSecond / 5, math::nearest(longest.value * kHopsPerSecond));
        const std::int64_t places = overlap.size() / window;
        const std::int64_t slices = std::min(places, kMostWindows);
        std::vector<FrameRange> chosen;
        for (std::int64_t slice = 0; slice < slices; ++slice) {
            std::pair<double, FrameRange> best;
            for (std::int64_t place = slice * places / slices; place < (slice + 1) * places / slices; ++place) {
                const FrameRange hops{overlap.begin + place * window, overlap.begin + (place + 1) * window};
                if (const double busy = activity(hops, line); busy > best.first) best = {busy, hops};
            }
            if (best.first > 0) chosen.push_back(best.second);
        }
        std::vector<LagPoint> peaks(chosen.size());
        platform::parallel_for(chosen.size(), threads_, [&](std::size_t index) {
            peaks[index] = peak_of(
                {frame_of_hop(chosen[index].begin, kCompareRate), frame_of_hop(chosen[index].end, kCompareRate)}, line);
        });
        return peaks;
    }

    /// Its weight is the peak's height in standard deviations. Either polarity counts.
    [[nodiscard]] LagPoint peak_of(FrameRange window, LagLine line) const {
        const Frames reach = kCompareRate.frames(kSearchReach);
        const double start = kCompareRate.seconds(window.begin).value;
        const Frame searched_from = kCompareRate.frames({start + line.lag_at(start)}) - reach;
        dsp::RealFft fft(dsp::fft_size_for(window.size() + 2 * reach));
        Buffer<float> samples(fft.size());
        dsp::Spectrum wanted(fft.bins());
        dsp::Spectrum offered(fft.bins());
        dsp::Spectrum cross(fft.bins());

        const Buffer<float> own = own_.read({window.begin, window.end + kOverrun});
        const double step = 1 / (1 + line.slope);
        for (Frame at = 0; at < window.size(); ++at) {
            const double place = static_cast<double>(at) * step;
            const Frame whole = math::floor(place);
            samples[at] =
                own[whole] + static_cast<float>(place - static_cast<double>(whole)) * (own[whole + 1] - own[whole]);
        }
        taper(samples.span().first(window.size()));
        fft.forward(samples.data(), wanted.bins());
        Buffer<float> reference = reference_.read({searched_from, searched_from + window.size() + 2 * reach});
        taper(reference.span());
        std::ranges::copy(reference.span(), samples.data());
        fft.forward(samples.data(), offered.bins());
        kernels::add_cross_spectrum(offered.bins(), wanted.bins(), cross.bins(), fft.bins());

        const auto [real, imaginary] = cross.bins();
        for (Frame bin = 0; bin < fft.bins(); ++bin) {
            const double hz = static_cast<double>(bin * kCompareRate.hz) / static_cast<double>(fft.size());
            const double size = std::sqrt(double{real[bin]} * real[bin] + double{imaginary[bin]} * imaginary[bin]);
            const double scale = hz < kLowestHz || hz > kHighestHz ? 0 : 1 / (size + 1e-30);
            real[bin] = static_cast<float>(real[bin] * scale);
            imaginary[bin] = static_cast<float>(imaginary[bin] * scale);
        }
        fft.inverse(cross.bins(), samples.data());
        const std::span<float> match = samples.span().first(2 * reach);
        for (float& value : match) value = std::abs(value);
        const Frame top = std::max_element(match.begin() + 1, match.end() - 1) - match.begin();
        const double deviation =
            std::sqrt(dot_product(match.data(), match.data(), 2 * reach) / static_cast<double>(2 * reach));
        const double found =
            static_cast<double>(searched_from + top) + parabolic_offset(match[top - 1], match[top], match[top + 1]);
        const double half = kCompareRate.seconds(window.size()).value / 2;
        return {start + half, found / kCompareRate.hz - start + line.slope * half, match[top] / (deviation + 1e-30)};
    }

    const SpeechMap& own_map_;
    const SpeechMap& reference_map_;
    MonoView own_;
    MonoView reference_;
    int threads_;
};

}  // namespace

std::optional<Alignment> align(MappedSound own, MappedSound reference, int threads) {
    const Aligner aligner(own, reference, threads);
    for (const LagLine line : match_onsets(own.map.onsets, reference.map.onsets)) {
        if (const std::optional<Alignment> found = aligner.refine(line)) return found;
    }
    return std::nullopt;
}

}  // namespace mixdown::audio
