#include "scene/compile/lost_cues.h"

#include <fmt/format.h>

#include "mixer/planner.h"

namespace mixdown::scene {
namespace {

/// The planner knows of stops, pauses and moving pitches, but it takes a pass over the whole score.
void report_cut_speech(const Context& context, const ScoreData& data, const Score& score, Frame end) {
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
        context.faults.miss(
            event,
            fmt::format(
                R"(the scene ends at {:.3f} s, which cuts off the last {:.3f} s of this clip; give it a "for" if that is meant)",
                rate.seconds(end).value, rate.seconds(natural_end - end).value));
    });
}

}  // namespace

void report_lost_cues(const Context& context, const ScoreData& data, const Score& score) {
    const Frame end = score.duration.value_or(kNever);
    const SampleRate rate = score.setup.rate;
    const Schedule& schedule = data.schedule;
    const auto is_line = [&](const mixer::Start& start) {
        return start.clips != nullptr && !start.patch->fixed_pitch && data.names.bus_facts[start.bus].speech;
    };
    bool may_cut_speech = false;
    bool reparented = false;
    for (const Schedule::Slot& slot : schedule.slots()) {
        const Schedule::Step step = schedule.step(slot);
        reparented =
            reparented || (slot.phase != Phase::set_up && std::holds_alternative<mixer::SetParent>(step.action));
        const auto* start = std::get_if<mixer::Start>(&step.action);
        if (start == nullptr || slot.phase == Phase::live) continue;
        if (slot.frame >= end) {
            std::string message = fmt::format(
                "this starts at {:.3f} s and is never heard: the scene ends at {:.3f} s, {:.3f} s earlier",
                rate.seconds(slot.frame).value, rate.seconds(end).value, rate.seconds(slot.frame - end).value);
            const Node event = data.node_of(step.tag);
            is_line(*start) ? context.faults.miss(event, std::move(message))
                            : context.faults.warning(event, std::move(message));
        } else if (is_line(*start)) {
            may_cut_speech = true;
        }
    }
    if (may_cut_speech || reparented) report_cut_speech(context, data, score, end);
}

}  // namespace mixdown::scene
