#include "scene/score/migration.h"

#include <algorithm>

#include "base/text.h"
#include "scene/json/diagnostics.h"

namespace mixdown::scene {
namespace {

bool has_any(Node event, std::initializer_list<Key> keys) {
    return std::ranges::any_of(keys, [&](Key key) { return static_cast<bool>(event.find(key)); });
}

bool has_idle_over(Node event, bool sends_glide) {
    using enum Key;
    if (!event.find(over) || !event.find(set)) return false;
    if (has_any(event, {gain, pan, azimuth, pitch, hz, position, lfe, lowpass, highpass, mute})) return false;
    // A null `duck` is a change too, so these are looked for by their keys alone.
    bool switches = false;
    for (const Node member : event)
        switches |= member.key() == effects || member.key() == parent || member.key() == duck;
    return event.find(sends) ? !sends_glide : switches;
}

}  // namespace

void migrate(Document& scene, std::optional<Picture>& picture, std::vector<Fault>& messages) {
    const Node version = scene.root().find(Key::version);
    const bool first = version && to_number(version.text()) == 1;
    if (first && picture) picture->timecode.reset();
    if ((version && !first) || !scene.has_key(Key::over)) return;

    Diagnostics found(scene);
    for (std::uint32_t index = 0; index < scene.event_count(); ++index) {
        if (!has_idle_over(scene.event(index), !first)) continue;
        const Node over = scene.event(index).find(Key::over);
        if (!first && to_number(over.text()) != 0) found.warning(over, std::string(kIdleOver));
        scene.drop(over);
    }
    for (Fault& warning : found.messages()) messages.push_back(std::move(warning));
}

}  // namespace mixdown::scene
