#include "kernels/sections.h"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sections.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

using Cell = std::array<double, kSectionOrder>;

/// One lane group of a cell's outputs and next states. The states come last, to keep the chain between cells short.
HWY_INLINE DoubleVec cell_product(const Section& section, Frame row, const Cell& inputs, DoubleVec band,
                                  DoubleVec low) {
    const Doubles d;
    const auto column = [&](Frame j) HWY_ATTR { return hn::Load(d, section.columns[j].data() + row); };
    const auto pair = [&](Frame j) HWY_ATTR {
        return hn::Add(hn::Mul(column(j), hn::Set(d, inputs[j])), hn::Mul(column(j + 1), hn::Set(d, inputs[j + 1])));
    };
    const auto carried = hn::Add(hn::Mul(column(kSectionFrames), band), hn::Mul(column(kSectionFrames + 1), low));
    return hn::Add(hn::Add(hn::Add(pair(0), pair(2)), pair(4)), carried);
}

/// One channel's cells on their way through the sections.
struct Strip {
    alignas(64) std::array<Cell, kMostSectionCells> cells;

    HWY_INLINE void load(const float* samples, Frames count) {
        const Doubles d;
        for (Frame cell = 0; cell < count; ++cell, samples += kSectionFrames) {
            for (Frame i = 0; i < kSectionFrames; i += lanes(d)) {
                hn::Store(hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, Doubles>(), samples + i)), d, &cells[cell][i]);
            }
        }
    }

    HWY_INLINE void store(float* samples, Frames count) const {
        const Doubles d;
        const hn::Rebind<float, Doubles> narrow;
        for (Frame cell = 0, at = 0; cell < count; ++cell, at += kSectionFrames) {
            for (Frame i = 0; i < kSectionFrames; i += lanes(d)) {
                const auto value = bounded(narrow, hn::DemoteTo(narrow, hn::Load(d, &cells[cell][i])));
                store_within(value, narrow, samples + at + i, count * kSectionFrames - at - i);
            }
        }
    }
};

/// Replaces a cell's inputs with its outputs and next states, and moves `band` and `low`, the states, on to those.
HWY_INLINE void step(const Section& section, Cell& cell, DoubleVec& band, DoubleVec& low) {
    const Doubles d;
    const Cell inputs = cell;
    auto last = hn::Zero(d);
    HWY_UNROLL(8)
    for (Frame row = 0; row < kSectionOrder; row += lanes(d)) {
        last = cell_product(section, row, inputs, band, low);
        hn::Store(last, d, &cell[row]);
    }
    if (lanes(d) == 1) {
        band = hn::Set(d, cell[kSectionFrames]);
        low = last;
    } else {
        const hn::RebindToSigned<Doubles> indices;
        band = hn::TableLookupLanes(last, hn::IndicesFromVec(d, hn::Set(indices, lanes(d) - 2)));
        low = hn::TableLookupLanes(last, hn::IndicesFromVec(d, hn::Set(indices, lanes(d) - 1)));
    }
}

}  // namespace

void filter_cells(std::span<Section> sections, StereoBlock block, bool advance) {
    const Doubles d;
    const Frames count = block.frames / kSectionFrames;
    Strip left;
    Strip right;
    left.load(block.left, count);
    right.load(block.right, count);
    for (Section& section : sections) {
        auto left_band = hn::Set(d, section.states[0][0]);
        auto left_low = hn::Set(d, section.states[0][1]);
        auto right_band = hn::Set(d, section.states[1][0]);
        auto right_low = hn::Set(d, section.states[1][1]);
        for (Frame cell = 0; cell < count; ++cell) {
            step(section, left.cells[cell], left_band, left_low);
            step(section, right.cells[cell], right_band, right_low);
        }
        if (!advance) continue;
        section.states[0] = {hn::GetLane(left_band), hn::GetLane(left_low)};
        section.states[1] = {hn::GetLane(right_band), hn::GetLane(right_low)};
    }
    left.store(block.left, count);
    right.store(block.right, count);
}

double sum_of_squares(const float* samples, Frames frames) {
    const Doubles d;
    constexpr Frames kSums = 8;
    const auto square = [&](Frame i) HWY_ATTR {
        const auto x = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, Doubles>(), samples + i));
        return hn::Mul(x, x);
    };
    std::array<double, kSums> sums{};
    for (Frame lane = 0; lane < kSums; lane += lanes(d)) {
        auto sum = hn::Zero(d);
        for (Frame i = 0; i < frames; i += 2 * kSums)
            sum = hn::Add(sum, hn::Add(square(i + lane), square(i + lane + kSums)));
        hn::StoreU(sum, d, &sums[lane]);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(filter_cells);
HWY_EXPORT(sum_of_squares);

void filter_cells(std::span<Section> sections, StereoBlock block, bool advance) {
    HWY_DYNAMIC_DISPATCH(filter_cells)(sections, block, advance);
}
double sum_of_squares(const float* samples, Frames frames) {
    return HWY_DYNAMIC_DISPATCH(sum_of_squares)(samples, frames);
}

}  // namespace mixdown::kernels
#endif
