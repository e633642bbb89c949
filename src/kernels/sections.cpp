#include "kernels/sections.h"

#include "base/assert.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sections.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr Frames kRunCells = 8;

/// A value for each cell of the left side, and then for each of the right.
template <typename T>
using Row = std::array<T, 2 * kRunCells>;
/// Row i holds frame i of each cell.
template <typename T>
using Rows = std::array<Row<T>, kSectionFrames>;
using RowPair = std::array<Row<double>, 2>;

/// Either up to kRunCells whole cells, or a part of one.
struct Run {
    Frames cells = 1;
    FrameRange rows{0, kSectionFrames};

    [[nodiscard]] Frames frames() const { return cells * rows.size(); }
};

HWY_INLINE DoubleVec load_wide(const double* from) { return hn::LoadU(Doubles(), from); }
HWY_INLINE DoubleVec load_wide(const float* from) {
    return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), from));
}

HWY_INLINE void store_wide(DoubleVec value, double* to) { hn::StoreU(value, Doubles(), to); }
HWY_INLINE void store_wide(DoubleVec value, float* to) {
    const hn::Rebind<float, Doubles> narrow;
    hn::StoreU(sane(narrow, hn::DemoteTo(narrow, value)), narrow, to);
}

/// Copies a square of four by four values, turning its rows into columns. The rows are a pitch apart.
HWY_INLINE void transpose_square(const float* from, Frames from_pitch, float* to, Frames to_pitch) {
#if HWY_TARGET == HWY_SCALAR
    HWY_UNROLL(16)
    for (Frame i = 0; i < 16; ++i) to[i / 4 * to_pitch + i % 4] = from[i % 4 * from_pitch + i / 4];
#else
    const hn::FixedTag<float, 4> d;
    const auto row = [&](Frame i) HWY_ATTR { return hn::LoadU(d, from + i * from_pitch); };
    const auto early_even = hn::InterleaveLower(d, row(0), row(2));
    const auto early_odd = hn::InterleaveLower(d, row(1), row(3));
    const auto late_even = hn::InterleaveUpper(d, row(0), row(2));
    const auto late_odd = hn::InterleaveUpper(d, row(1), row(3));
    hn::StoreU(hn::InterleaveLower(d, early_even, early_odd), d, to);
    hn::StoreU(hn::InterleaveUpper(d, early_even, early_odd), d, to + to_pitch);
    hn::StoreU(hn::InterleaveLower(d, late_even, late_odd), d, to + 2 * to_pitch);
    hn::StoreU(hn::InterleaveUpper(d, late_even, late_odd), d, to + 3 * to_pitch);
#endif
}

/// Calls `square` for each four frames of four cells, and `single` for what is left over. Each is given the place in
/// the run's samples and the place in `rows`, counting from `column`.
template <typename Square, typename Single>
HWY_INLINE void each_place(Run run, Rows<float>& rows, Frame column, const Square& square, const Single& single) {
    Frame cell = 0;
    for (; cell + 4 <= run.cells; cell += 4) {
        for (Frame i = 0; i < kSectionFrames; i += 4) square(cell * kSectionFrames + i, &rows[i][column + cell]);
    }
    for (; cell < run.cells; ++cell) {
        for (Frame i = run.rows.begin; i < run.rows.end; ++i) {
            single(cell * kSectionFrames + i - run.rows.begin, rows[i][column + cell]);
        }
    }
}

HWY_INLINE void spread_side(Run run, const float* samples, Rows<float>& rows, Frame column) {
    each_place(
        run, rows, column,
        [&](Frame at, float* place) HWY_ATTR { transpose_square(samples + at, kSectionFrames, place, 2 * kRunCells); },
        [&](Frame at, float& place) { place = samples[at]; });
}

HWY_INLINE void collect_side(Run run, Rows<float>& rows, Frame column, float* samples) {
    each_place(
        run, rows, column,
        [&](Frame at, float* place) HWY_ATTR { transpose_square(place, 2 * kRunCells, samples + at, kSectionFrames); },
        [&](Frame at, float place) { samples[at] = place; });
}

