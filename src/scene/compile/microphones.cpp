// Which recordings belong together: those that are aligned to one clip, and the tracks under one automix.
#include <fmt/format.h>

#include "scene/compile/events.h"

namespace mixdown::scene {
namespace {

/// Each is compared with all the others, and more than this are not the microphones of one room.
constexpr std::size_t kMostMicrophones = 64;

}  // namespace

std::vector<audio::Neighbour> ClipCompiler::neighbours_of(const audio::Input& input, const ClipUsage& usage) const {
    const audio::Input& leader = usage.reference ? *usage.reference->inputs.front() : input;
    const auto place_of = [&](const audio::Input& one, bool aligned) -> std::optional<audio::Alignment> {
        return aligned ? one.analysis->alignment_to(*leader.analysis, files_.threads()) : audio::Alignment{};
    };
    const std::optional<audio::Alignment> own = place_of(input, usage.reference != nullptr);
    std::vector<audio::Neighbour> neighbours;
    for (const auto& [microphone, aligned] : usage.reference ? usage.reference->microphones : usage.microphones) {
        const std::optional<audio::Alignment> other = place_of(*microphone, aligned);
        if (!own || !other || microphone->analysis == input.analysis) continue;
        neighbours.push_back({microphone->analysis,
                              {(other->offset.value - own->offset.value) * (1 + own->drift)},
                              (1 + other->drift) / (1 + own->drift) - 1});
    }
    return neighbours;
}

std::string EventReader::take_of(const Object& voice) const {
    const BusFacts& bus = context_.names.bus_facts[bus_of(voice)];
    if (!bus.automix || bus.queue || voice.has(Key::align)) return {};
    std::string take = fmt::format("{};", *bus.automix);
    for (const Key key : {Key::at, Key::from}) {
        if (voice.has(key) && voice[key].node.text() != "0") voice.fingerprint(key, take);
    }
    return take;
}

void EventReader::find_takes() {
    takes_.emplace();
    for (std::uint32_t index = 0; index < document_->event_count(); ++index) {
        const Node event = document_->event(index);
        const EventHead head(event, context_.sounds);
        if (head.kind != use::kSetClip || head.live) continue;
        if (std::string take = take_of(voice_fields(event, head)); !take.empty()) (*takes_)[take].push_back(event);
    }
}

void EventReader::add_microphones(const Object& voice, const EventHead& head, ClipUsage& usage) {
    const Names& names = context_.names;
    const auto name = head.id && !names.followers.empty() ? names.ids.find(head.id.text()) : std::nullopt;
    const bool leads = name && names.followers.contains(*name);
    if (!leads && !names.bus_facts[bus_of(voice)].automix) return;

    const Diagnostics::Trial muted(context_.faults);
    const auto add = [&](Node event, bool aligned) {
        const Object other = voice_fields(event, EventHead(event, context_.sounds));
        const BusFacts& bus = names.bus_facts[bus_of(other)];
        const bool is_microphone = bus.speech || bus.automix;
        const bool moves_cuts = aligned && (voice.has(Key::trim) || voice.has(Key::max_pause));
        usage.leads_speech = usage.leads_speech || (aligned && bus.speech);
        const auto input = is_microphone || moves_cuts ? clips_.input_of(other, bus.speech) : nullptr;
        if (input && moves_cuts) usage.followers.push_back(input);
        if (input && is_microphone) usage.microphones.push_back({input, aligned});
    };
    if (const std::string take = take_of(voice); take.empty()) {
        if (leads) add(voice.node(), false);
    } else {
        if (!takes_) find_takes();
        if (const std::vector<Node>& tracks = (*takes_)[take]; tracks.size() <= kMostMicrophones) {
            for (const Node track : tracks) add(track, false);
        }
    }
    if (leads) {
        for (const Follower& follower : names.followers.at(*name)) add(document_->event(follower.event), true);
    }
    if (usage.microphones.size() > kMostMicrophones) usage.microphones.clear();
}

}  // namespace mixdown::scene
