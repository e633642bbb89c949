#include "audio/analysis/steady_floor.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace mixdown::audio {
namespace {

/// A cell holds whole periods of 60 Hz, and nearly so of 50 Hz. A stretch is a quarter of a second.
constexpr Hop kCellHops = 5;
constexpr std::int64_t kStretchCells = 5;
constexpr std::int64_t kCellsPerSecond = kHopsPerSecond / kCellHops;
/// The stretches of one floor lie within this factor of each other.
constexpr float kSameFloor = 2;
constexpr std::ptrdiff_t kStretchesPerFloor = 100;
/// -42 dBFS.
constexpr float kLoudestHum = 6.3e-5F;

struct SteadyStretch {
    std::int64_t cell = 0;
    BandPowers powers{};
    BandPowers deviations{};
};

class FloorFinder {
public:
    FloorFinder(std::span<const BandPowers> hops, SampleRate rate) : hops_(hops) {
        for (Hop hop = 0; hop + kCellHops <= std::ssize(hops); hop += kCellHops) {
            const auto cell = hops.subspan(hop, kCellHops);
            cells_.push_back(mean_of(cell));
            totals_.push_back(std::ranges::any_of(cell, &BandPowers::muted) ? 0 : cells_.back().total());
        }
        for (std::size_t band = 0; band < kSpeechBands; ++band) {
            const double chance_db = 4.34 * chance_deviation(band, {0.05}, rate);
            widest_range_[band] = static_cast<float>(math::exp10((2 + 3.5 * chance_db) / 10));
            steadiest_noise_[band] = static_cast<float>(0.4 * chance_deviation(band, {0.033}, rate));
        }
    }

    [[nodiscard]] std::vector<SteadyStretch> stretches() const {
        std::vector<SteadyStretch> found;
        for (std::int64_t cell = 0; cell + kStretchCells <= std::ssize(cells_); ++cell) {
            if (!is_steady(cell)) continue;
            const BandPowers powers = mean_of(std::span(cells_).subspan(cell, kStretchCells));
            if (!is_lowest(cell, powers.total())) continue;
            if (const SteadyStretch stretch{cell, powers, deviations(cell, powers)}; !is_note(stretch))
                found.push_back(stretch);
        }
        return found;
    }

private:
    [[nodiscard]] bool is_steady(std::int64_t first) const {
        const auto totals = std::span(totals_).subspan(first, kStretchCells);
        const bool slides = std::ranges::is_sorted(totals) || std::ranges::is_sorted(totals, std::greater());
        if (std::ranges::min(totals) == 0 || (slides && std::ranges::max(totals) > 1.05F * std::ranges::min(totals)))
            return false;
        const auto cells = std::span(cells_).subspan(first, kStretchCells);
        for (std::size_t band = 0; band < kSpeechBands; ++band) {
            const auto [least, most] =
                std::ranges::minmax(cells, {}, [&](const BandPowers& cell) { return cell[band]; });
            // A band that holds next to nothing has only rounding errors, which are not steady.
            if (most[band] > widest_range_[band] * least[band] && most[band] > 1e-6F * totals.front()) return false;
        }
        return true;
    }

    /// The share of the cells in `range` that lie under `power`, mutes apart.
    [[nodiscard]] double share_under(FrameRange range, float power) const {
        int heard = 0;
        int under = 0;
        range = range.within({0, std::ssize(totals_)});
        for (std::int64_t cell = range.begin; cell < range.end; ++cell) {
            heard += totals_[cell] > 0 ? 1 : 0;
            under += totals_[cell] > 0 && totals_[cell] < power ? 1 : 0;
        }
        return static_cast<double>(under) / std::max(heard, 1);
    }

