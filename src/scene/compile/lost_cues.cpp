#include "scene/compile/lost_cues.h"

#include <fmt/format.h>

#include "mixer/planner.h"

namespace mixdown::scene {
namespace {

/// The planner knows of stops, pauses and moving pitches, but it takes a pass over the whole score.
void warn_of_cut_speech(const Context& context, const ScoreData& data, const Score& score, Frame end) {
    mixer::Planner planner(score.setup);
    mixer::Tile tile(score.setup, 0);
    const auto commands = score.commands();
    while (planner.now() < end) planner.skip(tile, end, *commands);

    const SampleRate rate = score.setup.rate;
    planner.voices().for_each([&](const mixer::VoiceSlot& slot) {
        const mixer::VoiceState& voice = *slot.voice;
        const bool speaks = voice.view() != nullptr && !voice.patch().fixed_pitch && slot.sounding && !voice.leaving();
        if (!speaks || !planner.buses().routing().lies_within(voice.bus(), kDialogBus)) return;
        const Frame natural_end = voice.natural_end(end);
        const Node event = data.node_of(slot.tag);
        if (natural_end == kNever || natural_end - end <= rate.milliseconds(10) ||
            EventHead(event, context.sounds).live)
            return;
        context.faults.warning(event,
                               fmt::format("the scene ends at {:.3f} s, which cuts off the last {:.3f} s of this clip",
                                           rate.seconds(end).value, rate.seconds(natural_end - end).value));
    });
}

}  // namespace

void warn_of_lost_cues(const Context& context, const ScoreData& data, const Score& score) {
    const Frame end = score.duration.value_or(kNever);
    const SampleRate rate = score.setup.rate;
    const Schedule& schedule = data.schedule;
    bool may_cut_speech = false;
    bool reparented = false;
    for (const Schedule::Slot& slot : schedule.slots()) {
        const Schedule::Step step = schedule.step(slot);
        reparented =
            reparented || (slot.phase != Phase::set_up && std::holds_alternative<mixer::SetParent>(step.action));
        const auto* start = std::get_if<mixer::Start>(&step.action);
        if (start == nullptr || slot.phase == Phase::live) continue;
        if (slot.frame >= end) {
            context.faults.warning(
                data.node_of(step.tag),
                fmt::format("this starts at {:.3f} s and is never heard: the scene ends at {:.3f} s, {:.3f} s earlier",
                            rate.seconds(slot.frame).value, rate.seconds(end).value,
                            rate.seconds(slot.frame - end).value));
        } else if (start->clips != nullptr && data.names.bus_facts[start->bus].speech) {
            may_cut_speech = true;
        }
    }
    if (may_cut_speech || reparented) warn_of_cut_speech(context, data, score, end);
}

}  // namespace mixdown::scene
