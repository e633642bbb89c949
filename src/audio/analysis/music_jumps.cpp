#include "audio/analysis/music_jumps.h"

#include <algorithm>
#include <map>

namespace mixdown::audio {
namespace {

// A hop is 23 ms, and a cell 93 ms.
constexpr std::int64_t kRhythmCells = 43;  ///< To each side.
constexpr std::int64_t kSideCells = 22;
constexpr std::int64_t kAcrossCells = 3;
/// A jump's rhythm has to match within 5% as well as it would at any lag within 1.6 s. That keeps the bar, with no
/// beat tracker.
constexpr std::int64_t kRivalHops = 69;
constexpr float kRivalShare = 0.95F;
/// With a weaker rhythm than this, chance decides among the rivals.
constexpr float kLeastRhythm = 0.45F;
constexpr float kLeastSimilarity = 0.5F;
/// Only lags within 200 s of 0 or of the whole length are searched, so that the time grows with the length, and not
/// with its square. Several jumps make up any other.
constexpr std::int64_t kSearchedHops = 8600;
/// A longer lag leaves under 5.5 s of the two sides to compare, in which a match may be chance.
constexpr std::int64_t kLeastOverlapHops = 237;
constexpr std::size_t kMostJumps = 1200;

class JumpFinder {
public:
    explicit JumpFinder(const MusicFeatures& music) : music_(music), rhythm_(2 * kRivalHops + 1) {}

    void search(FrameRange lags) {
        for (std::int64_t lag = lags.begin - kRivalHops; lag < lags.end + kRivalHops; ++lag) {
            match_rhythm(lag);
            if (lag - kRivalHops >= lags.begin) add_jumps(lag - kRivalHops);
        }
    }

    /// The best of each lag come first, so that every length stays within reach.
    std::vector<MusicJump> jumps() && {
        std::vector<std::pair<double, MusicJump>> ranked;
        for (auto& [lag, by_place] : best_) {
            std::vector<MusicJump> jumps;
            for (const auto& [place, jump] : by_place) jumps.push_back(jump);
            std::ranges::stable_sort(jumps, {}, &MusicJump::cost);
            for (std::size_t rank = 0; rank < jumps.size(); ++rank)
                ranked.emplace_back(jumps[rank].cost() + 0.03 * static_cast<double>(rank), jumps[rank]);
        }
        std::ranges::stable_sort(ranked, {}, &std::pair<double, MusicJump>::first);
        ranked.resize(std::min(ranked.size(), kMostJumps));
        std::vector<MusicJump> jumps(ranked.size());
        std::ranges::transform(ranked, jumps.begin(), &std::pair<double, MusicJump>::second);
        return jumps;
    }

private:
    [[nodiscard]] float rhythm_at(std::int64_t lag, std::int64_t cell) const {
        const std::vector<float>& row = rhythm_[lag % std::ssize(rhythm_)];
        return cell >= 0 && cell < std::ssize(row) ? row[cell] : 0;
    }

    void match_rhythm(std::int64_t lag) {
        music_.onsets.sum_products(lag, sums_);
        std::vector<float>& row = rhythm_[lag % std::ssize(rhythm_)];
        row.resize(sums_.size() - 1);
        for (std::int64_t cell = 0; cell < std::ssize(row); ++cell)
            row[cell] = music_.onsets.correlation(sums_, lag, {cell - kRhythmCells, cell + kRhythmCells});
    }

    /// The height of the peak between the hops, or 0 if moving either end of the jump would do better.
    [[nodiscard]] float unrivalled_peak(std::int64_t lag, std::int64_t cell) const {
        const float before = rhythm_at(lag - 1, cell);
        const float here = rhythm_at(lag, cell);
        const float after = rhythm_at(lag + 1, cell);
        if (here < kLeastRhythm || here <= before || here < after) return 0;
        const float peak = here + (after - before) * (after - before) / (8 * (2 * here - before - after));
        for (std::int64_t shift = -kRivalHops; shift <= kRivalHops; ++shift) {
            if (kRivalShare *
                    std::max(rhythm_at(lag + shift, cell), rhythm_at(lag + shift, cell - shift / kHopsPerCell)) >
                peak)
                return 0;
        }
        return std::min(peak, 1.0F);
    }

    void add_jumps(std::int64_t lag) {
        bool summed = false;
        for (std::int64_t cell = 0; cell < std::ssize(rhythm_[lag % std::ssize(rhythm_)]); ++cell) {
            const float rhythm = unrivalled_peak(lag, cell);
            if (rhythm == 0) continue;
            if (!std::exchange(summed, true)) {
                music_.chroma.sum_products(lag, chroma_);
                music_.bands.sum_products(lag, sums_);
            }
            const auto alike = [&](FrameRange cells) {
                return (music_.chroma.correlation(chroma_, lag, cells) + music_.bands.correlation(sums_, lag, cells)) /
                       2;
            };
            const float before = alike({cell - kSideCells, cell});
            const float after = alike({cell, cell + kSideCells});
            // Long windows alone would join different chords.
            const float across =
                music_.chroma.correlation(chroma_, lag, {cell - kAcrossCells, cell + kAcrossCells + 1});
            const float similarity =
                0.35F * std::max(before, after) + 0.15F * std::min(before, after) + 0.25F * across + 0.25F * rhythm;
            if (similarity < kLeastSimilarity) continue;
            MusicJump& best = best_[lag / 8][cell / kSideCells];
            if (similarity > best.similarity) best = {cell * kHopsPerCell, cell * kHopsPerCell + lag, similarity};
        }
    }

    const MusicFeatures& music_;
    std::vector<std::vector<float>> rhythm_;  ///< A ring of lags, each with a match for every cell.
    std::vector<double> sums_;
    std::vector<double> chroma_;
    std::map<std::int64_t, std::map<std::int64_t, MusicJump>> best_;  ///< By rough lag, and then by rough place.
};

}  // namespace

std::vector<MusicJump> find_jumps(const MusicFeatures& music) {
    JumpFinder finder(music);
    const std::int64_t end = music.hops - kLeastOverlapHops;
    const std::int64_t short_end = std::min(end, kSearchedHops);
    finder.search({kRivalHops, short_end});
    if (end > short_end) finder.search({std::max(short_end, end - kSearchedHops), end});
    return std::move(finder).jumps();
}

}  // namespace mixdown::audio
