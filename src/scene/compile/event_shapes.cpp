#include "scene/compile/event_shapes.h"

#include "scene/compile/values.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

constexpr std::size_t kMostShapes = 4096;

bool varies(Key key) { return key == Key::at || key == Key::gain || key == Key::pan || key == Key::pitch; }

/// Whether a member means the same, whatever the values that vary are.
bool is_independent(Key key) {
    return key == Key::play || key == Key::tone || key == Key::hz || key == Key::bus || key == Key::resample ||
           key == Key::lasting || key == Key::fade_in;
}

}  // namespace

void EventShapes::find_shape(Node node) {
    key_.clear();
    for (const Node member : node) {
        const bool scalar = member.is(Kind::number) || member.is(Kind::string);
        if (!scalar || !(varies(member.key()) || is_independent(member.key()))) return key_.clear();
        if (varies(member.key())) {
            key_.append({'\xff', static_cast<char>(member.key())});
        } else {
            member.fingerprint(key_);
        }
    }
}

bool EventShapes::recall(Node node, Event& event) {
    find_shape(node);
    const auto known = key_.empty() ? known_.end() : known_.find(key_);
    if (known == known_.end()) return false;
    event = known->second;
    auto& start = std::get<mixer::Start>(event.actions.front());
    const Uses kind = start.clips != nullptr ? use::kStartClip : use::kStartTone;
    const std::uint64_t errors = context_.faults.error_count();
    for (const Node member : node) {
        if (!varies(member.key())) continue;
        const Entry entry{member, event_form().find(member.key(), kind), &context_.faults};
        if (member.key() == Key::at) {
            event.timing.first = read_place(context_, entry).value_or(Rational());
        } else {
            dsp::ControlValue& value = member.key() == Key::gain  ? start.gain
                                       : member.key() == Key::pan ? start.pan
                                                                  : start.pitch;
            value = {read_quantity(context_, entry).value_or(Quantity{}).value};
        }
    }
    return context_.faults.error_count() == errors;
}

void EventShapes::remember(Node node, const Event& event) {
    if (key_.empty() || known_.size() == kMostShapes || event.actions.size() != 1) return;
    const auto* start = std::get_if<mixer::Start>(&event.actions.front());
    if (start == nullptr || !context_.names.bus_facts[start->bus].defaults.empty() ||
        context_.names.bus_facts[start->bus].queue)
        return;
    if (event.compiled && (event.compiled->truncation || event.compiled->silent || event.compiled->notes.any())) return;
    const Node sound = EventHead(node, context_.sounds).sound;
    for (const Key key : {Key::sync, Key::fit, Key::id, Key::fade_out}) {
        if (sound.find(key)) return;
    }
    known_.emplace(key_, event);
}

}  // namespace mixdown::scene
