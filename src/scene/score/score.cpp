#include "scene/score/score.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "mixer/mix_engine.h"
#include "scene/score/pinned.h"
#include "scene/score/score_data.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

class ScoreCommands final : public mixer::CommandSource {
public:
    ScoreCommands(const ScoreData& data, const mixer::Setup& setup)
        : schedule_(data.schedule), walk_(schedule_, schedule_.slots()), setup_(setup), leases_(data.prepared) {}

    Frame next_frame() override { return walk_.next_frame(); }

    mixer::Command take(Frame /*now*/) override {
        const ScheduleCursor::Occurrence occurrence = walk_.next();
        const Schedule::Step step = schedule_.step(occurrence.slot);
        mixer::Command command{step.action, step.tag};
        leases_.attach_to(command);
        auto* start = std::get_if<mixer::Start>(&command.action);
        if (start == nullptr) {
            mixer::prepare(command, setup_);
        } else if (start->pinned && schedule_.times(occurrence.slot) > 1) {
            const auto seeds =
                seeds_.try_emplace(step.tag, schedule_.repeat(occurrence.slot)->seed, start->files()).first;
            start->key = pinned_key(seeds->second.next());
            if (occurrence.number + 1 == schedule_.times(occurrence.slot)) seeds_.erase(seeds);
        }
        return command;
    }

private:
    const Schedule& schedule_;
    ScheduleCursor walk_;
    mixer::Setup setup_;
    PreparedLeases leases_;
    std::map<std::uint32_t, RepeatSeeds> seeds_;  ///< By tag, while repeats are left.
};

}  // namespace

VoiceLabel label_of(Node event, const Sounds& sounds) {
    const EventHead head(event, sounds);
    if (head.kind == 0) return {};
    const std::string_view source = head.verb.text();
    return {std::string(head.id ? head.id.text() : ""),
            head.verb.key() == Key::tone ? folded(source) : std::string(source),
            std::string(event.find(Key::text) ? event.find(Key::text).text() : "")};
}

Score::Score(std::unique_ptr<const ScoreData> data) : data_(std::move(data)) {}
Score::~Score() = default;

std::unique_ptr<mixer::CommandSource> Score::commands() const { return std::make_unique<ScoreCommands>(*data_, setup); }

std::shared_ptr<void> Score::prepare_ahead(FrameRange range, int threads) const {
    return std::make_shared<Preparers>(data_->prepared, range, setup.rate, threads);
}

void Score::for_each_action(FunctionRef<void(const mixer::Action&, std::int64_t times)> visit) const {
    const Schedule& schedule = data_->schedule;
    for (const Schedule::Slot& slot : schedule.slots()) visit(schedule.step(slot).action, schedule.times(slot));
}

Frame Score::place(const std::string& time) const {
    const Document document = Document::of_string(time, "");
    Diagnostics faults(document);
    const Context context{data_->clock, data_->names, data_->names.sounds, faults};
    const std::optional<Rational> frames =
        read_place(context, {document.root(), event_form().find(Key::at, use::kEvent), &faults});
    faults.throw_if_failed();
    return frames.value_or(Rational()).nearest();
}

VoiceLabel Score::label(std::uint32_t tag) const {
    return tag < data_->document.event_count() ? label_of(data_->document.event(tag), data_->names.sounds)
                                               : VoiceLabel{};
}

std::string Score::describe(const mixer::Overflow& overflow) const {
    return fmt::format("the sound overflows on the bus {} at {:.3f} s: lower the gains that lead to it",
                       in_quotes(buses[overflow.bus].name), setup.rate.seconds(overflow.frame).value);
}

Fault Score::fault_at(std::uint32_t tag, std::string message) const {
    return data_->document.fault_at(data_->node_of(tag), std::move(message));
}

}  // namespace mixdown::scene