    /// A held note is steady too, but has quieter sound round it. One side is enough, where the floor has a step.
    [[nodiscard]] bool is_lowest(std::int64_t cell, float power) const {
        constexpr std::int64_t kNear = 2 * kCellsPerSecond;
        constexpr std::int64_t kFar = 10 * kCellsPerSecond;
        const std::int64_t end = cell + kStretchCells;
        const bool swells_or_decays = share_under({cell - kNear, cell}, 0.56F * power) > 0.5 ||
                                      share_under({end, end + kNear}, 0.56F * power) > 0.5;
        const auto lowest_from = [&](std::int64_t first) {
            first = std::max<std::int64_t>(std::min(first, std::ssize(totals_) - kFar), 0);
            return share_under({first, first + kFar}, 0.32F * power) < 0.05;
        };
        return !swells_or_decays && (lowest_from(end - kFar) || lowest_from(cell));
    }

    /// Too loud for a hum, and no noise: it is steadier than noise can be, or it has no hiss at all.
    [[nodiscard]] bool is_note(const SteadyStretch& stretch) const {
        constexpr std::size_t kHissBand = 4;
        const float total = stretch.powers.total();
        const bool hisses = stretch.powers[kHissBand] > 1e-5F * total;
        float tonal = 0;
        for (std::size_t band = 1; band + 1 < kSpeechBands; ++band) {
            if (!hisses || stretch.deviations[band] < steadiest_noise_[band]) tonal += stretch.powers[band];
        }
        return total > kLoudestHum && tonal > total / 3;
    }

    [[nodiscard]] BandPowers deviations(std::int64_t cell, const BandPowers& mean) const {
        constexpr Hop kReadings = kStretchCells * kCellHops - 2;
        BandPowers squares{};
        for (Hop hop = 0; hop < kReadings; ++hop) {
            const BandPowers smoothed = mean_of(hops_.subspan(cell * kCellHops + hop, 3));
            for (std::size_t band = 0; band < kSpeechBands; ++band) {
                const float error = (smoothed[band] - mean[band]) / (mean[band] + 1e-20F);
                squares[band] += error * error;
            }
        }
        // Three of the readings' degrees of freedom have gone into the mean.
        for (float& square : squares) square = std::sqrt(square / (kReadings - 3));
        return squares;
    }

    std::span<const BandPowers> hops_;
    std::vector<BandPowers> cells_;
    std::vector<float> totals_;  ///< 0 for a cell with a mute in it.
    BandPowers widest_range_{};
    BandPowers steadiest_noise_{};
};

BandPowers medians(std::span<const SteadyStretch> stretches, BandPowers SteadyStretch::*figure) {
    BandPowers found{};
    std::vector<float> values(stretches.size());
    const auto middle = values.begin() + std::ssize(values) / 2;
    for (std::size_t band = 0; band < kSpeechBands; ++band) {
        std::ranges::transform(stretches, values.begin(),
                               [&](const SteadyStretch& one) { return (one.*figure)[band]; });
        std::ranges::nth_element(values, middle);
        found[band] = *middle;
    }
    return found;
}

}  // namespace

std::vector<SteadyFloor> find_floors(std::span<const BandPowers> hops, SampleRate rate) {
    const std::vector<SteadyStretch> stretches = FloorFinder(hops, rate).stretches();
    std::vector<SteadyFloor> floors;
    for (auto first = stretches.begin(); first != stretches.end();) {
        const float level = first->powers.total();
        const auto reach = first + std::min(2 * kStretchesPerFloor, stretches.end() - first);
        auto end = std::find_if(first, reach, [&](const SteadyStretch& one) {
            return one.powers.total() > kSameFloor * level || level > kSameFloor * one.powers.total();
        });
        if (end - first == 2 * kStretchesPerFloor) end -= kStretchesPerFloor;
        floors.push_back({{first->cell * kCellHops, (std::prev(end)->cell + kStretchCells) * kCellHops},
                          medians({first, end}, &SteadyStretch::powers),
                          medians({first, end}, &SteadyStretch::deviations)});
        first = end;
    }
    return floors;
}

}  // namespace mixdown::audio
