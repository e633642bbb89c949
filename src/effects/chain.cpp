#include "effects/chain.h"

#include <algorithm>
#include <variant>

#include "dsp/grid.h"
#include "effects/effect.h"
#include "kernels/samples.h"

namespace mixdown::effects {
namespace {

/// Processing stops at each frame where an effect may come to rest. A shorter memory would split pieces there, which is
/// slow.
constexpr Frames kShortestMemory = 2 * kPieceFrames;

Traits traits_of(const EffectSettings& settings, SampleRate rate) {
    Traits found = std::visit([&](const auto& kind) { return traits(kind, rate); }, settings);
    found.memory = std::max({found.memory, found.tail, kShortestMemory});
    return found;
}

Frames total_of(const EffectList& list, SampleRate rate, Frames Traits::*length) {
    Frames total = 0;
    for (const EffectSettings& settings : list) total += traits_of(settings, rate).*length;
    return total;
}

bool silent_at(StereoBlock block, Frame i) { return block.left[i] == 0 && block.right[i] == 0; }

Frames leading_silence(StereoBlock block) {
    if (kernels::silent(block)) return block.frames;
    Frames count = 0;
    while (silent_at(block, count)) ++count;
    return count;
}

Frames trailing_silence(StereoBlock block) {
    if (kernels::silent(block)) return block.frames;
    Frames count = 0;
    while (silent_at(block, block.frames - 1 - count)) ++count;
    return count;
}

}  // namespace

Frames tail(const EffectList& list, SampleRate rate) { return total_of(list, rate, &Traits::tail); }

Frames memory(const EffectList& list, SampleRate rate) { return total_of(list, rate, &Traits::memory); }

bool widens(const EffectList& list) {
    return std::any_of(list.begin(), list.end(),
                       [](const EffectSettings& settings) { return traits_of(settings, {}).widens; });
}

/// An effect that is skipped until its input has a sample that is not 0, and is cleared exactly `memory` frames after
/// the last such sample.
struct Chain::Slot {
    std::unique_ptr<Effect> effect;
    Frames memory = 0;
    Frames until_rest = 0;

    void process(StereoBlock piece, Frame first) noexcept {
        for (Frame done = 0; done < piece.frames;) {
            if (until_rest == 0) {
                done += leading_silence(piece.part(done, piece.frames - done));
                if (done == piece.frames) return;
                until_rest = memory;
            }
            const StereoBlock part = piece.part(done, std::min(piece.frames - done, until_rest));
            const Frames silence = trailing_silence(part);
            until_rest = (silence == part.frames ? until_rest : memory) - silence;
            effect->process(part, first + done);
            if (until_rest == 0) effect->clear();
            done += part.frames;
        }
    }
};

Chain::Chain(const EffectList& list, SampleRate rate, int /*channels*/, std::span<const MovingParameter> /*moving*/)
    : tail_(effects::tail(list, rate)) {
    MIXDOWN_EXPECTS(rate.hz > 0);
    for (const EffectSettings& settings : list) {
        auto effect = std::visit([&](const auto& kind) { return make_effect(kind, rate); }, settings);
        if (effect) slots_.push_back({std::move(effect), traits_of(settings, rate).memory});
    }
}

Chain::~Chain() = default;

Frames Chain::tail(std::span<const double> /*peaks*/) const noexcept { return tail_; }

void Chain::process(const AudioBlock& block, Frame first, const Controls& /*controls*/) noexcept {
    dsp::for_each_piece(block.pair(0), first, kPieceFrames, [&](StereoBlock piece, Frame start) {
        for (Slot& slot : slots_) slot.process(piece, start);
    });
}

bool Chain::at_rest() const noexcept {
    return std::all_of(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.until_rest == 0; });
}

void Chain::clear() noexcept {
    for (Slot& slot : slots_) {
        if (slot.until_rest > 0) slot.effect->clear();
        slot.until_rest = 0;
    }
}

}  // namespace mixdown::effects
