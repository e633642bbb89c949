#include "mixer/commands.h"

#include "mixer/bus_effects.h"
#include "mixer/ducking.h"

namespace mixdown::mixer {
namespace {

/// Makes a T, and has `keep` own it as well as what it owned before.
template <typename T, typename Settings, typename Format>
T* make_kept(KeepAlive& keep, const Settings& settings, const Format& format) {
    struct Both {
        Both(KeepAlive earlier, const Settings& from, const Format& at)
            : settings(std::move(earlier)), state(from, at) {}
        KeepAlive settings;
        T state;
    };
    auto both = std::make_shared<Both>(std::move(keep), settings, format);
    keep = both;
    return &both->state;
}

}  // namespace

const ClipSet* clips_of(const Action& action) {
    if (const auto* start = std::get_if<Start>(&action)) return start->clips;
    const auto* set = std::get_if<SetClips>(&action);
    return set != nullptr ? set->clips : nullptr;
}

void prepare(Command& command, const Setup& setup) {
    if (auto* effects = std::get_if<SetEffects>(&command.action)) {
        effects->state =
            effects->plan->list.empty() ? nullptr : make_kept<BusEffects>(command.keep, *effects->plan, setup);
    } else if (auto* ducks = std::get_if<SetDucks>(&command.action)) {
        const bool any = ducks->list != nullptr && !ducks->list->empty();
        ducks->ducking = any ? make_kept<Ducking>(command.keep, *ducks->list, setup.rate) : nullptr;
    }
}

}  // namespace mixdown::mixer