/// Each cell's zero-state response. The two sides are interleaved, which hides the latency of the recursion.
template <typename T>
HWY_INLINE void respond(const Section& section, Run run, const Rows<T>& inputs, Rows<double>& outputs,
                        RowPair& recent) {
    const Doubles d;
    const double direct = section.direct;
    const Pair feedback = section.feedback;
    const Pair forward = section.forward;
    const auto times = [&](DoubleVec x, double factor) HWY_ATTR { return hn::Mul(x, hn::Set(d, factor)); };
    const auto step = [&](Frame i, Frame column, DoubleVec& newer, DoubleVec& older) HWY_ATTR {
        const auto x = load_wide(&inputs[i][column]);
        const auto y = hn::Add(hn::Add(times(x, direct), times(older, forward[1])), times(newer, forward[0]));
        const auto w = hn::Add(hn::Add(x, times(older, feedback[1])), times(newer, feedback[0]));
        store_wide(y, &outputs[i][column]);
        older = newer;
        newer = w;
    };
    for (Frame left = 0, right = kRunCells; left < run.cells; left += lanes(d), right += lanes(d)) {
        auto left_newer = load_wide(&recent[0][left]);
        auto left_older = load_wide(&recent[1][left]);
        auto right_newer = load_wide(&recent[0][right]);
        auto right_older = load_wide(&recent[1][right]);
        for (Frame i = run.rows.begin; i < run.rows.end; ++i) {
            step(i, left, left_newer, left_older);
            step(i, right, right_newer, right_older);
        }
        store_wide(left_newer, &recent[0][left]);
        store_wide(left_older, &recent[1][left]);
        store_wide(right_newer, &recent[0][right]);
        store_wide(right_older, &recent[1][right]);
    }
}

/// Hands the state from cell to cell, and notes in `starts` what each began with.
HWY_INLINE void carry(Section& section, Run run, const RowPair& recent, RowPair& starts) {
    const auto hand_on = [&](Section::Side& side, Frame column) {
        starts[0][column] = side.start[0];
        starts[1][column] = side.start[1];
        side.recent = {recent[0][column], recent[1][column]};
        if (run.rows.end < kSectionFrames) return;
        side = {settled({dot(section.gathered[0], side.recent) + dot(section.carried[0], side.start),
                         dot(section.gathered[1], side.recent) + dot(section.carried[1], side.start)})};
    };
    auto sides = section.sides;
    for (Frame cell = 0; cell < run.cells; ++cell) {
        hand_on(sides[0], cell);
        hand_on(sides[1], kRunCells + cell);
    }
    section.sides = sides;
}

template <typename T>
HWY_INLINE void add_ringing(const Section& section, Run run, const RowPair& starts, const Rows<double>& responses,
                            Rows<T>& outputs) {
    const Doubles d;
    for (Frame left = 0, right = kRunCells; left < run.cells; left += lanes(d), right += lanes(d)) {
        const auto left_band = load_wide(&starts[0][left]);
        const auto left_low = load_wide(&starts[1][left]);
        const auto right_band = load_wide(&starts[0][right]);
        const auto right_low = load_wide(&starts[1][right]);
        for (Frame i = run.rows.begin; i < run.rows.end; ++i) {
            const auto of_band = hn::Set(d, section.ringing[i][0]);
            const auto of_low = hn::Set(d, section.ringing[i][1]);
            const auto add = [&](Frame column, DoubleVec band, DoubleVec low) HWY_ATTR {
                const auto ringing = hn::Add(hn::Mul(band, of_band), hn::Mul(low, of_low));
                store_wide(hn::Add(load_wide(&responses[i][column]), ringing), &outputs[i][column]);
            };
            add(left, left_band, left_low);
            add(right, right_band, right_low);
        }
    }
}

void filter_run(std::span<Section> sections, Run run, StereoBlock from, StereoBlock to) {
    alignas(64) Rows<float> narrow;
    alignas(64) Rows<double> wide;
    if (run.cells < kRunCells) std::fill(narrow.begin() + run.rows.begin, narrow.begin() + run.rows.end, Row<float>{});
    spread_side(run, from.left, narrow, 0);
    spread_side(run, from.right, narrow, kRunCells);
    for (Section& section : sections) {
        alignas(64) RowPair recent{};
        alignas(64) RowPair starts{};
        for (std::size_t age = 0; age < recent.size() && run.rows.begin > 0; ++age) {
            recent[age][0] = section.sides[0].recent[age];
            recent[age][kRunCells] = section.sides[1].recent[age];
        }
        &section == &sections.front() ? respond(section, run, narrow, wide, recent)
                                      : respond(section, run, wide, wide, recent);
        carry(section, run, recent, starts);
        &section == &sections.back() ? add_ringing(section, run, starts, wide, narrow)
                                     : add_ringing(section, run, starts, wide, wide);
    }
    collect_side(run, narrow, 0, to.left);
    collect_side(run, narrow, kRunCells, to.right);
}

/// A value for each frame of a sweep's block, and for the one after it, in whole vectors.
using Trace = std::array<double, kSectionFrames + kMostLanes / 2>;

/// The filter in state-space form, in which a frame's two new states can be computed independently.
struct alignas(64) SweepWeights {
    Trace kept;
    Trace once;
    Trace twice;
};

