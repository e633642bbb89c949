#include "scene/score.h"

#include <map>

#include "scene/pinned.h"
#include "scene/script.h"
#include "scene/times.h"

namespace mixdown::scene {
namespace {

class ScoreCommands final : public mixer::CommandSource {
public:
    ScoreCommands(const Schedule& schedule, SampleRate rate)
        : schedule_(schedule), walk_(schedule, schedule.slots()), rate_(rate) {}

    Frame next_frame() override { return walk_.next_frame(); }

    mixer::Command take(Frame /*now*/) override {
        const Walk::Occurrence occurrence = walk_.next();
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
    Walk walk_;
    SampleRate rate_;
    std::map<std::uint32_t, RepeatSeeds> seeds_;  ///< By tag, while repeats are left.
};

}  // namespace

VoiceLabel label_of(Node event, const Sounds& sounds) {
    const Glance glance(event, sounds);
    if (glance.kind == 0) return {};
    const std::string_view source = glance.verb.text();
    return {std::string(glance.id ? glance.id.text() : ""),
            glance.verb.key() == Key::tone ? folded(source) : std::string(source)};
}

Score::Score(std::unique_ptr<const Script> script) : script_(std::move(script)) {}
Score::~Score() = default;

std::unique_ptr<mixer::CommandSource> Score::commands() const {
    return std::make_unique<ScoreCommands>(script_->schedule, setup.rate);
}

void Score::for_each_action(FunctionRef<void(const mixer::Action&, std::int64_t times)> visit) const {
    for (const Schedule::Step& step : script_->schedule.steps()) visit(step.action, script_->schedule.times(step));
}

Frame Score::place(const std::string& time) const {
    const Document document = Document::of_string(time, "");
    Diagnostics faults(document);
    const Context context{script_->clock, script_->names, script_->names.sounds, faults};
    const std::optional<Rational> frames =
        read_place(context, {document.root(), event_form().find(Key::at, use::kEvent), &faults});
    faults.throw_if_failed();
    return frames.value_or(Rational()).nearest();
}

VoiceLabel Score::label(std::uint32_t tag) const {
    return tag < script_->document.event_count() ? label_of(script_->document.event(tag), script_->names.sounds)
                                                 : VoiceLabel{};
}

Fault Score::fault_at(std::uint32_t tag, std::string message) const {
    return script_->document.fault_at(script_->node_of(tag), std::move(message));
}

}  // namespace mixdown::scene
