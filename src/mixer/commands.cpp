#include "mixer/commands.h"

#include "mixer/ducking.h"

namespace mixdown::mixer {
namespace {

/// Makes a T, and has `keep` own it as well as what it owned before.
template <typename T, typename Settings>
T* make_kept(KeepAlive& keep, const Settings& settings, SampleRate rate) {
    struct Both {
        Both(KeepAlive earlier, const Settings& from, SampleRate at) : settings(std::move(earlier)), state(from, at) {}
        KeepAlive settings;
        T state;
    };
    auto both = std::make_shared<Both>(std::move(keep), settings, rate);
    keep = both;
    return &both->state;
}

}  // namespace

void prepare(Command& command, SampleRate rate) {
    if (auto* effects = std::get_if<SetEffects>(&command.action)) {
        const bool any = effects->list != nullptr && !effects->list->empty();
        effects->chain = any ? make_kept<effects::Chain>(command.keep, *effects->list, rate) : nullptr;
    } else if (auto* ducks = std::get_if<SetDucks>(&command.action)) {
        const bool any = ducks->list != nullptr && !ducks->list->empty();
        ducks->ducking = any ? make_kept<Ducking>(command.keep, *ducks->list, rate) : nullptr;
    }
}

}  // namespace mixdown::mixer
