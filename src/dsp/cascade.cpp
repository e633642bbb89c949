#include "dsp/cascade.h"

#include <algorithm>
#include <cmath>

#include "dsp/grid.h"

namespace mixdown::dsp {
namespace {

using kernels::kSectionFrames;

constexpr double kFaintestState = 1e-15;

/// Each column is the filter's answer to a 1 in one input or one state.
void tabulate(const Svf& filter, kernels::Section& section) {
    for (Frame j = 0; j < kernels::kSectionOrder; ++j) {
        auto& column = section.columns[j];
        column = {};
        column[j] = 1;
        kernels::SectionState state{column[kSectionFrames], column[kSectionFrames + 1]};
        for (Frame i = 0; i < kSectionFrames; ++i) column[i] = filter.step(state, column[i]);
        std::copy(state.begin(), state.end(), column.begin() + kSectionFrames);
    }
}

}  // namespace

Cascade::Cascade(std::span<const Svf> filters) : sections_(filters.size()) {
    for (std::size_t i = 0; i < filters.size(); ++i) tabulate(filters[i], sections_[i]);
}

void Cascade::process(StereoBlock block, Frame first) noexcept {
    for_each_piece(block, first, kFlushSpacing, [&](StereoBlock piece, Frame start) {
        const Frames offset = start % kSectionFrames;
        const Frames lead = offset == 0 ? 0 : std::min(piece.frames, kSectionFrames - offset);
        const Frames rest = (piece.frames - lead) % kSectionFrames;
        const Frames whole = piece.frames - lead - rest;
        if (lead > 0) process_part_of_cell(piece.part(0, lead), offset);
        if (whole > 0) kernels::filter_cells(sections_, piece.part(lead, whole), true);
        if (rest > 0) process_part_of_cell(piece.part(lead + whole, rest), 0);
        if ((start + piece.frames) % kFlushSpacing == 0) flush();
    });
}

void Cascade::process_part_of_cell(StereoBlock part, Frames offset) noexcept {
    const StereoBlock open{open_cell_[0].data(), open_cell_[1].data(), kSectionFrames};
    open.part(offset, part.frames).copy_from(part);

    // No output depends on a later input, so the zeros that stand in for those do no harm.
    std::array<std::array<float, 2 * kernels::kSectionOrder>, 2> room{};
    const StereoBlock cell{room[0].data(), room[1].data(), kSectionFrames};
    cell.copy_from(open);
    const bool complete = offset + part.frames == kSectionFrames;
    kernels::filter_cells(sections_, cell, complete);
    part.copy_from(cell.part(offset, part.frames));
    if (complete) open_cell_ = {};
}

bool Cascade::rings() const noexcept {
    const auto holds = [](const kernels::Section& section) { return section.states != decltype(section.states){}; };
    return open_cell_ != decltype(open_cell_){} || std::any_of(sections_.begin(), sections_.end(), holds);
}

void Cascade::clear() noexcept {
    for (kernels::Section& section : sections_) section.states = {};
    open_cell_ = {};
}

void Cascade::retune(const Svf& filter) noexcept { tabulate(filter, sections_.front()); }

void Cascade::close_cell(const Svf& filter, Frame now) noexcept {
    for (std::size_t side = 0; side < open_cell_.size(); ++side) {
        for (Frame i = 0; i < now % kSectionFrames; ++i) filter.step(states()[side], open_cell_[side][i]);
    }
    open_cell_ = {};
}

void Cascade::flush() noexcept {
    for (kernels::Section& section : sections_) {
        for (kernels::SectionState& state : section.states) {
            for (double& value : state) value = std::abs(value) < kFaintestState ? 0 : value;
        }
    }
}

}  // namespace mixdown::dsp
