#include "effects/settings.h"

#include <utility>

namespace mixdown::effects {
namespace {

template <std::size_t... Index>
EffectList one_of_each(std::index_sequence<Index...> /*indices*/) {
    return {EffectSettings(std::in_place_index<Index>)...};
}

}  // namespace

EffectList default_effects() { return one_of_each(std::make_index_sequence<std::variant_size_v<EffectSettings>>()); }

Descriptor descriptor_of(EffectSettings& settings) {
    return std::visit([](auto& kind) { return describe(kind); }, settings);
}

}  // namespace mixdown::effects
