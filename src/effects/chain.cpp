#include "effects/chain.h"

#include <algorithm>
#include <functional>
#include <variant>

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

template <typename Settings>
std::unique_ptr<Effect> processor_of(const Settings& settings, const Placement& placement) {
    MIXDOWN_EXPECTS(!WholeClipEffect<Settings>);
    if constexpr (WholeClipEffect<Settings>) {
        return nullptr;
    } else {
        return make_effect(settings, placement);
    }
}

}  // namespace

Frames tail(const EffectList& list, SampleRate rate) { return total_of(list, rate, &Traits::tail); }

Frames memory(const EffectList& list, SampleRate rate) { return total_of(list, rate, &Traits::memory); }

std::int64_t state_bytes(const EffectList& list, SampleRate rate, Layout layout) {
    constexpr std::int64_t kWorkingBytes = 48 << 10;
    std::int64_t bytes = 0;
    for (const EffectSettings& settings : list) {
        const Traits found = traits_of(settings, rate);
        bytes += (kWorkingBytes + found.stored * std::int64_t{sizeof(float)}) * (found.linked ? 1 : layout.pairs());
    }
    return bytes;
}

bool widens(const EffectList& list) {
    return std::any_of(list.begin(), list.end(),
                       [](const EffectSettings& settings) { return traits_of(settings, {}).widens; });
}

bool may_look_ahead(const EffectList& list) {
    return std::ranges::any_of(list, [](const EffectSettings& settings) {
        const auto* convolution = std::get_if<ConvolutionSettings>(&settings);
        return convolution != nullptr && !convolution->realtime;
    });
}

Chain::Chain(const EffectList& list, SampleRate rate, Layout layout, std::span<const MovingParameter> moving,
             Frames lookahead)
    : channels_(layout.channels()) {
    MIXDOWN_EXPECTS(rate.hz > 0);
    MIXDOWN_EXPECTS(layout == layout.mixed());
    for (std::size_t index = 0; index < list.size(); ++index) {
        const Traits found = traits_of(list[index], rate);
        for (int pair = 0; pair < (found.linked ? 1 : layout.pairs()); ++pair) {
            const Placement placement{rate, channels_, pair, index, moving, lookahead};
            auto effect = std::visit([&](const auto& kind) { return processor_of(kind, placement); }, list[index]);
            if (effect) slots_.emplace_back(std::move(effect), found, placement);
        }
    }
}

Chain::~Chain() = default;

Frames Chain::tail(std::span<const double> peaks) const noexcept {
    Frames total = 0;
    for (const EffectSlot& slot : slots_) total += slot.tail(peaks);
    return total;
}

void Chain::process(const AudioBlock& block, Frame first, const Controls& controls) noexcept {
    MIXDOWN_EXPECTS(block.channels == channels_ && first >= 0);
    for (auto slot = slots_.begin(); slot != slots_.end();) {
        const std::span in_pieces(slot, std::find_if(slot, slots_.end(), std::mem_fn(&EffectSlot::looks_ahead)));
        for (Frame done = 0; done < block.frames;) {
            const Frame end = std::min(block.frames, done + kPieceFrames - (first + done) % kPieceFrames);
            for (EffectSlot& each : in_pieces) each.process(block, first, controls, {done, end});
            done = end;
        }
        slot += std::ssize(in_pieces);
        if (slot != slots_.end()) (slot++)->process(block, first, controls, {0, block.frames});
    }
}

bool Chain::looks_ahead() const noexcept { return std::ranges::any_of(slots_, &EffectSlot::looks_ahead); }

bool Chain::at_rest() const noexcept {
    return std::all_of(slots_.begin(), slots_.end(), [](const EffectSlot& slot) { return slot.at_rest(); });
}

void Chain::clear() noexcept {
    for (EffectSlot& slot : slots_) slot.clear();
}

}  // namespace mixdown::effects