HWY_INLINE SweepWeights sweep_weights(const SweptSection& section, Frames frames) {
    const Doubles d;
    const auto ramp = hn::Iota(d, 0);
    SweepWeights weights;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto warp = horner(d, hn::Add(ramp, hn::Set(d, static_cast<double>(section.elapsed + i))), section.warp,
                                 section.warp_step);
        const auto scale = hn::Div(hn::Set(d, 2), horner(d, warp, 1.0, section.damping, 1.0));
        const auto once = hn::Mul(warp, scale);
        store_wide(hn::Sub(scale, hn::Set(d, 1)), &weights.kept[i]);
        store_wide(once, &weights.once[i]);
        store_wide(hn::Mul(warp, once), &weights.twice[i]);
    }
    return weights;
}

/// Each integrator's output lies half-way between its states before and after the frame.
HWY_INLINE void sweep_outputs(const SweptSection& section, const std::array<Trace, 2>& states, float* samples,
                              Frames frames) {
    const Doubles d;
    const hn::Rebind<float, Doubles> narrow;
    const Pair weights{-section.high * section.damping / 2, (section.low - section.high) / 2};
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto part = [&](std::size_t k) HWY_ATTR {
            return hn::Mul(hn::Add(load_wide(&states[k][i]), load_wide(&states[k][i + 1])), hn::Set(d, weights[k]));
        };
        const auto output =
            hn::Add(hn::Mul(load_wide(samples + i), hn::Set(d, section.high)), hn::Add(part(0), part(1)));
        store_within(sane(narrow, hn::DemoteTo(narrow, output)), narrow, samples + i, frames - i);
    }
}

}  // namespace

void run_sections(std::span<Section> sections, StereoBlock from, StereoBlock to, Frames into_cell) {
    for (Frame done = 0; done < to.frames; into_cell = 0) {
        const Frames remaining = to.frames - done;
        const Run run = into_cell == 0 && remaining >= kSectionFrames
                            ? Run{.cells = std::min(remaining / kSectionFrames, kRunCells)}
                            : Run{.rows{into_cell, std::min(into_cell + remaining, kSectionFrames)}};
        filter_run(sections, run, from.part(done, run.frames()), to.part(done, run.frames()));
        done += run.frames();
    }
}

void sweep_section(const SweptSection& section, std::array<SectionState, 2>& states, StereoBlock block) {
    const SweepWeights weights = sweep_weights(section, block.frames);
    alignas(64) std::array<std::array<Trace, 2>, 2> traces{};
    auto [left, right] = states;
    for (Frame i = 0; i <= block.frames; ++i) {
        const auto step = [&](SectionState& state, std::array<Trace, 2>& trace, const float* samples) {
            const double band = trace[0][i] = state[0];
            const double low = trace[1][i] = state[1];
            if (i == block.frames) return;
            const double error = samples[i] - low;
            state = {weights.kept[i] * band + weights.once[i] * error,
                     (low + weights.once[i] * band) + weights.twice[i] * error};
        };
        step(left, traces[0], block.left);
        step(right, traces[1], block.right);
    }
    states = {left, right};
    sweep_outputs(section, traces[0], block.left, block.frames);
    sweep_outputs(section, traces[1], block.right, block.frames);
}

void add_squares(StereoBlock block, PartialSums& sums) {
    const Doubles d;
    const auto count = static_cast<Frames>(sums.size());
    const auto power = [&](Frame i) HWY_ATTR {
        const auto left = load_wide(block.left + i);
        const auto right = load_wide(block.right + i);
        return hn::Add(hn::Mul(left, left), hn::Mul(right, right));
    };
    for (Frame lane = 0; lane < count; lane += lanes(d)) {
        auto sum = load_wide(&sums[lane]);
        Frame i = lane;
        for (; i + lanes(d) <= block.frames; i += count) sum = hn::Add(sum, power(i));
        if (i < block.frames) sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(d, block.frames - i), power(i)));
        store_wide(sum, &sums[lane]);
    }
    std::rotate(sums.begin(), sums.begin() + block.frames % count, sums.end());
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(run_sections);
HWY_EXPORT(sweep_section);
HWY_EXPORT(add_squares);

void run_sections(std::span<Section> sections, StereoBlock from, StereoBlock to, Frames into_cell) {
    MIXDOWN_EXPECTS(!sections.empty() && from.frames >= to.frames);
    MIXDOWN_EXPECTS(into_cell >= 0 && into_cell < kSectionFrames);
    HWY_DYNAMIC_DISPATCH(run_sections)(sections, from, to, into_cell);
}
void sweep_section(const SweptSection& section, std::array<SectionState, 2>& states, StereoBlock block) {
    MIXDOWN_EXPECTS(block.frames <= kSectionFrames);
    HWY_DYNAMIC_DISPATCH(sweep_section)(section, states, block);
}
void add_squares(StereoBlock block, PartialSums& sums) { HWY_DYNAMIC_DISPATCH(add_squares)(block, sums); }

}  // namespace mixdown::kernels
#endif
