#include "report/overview.h"

#include <algorithm>
#include <cmath>

namespace mixdown::report {

FrameRange Overview::frames_of(int column) const {
    const Frame begin = range_.begin + range_.size() * column / columns_;
    return {begin, std::max(range_.begin + range_.size() * (column + 1) / columns_, begin + 1)};
}

double Overview::rms(const Lane& lane, int column) const {
    const double mean_square = lane[column].energy / static_cast<double>(frames_of(column).size());
    return std::min<double>(std::sqrt(mean_square), lane[column].peak);
}

double Overview::full_scale(double gain) const {
    double highest = std::max<double>(highest_peak(mix_), 1e-6);
    for (const Lane& lane : buses_) highest = std::max(highest, gain * highest_peak(lane));
    return highest;
}

void Overview::for_each_column(Lane& lane, FrameRange frames, FunctionRef<void(Column&, FrameRange)> visit) const {
    if (frames.empty()) return;
    lane.resize(columns_);
    auto column = static_cast<int>((frames.begin - range_.begin) * columns_ / range_.size());
    for (; column < columns_ && frames_of(column).begin < frames.end; ++column) {
        const FrameRange share = frames_of(column).within(frames);
        if (!share.empty()) visit(lane[column], {share.begin - frames.begin, share.end - frames.begin});
    }
}

void Overview::add_sound(Lane& lane, Frame first, const AudioBlock& block) const {
    for_each_column(lane, {first, first + block.frames}, [&](Column& column, FrameRange share) {
        Column sum = column;
        for (int pair = 0; pair < block.pairs(); ++pair) {
            const auto [left, right, frames] = block.pair(pair);
            for (Frame i = share.begin; i < share.end; ++i) {
                sum.peak = std::max(sum.peak, std::max(std::abs(left[i]), std::abs(right[i])));
                sum.energy += (double{left[i]} * left[i] + double{right[i]} * right[i]) / 2;
            }
        }
        column = sum;
    });
}

void Overview::add_gains(Lane& lane, Frame first, std::span<const float> gains) const {
    for_each_column(lane, {first, first + std::ssize(gains)}, [&](Column& column, FrameRange share) {
        column.duck = std::min(column.duck, std::ranges::min(gains.subspan(share.begin, share.size())));
    });
}

void Overview::hear(render::TileJob& job, mixer::Tile& tile, FrameRange part) {
    job.in_order(buses_stage_, [&] {
        for (const mixer::BusId id : tile.plan.order) {
            if (id != mixer::kMaster && !tile.buses[id].silent)
                add_sound(buses_[id], part.begin, tile.written(id, part));
            if (!tile.buses[id].ducked) continue;
            add_gains(buses_[id], part.begin,
                      std::span(tile.duck_gains(id) + (part.begin - tile.frames.begin), part.size()));
        }
    });
}

void Overview::hear(render::TileJob& job, Frame first, const AudioBlock& block) {
    job.in_order(mix_stage_, [&] { add_sound(mix_, first, block); });
}

void Overview::hear_limiter(render::TileJob& job, Frame first, std::span<const float> gains) {
    job.in_order(limiter_stage_, [&] {
        if (!gains.empty()) add_gains(limiter_, first, gains);
    });
}

float highest_peak(const Overview::Lane& lane) {
    float peak = 0;
    for (const Overview::Column& column : lane) peak = std::max(peak, column.peak);
    return peak;
}

std::vector<mixer::BusId> buses_shown(const scene::Score& score, const Overview& overview) {
    std::vector<mixer::BusId> shown;
    for (std::size_t index = 1; index < score.buses.size(); ++index) {
        const auto bus = static_cast<mixer::BusId>(index);
        if (score.buses[bus].in_use || highest_peak(overview.bus(bus)) > 0) shown.push_back(bus);
    }
    return shown;
}

}  // namespace mixdown::report
