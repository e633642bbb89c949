#include "dsp/cascade.h"

#include <algorithm>

#include "base/assert.h"

namespace mixdown::dsp {
namespace {

using kernels::dot;
using kernels::kSectionFrames;
using kernels::Pair;
using kernels::Section;

/// The difference equation, from the filter's matrix A, the state B that an input of 1 leaves, and Cayley-Hamilton:
/// the state is B w[n - 1] + (A - trace A) B w[n - 2].
void tabulate_response(const Svf& filter, Section& section) {
    Pair band{1, 0};
    Pair low{0, 1};
    const Pair heard{filter.step(band, 0), filter.step(low, 0)};
    const double trace = band[0] + low[1];
    section.feedback = {trace, band[1] * low[0] - band[0] * low[1]};

    Pair newer{};
    section.direct = filter.step(newer, 1);
    const Pair older{dot({-low[1], low[0]}, newer), dot({band[1], -band[0]}, newer)};
    section.forward = {dot(heard, newer), dot(heard, older)};
    section.gathered = {{{newer[0], older[0]}, {newer[1], older[1]}}};
}

void tabulate_ringing(const Svf& filter, Section& section) {
    for (std::size_t k = 0; k < 2; ++k) {
        kernels::SectionState state{};
        state[k] = 1;
        for (Pair& row : section.ringing) {
            row[k] = filter.step(state, 0);
            state = kernels::settled(state);
        }
        section.carried[0][k] = state[0];
        section.carried[1][k] = state[1];
    }
}

Section section_for(const Svf& filter) {
    Section section;
    tabulate_response(filter, section);
    tabulate_ringing(filter, section);
    return section;
}

}  // namespace

Cascade::Cascade(std::span<const Svf> filters) : sections_(filters.size()) {
    MIXDOWN_EXPECTS(!filters.empty());
    std::transform(filters.begin(), filters.end(), sections_.begin(), section_for);
}

void Cascade::process(StereoBlock from, StereoBlock to, Frame first) noexcept {
    kernels::run_sections(sections_, from, to, first % kSectionFrames);
}

bool Cascade::rings() const noexcept {
    return std::any_of(sections_.begin(), sections_.end(),
                       [](const Section& section) { return section.sides != decltype(section.sides){}; });
}

void Cascade::clear() noexcept {
    for (Section& section : sections_) section.sides = {};
}

void Cascade::take_over(const Svf& filter, const States& states) noexcept {
    sections_.front() = section_for(filter);
    sections_.front().sides = {{{states[0]}, {states[1]}}};
}

Cascade::States Cascade::hand_back(const Svf& filter, Frame now) const noexcept {
    const Section& section = sections_.front();
    const auto state_of = [&](Section::Side side) -> kernels::SectionState {
        for (Frame i = 0; i < now % kSectionFrames; ++i) filter.step(side.start, 0);
        return {side.start[0] + dot(section.gathered[0], side.recent),
                side.start[1] + dot(section.gathered[1], side.recent)};
    };
    return {state_of(section.sides[0]), state_of(section.sides[1])};
}

}  // namespace mixdown::dsp
