#include "audio/analysis/music_edit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "audio/analysis/splice_point.h"

namespace mixdown::audio {
namespace {

constexpr int kMostSearchedJumps = 8;
constexpr std::size_t kBeamWidth = 1500;
/// The cost of the greatest change of tempo, and of a passage of no length, beside a jump's 0.05 and up.
constexpr double kTempoCost = 0.02;
constexpr double kBrevityCost = 0.05;
constexpr Seconds kShortestPassage{1};
constexpr Seconds kEasyPassage{6};

/// A jump in one direction. Places are frames of the part.
struct Move {
    Frame leave = 0;
    Frame enter = 0;
    double cost = 0;

    [[nodiscard]] Frames added() const { return leave - enter; }
};

/// Dynamic programming over the number of jumps, the length so far and the place, as a beam search.
class RouteSearch {
public:
    RouteSearch(std::vector<Move> moves, Frames part, Frames wanted, SampleRate rate)
        : moves_(std::move(moves)), part_(part), wanted_(wanted), rate_(rate) {
        for (const Move& move : moves_) longest_ = std::max(longest_, std::abs(move.added()));
    }

    std::optional<std::vector<Move>> run() {
        std::vector<Step> layer{long_loop()};
        for (int jumps = 1; jumps <= kMostSearchedJumps && !layer.empty(); ++jumps) layer = advance(layer, jumps);
        if (!best_) return std::nullopt;
        std::vector<Move> route;
        for (Step step = *best_; step.move != nullptr; step = steps_[step.parent])
            route.insert(route.end(), step.times, *step.move);
        std::ranges::reverse(route);
        return route;
    }

private:
    struct Step {
        const Move* move = nullptr;
        std::int64_t times = 1;
        std::size_t parent = 0;
        Frames added = 0;
        double cost = 0;
    };

    /// What a few jumps could not add comes from going round the loop that costs least for its length.
    Step long_loop() {
        const Frames needed = wanted_ - part_;
        if (moves_.empty() || needed <= 4 * longest_) return {};
        const Move& loop = *std::ranges::max_element(
            moves_, {}, [](const Move& move) { return static_cast<double>(move.added()) / move.cost; });
        if (loop.added() < rate_.frames(kShortestPassage)) return {};
        const std::int64_t times = (needed - 2 * longest_) / loop.added();
        steps_.emplace_back();
        return {&loop, times, 0, times * loop.added()};
    }

    /// Notes the step if it may be the last. Each splice is yet to be refined, which can move it a little.
    void try_ending(const Step& step, int jumps) {
        const Frames off = std::abs(part_ + step.added - wanted_) + jumps * rate_.frames(kMostLagChange) / 3;
        const double change = static_cast<double>(off) / static_cast<double>(wanted_) / MusicEditor::kMostTempoChange;
        const double cost = step.cost + kTempoCost * change * change;
        if (change > 1 || cost >= best_cost_) return;
        best_cost_ = cost;
        best_ = step;
    }

    std::vector<Step> advance(const std::vector<Step>& layer, int jumps) {
        const Frames length_bin = rate_.milliseconds(200);
        const Frames shortest = rate_.frames(kShortestPassage);
        const auto easy = static_cast<double>(rate_.frames(kEasyPassage));
        // The cheapest step for each length and each quarter of the part.
        std::unordered_map<std::int64_t, std::size_t> places;
        std::vector<Step> next;
        for (const Step& from : layer) {
            steps_.push_back(from);
            for (const Move& move : moves_) {
                const Frames passage = move.leave - (from.move != nullptr ? from.move->enter : 0);
                if (passage < shortest) continue;
                const double brevity =
                    from.move != nullptr ? kBrevityCost * std::max(1 - static_cast<double>(passage) / easy, 0.0) : 0;
                const Step step{&move, 1, steps_.size() - 1, from.added + move.added(),
                                from.cost + move.cost + brevity};
                if (step.cost >= best_cost_) continue;
                if (part_ - move.enter >= rate_.frames({MusicEditor::kKeptEnd.value + kMostPlaceChange.value}))
                    try_ending(step, jumps);
                if (least_final_cost(step) >= best_cost_) continue;
                const auto [known, added] =
                    places.try_emplace(4 * floor_divide(step.added, length_bin) + 4 * move.enter / part_, next.size());
                if (added) next.push_back(step);
                if (step.cost < next[known->second].cost) next[known->second] = step;
            }
        }
        std::ranges::stable_sort(next, {}, [&](const Step& step) { return least_final_cost(step); });
        next.resize(std::min(next.size(), kBeamWidth));
        return next;
    }

    /// If it goes on with at least one more jump.
    [[nodiscard]] double least_final_cost(const Step& step) const {
        const std::int64_t jumps = 1 + std::abs(part_ + step.added - wanted_) * 9 / 10 / longest_;
        return step.cost + MusicJump{.similarity = 1}.cost() * static_cast<double>(jumps);
    }

    std::vector<Move> moves_;
    Frames part_;
    Frames wanted_;
    SampleRate rate_;
    Frames longest_ = 1;
    std::vector<Step> steps_;
    std::optional<Step> best_;
    double best_cost_ = 1e9;
};

}  // namespace

MusicEditor::MusicEditor(const ClipPairs& sound, FrameRange part) : sound_(sound), part_(part) {
    const MusicFeatures features(sound, part);
    hop_ = features.hop;
    jumps_ = find_jumps(features);
}

std::optional<std::vector<FrameRange>> MusicEditor::edit(Frames frames) const {
    const SampleRate rate = sound_.front()->format().rate;
    std::vector<Move> moves;
    for (const MusicJump& jump : jumps_) {
        if (jump.early * hop_ < rate.frames({kKeptStart.value + kMostPlaceChange.value})) continue;
        moves.push_back({jump.early * hop_, jump.late * hop_, jump.cost()});
        moves.push_back({jump.late * hop_, jump.early * hop_, jump.cost()});
    }
    const std::optional<std::vector<Move>> route = RouteSearch(std::move(moves), part_.size(), frames, rate).run();
    if (!route) return std::nullopt;

    std::map<std::pair<Frame, Frame>, SplicePoint> refined;
    std::vector<FrameRange> passages{part_};
    Frames total = part_.size();
    for (const Move& move : *route) {
        const auto [known, added] = refined.try_emplace({move.leave, move.enter});
        if (added) known->second = refine_splice(sound_, {part_.begin + move.leave, part_.begin + move.enter});
        passages.back().end = known->second.leave;
        passages.push_back({known->second.enter, part_.end});
        total += known->second.leave - known->second.enter;
    }
    if (std::abs(static_cast<double>(total) / static_cast<double>(frames) - 1) > kMostTempoChange) return std::nullopt;
    return passages;
}

std::optional<Seconds> MusicEditor::nearest_length(Seconds length) const {
    for (const std::int64_t away : {-1, 1, -2, 2, -3, 3, -4, 4}) {
        const Seconds other{static_cast<double>(math::nearest(length.value) + away)};
        if (other.value > kKeptStart.value + kKeptEnd.value && edit(sound_.front()->format().rate.frames(other)))
            return other;
    }
    return std::nullopt;
}

}  // namespace mixdown::audio
