#include "scene/compile/score.h"

#include <map>

#include "scene/compile/pinned.h"
#include "scene/compile/score_data.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

class ScoreCommands final : public mixer::CommandSource {
public:
    ScoreCommands(const Schedule& schedule, SampleRate rate)
        : schedule_(schedule), walk_(schedule, schedule.slots()), rate_(rate) {}

    Frame next_frame() override { return walk_.next_frame(); }

    mixer::Command take(Frame /*now*/) override {
        const ScheduleCursor::Occurrence occurrence = walk_.next();
        const Schedule::Step& step = schedule_.step(occurrence.slot);
        mixer::Command command{step.action, step.tag};
        auto* start = std::get_if<mixer::Start>(&command.action);
        if (start == nullptr) {
            mixer::prepare(command, rate_);
        } else if (start->pinned && schedule_.times(step) > 1) {
            const auto seeds = seeds_.try_emplace(step.tag, schedule_.repeat(step)->seed, start->files()).first;
            start->key = pinned_key(seeds->second.next());
            if (occurrence.number + 1 == schedule_.times(step)) seeds_.erase(seeds);
        }
        return command;
    }

private:
    const Schedule& schedule_;
    ScheduleCursor walk_;
    SampleRate rate_;
    std::map<std::uint32_t, RepeatSeeds> seeds_;  ///< By tag, while repeats are left.
};

}  // namespace

VoiceLabel label_of(Node event, const Sounds& sounds) {
    const EventHead head(event, sounds);
    if (head.kind == 0) return {};
    const std::string_view source = head.verb.text();
    return {std::string(head.id ? head.id.text() : ""),
            head.verb.key() == Key::tone ? folded(source) : std::string(source)};
}

Score::Score(std::unique_ptr<const ScoreData> data) : data_(std::move(data)) {}
Score::~Score() = default;

std::unique_ptr<mixer::CommandSource> Score::commands() const {
    return std::make_unique<ScoreCommands>(data_->schedule, setup.rate);
}

void Score::for_each_action(FunctionRef<void(const mixer::Action&, std::int64_t times)> visit) const {
    for (const Schedule::Step& step : data_->schedule.steps()) visit(step.action, data_->schedule.times(step));
}

Frame Score::place(const std::string& time) const {
    const Document document = Document::of_string(time, "");
    Diagnostics faults(document);
    const Context context{data_->clock, data_->names, data_->names.sounds, faults, data_->behaviours};
    const std::optional<Rational> frames =
        read_place(context, {document.root(), event_form().find(Key::at, use::kEvent), &faults});
    faults.throw_if_failed();
    return frames.value_or(Rational()).nearest();
}

VoiceLabel Score::label(std::uint32_t tag) const {
    return tag < data_->document.event_count() ? label_of(data_->document.event(tag), data_->names.sounds)
                                               : VoiceLabel{};
}

Fault Score::fault_at(std::uint32_t tag, std::string message) const {
    return data_->document.fault_at(data_->node_of(tag), std::move(message));
}

}  // namespace mixdown::scene
