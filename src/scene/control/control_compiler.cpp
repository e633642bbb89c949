#include "scene/control/control_compiler.h"

#include <algorithm>
#include <deque>

#include "scene/compile/lookahead_passes.h"
#include "scene/compose/expansion.h"
#include "scene/control/control_ids.h"
#include "scene/control/live_routing.h"
#include "scene/control/record.h"

namespace mixdown::scene {
namespace {

/// What the commands of one control event point to, and the claim on the name that they use.
struct EventData {
    Store store;
    std::shared_ptr<const ControlIds::IdState> state;
    std::vector<audio::PreparedSound::Lease> leases;
};

template <typename Action>
Action* find_action(Event& event) {
    for (mixer::Action& action : event.actions) {
        if (auto* found = std::get_if<Action>(&action)) return found;
    }
    return nullptr;
}

}  // namespace

std::vector<mixer::Command> ControlEvent::take() {
    std::vector<mixer::Command> commands;
    if (taken_ == count_) return commands;
    for (const mixer::Action& action : actions_) {
        mixer::Command& command = commands.emplace_back(mixer::Command{action, tag, keep_});
        if (auto* start = std::get_if<mixer::Start>(&command.action); start != nullptr && seeds_) {
            start->key = pinned_key(seeds_->next());
        }
        mixer::prepare(command, setup_);
    }
    if (repeats_) due_ += repeats_->advance();
    if (++taken_ == count_) keep_.reset();
    return commands;
}

/// A named sound that a ControlCompiler has added.
struct AddedSound {
    std::string name;
    Document document;
};

class ControlCompiler::State {
public:
    State(const Score& score, audio::ClipLibrary& library, bool recording)
        : score_(score),
          data_(*score.data_),
          vars_(data_.vars),
          sounds_(data_.names.sounds),
          faults_(data_.document),
          context_{data_.clock,
                   data_.names,
                   sounds_,
                   faults_,
                   score.setup.arithmetic == mixer::Arithmetic::int16,
                   score.setup.layout,
                   score.mastering.layout == Layout::mono(),
                   score.setup.declick},
          files_(context_, data_.folder, data_.overrides, library),
          reader_(context_, files_),
          ids_(data_.names, data_.overrides.spare_names),
          routing_(data_),
          recording_(recording) {
        reader_.follow_files();
        const auto piped = [](const StreamInfo& stream) { return stream.path.empty(); };
        if (data_.standard_input_taken || std::any_of(score.streams.begin(), score.streams.end(), piped)) {
            files_.reserve_standard_input();
        }
    }

    ControlEvent compile(std::string_view text, Frame now, const std::string& file, std::int64_t line) {
        const auto document = std::make_shared<const Document>(parse(text, file, line));
        const auto event_data = std::make_shared<EventData>();
        const Node node = document->root();
        begin(*document);
        Event event;
        for (const Key key : {Key::each, Key::condition}) {
            if (const Node member = node.find(key))
                faults_.error(member, in_quotes(member.name()) + " belongs in a scene, not in a control event");
        }
        check_order(node, now);
        if (reader_.read(node, {next_tag_, ids_, event_data->store, now}, event))
            check_against_schedule(node, now, event, event_data->store);
        conclude();
        if (data_.follows_words) std::ranges::for_each(event.actions, measure_levels);

        ControlEvent result;
        result.tag = next_tag_;
        next_tag_ = std::max(next_tag_ + 1, data_.tag_of_listener() + 1);  // It may wrap round.
        result.label = label_of(node, sounds_);
        event_data->state = claim(document, event);
        if (auto* start = find_action<mixer::Start>(event)) {
            result.name = start->name;
            finish_start(event, result.tag, *start);
            if (event.seed) result.seeds_.emplace(*event.seed, start->files());
        }
        std::vector<audio::PreparedSound::Lease>& leases = event_data->leases;
        for (const mixer::Action& action : event.actions) {
            for_each_prepared(action, [&](const mixer::ClipView& /*view*/, const audio::PreparedSound& clip) {
                leases.push_back(clip.lease());
            });
        }
        result.actions_ = std::move(event.actions);
        result.keep_ = event_data;
        result.setup_ = score_.setup;
        result.due_ = event.timing.first.nearest();
        result.count_ = event.timing.count;
        if (event.timing.count > 1) result.repeats_.emplace(event.timing.first, event.timing.every);
        if (recording_) record_.compiled(result.tag, document, result.seeds_);
        return result;
    }

    void set_input(const std::string& name, std::shared_ptr<const audio::Input> input) {
        if (recording_) throw InputError("a record cannot hold a sound in memory");
        files_.set_input(name, std::move(input));
        reader_.forget();
    }

    void add_sound(const std::string& name, std::string_view text) {
        if (recording_) throw InputError("a record cannot hold a sound that is added while it plays");
        const auto refusal = [&](const std::string& why) {
            return SceneError({{.message = "cannot add the sound " + in_quotes(name) + ": " + why}});
        };
        if (name.empty() || sounds_.find(name)) throw refusal("its name is empty, or taken");
        if (added_.size() == data_.overrides.spare_families) throw refusal("there is no room for more");
        // EventHead takes a sound's name from its key, so the object gets one.
        AddedSound sound{name, Document::of_member(name, parse(text, "", 0))};
        const Node node = *sound.document.root().begin();
        begin(sound.document);
        reader_.check_sound(node);
        // The name may have stood for a file; and if the sound is at fault, its addresses will be reused.
        reader_.forget();
        conclude();
        sounds_.add(added_.emplace_back(std::move(sound)).name, node);
    }

private:
    friend class ControlCompiler;

    Document parse(std::string_view text, const std::string& file, std::int64_t line) {
        return fill_in(Document::parse(text, file, static_cast<std::uint32_t>(line)), vars_);
    }

    void begin(const Document& document) {
        faults_.reset();
        for (const AddedSound& sound : added_) faults_.watch(sound.document);
        faults_.watch(document);
        files_.forget_attempts();
    }

    void conclude() {
        for (Fault& warning : faults_.messages()) warnings_.push_back(std::move(warning));
        faults_.throw_if_failed();
    }

    /// A `set` of effects is bound to a clip when it is compiled, so no start may slip in before it.
    void check_order(Node node, Frame now) {
        const EventHead head(node, sounds_);
        const std::shared_ptr<ControlIds::IdState> state = head.id ? ids_.state(head.id.text()) : nullptr;
        if (!state || state->effects_due <= now) return;
        const std::optional<EventTiming> timing = read_timing(context_, Object(node, event_form(), faults_), now);
        if (timing && timing->first.nearest() < state->effects_due) {
            faults_.error(node, "a set of the effects of " + in_quotes(head.id.text()) +
                                    " is still to come, for the voice that has the id now");
        }
    }

    /// The last steps that can fail, for an event that is no start.
    void check_against_schedule(Node node, Frame now, Event& event, Store& store) {
        const Frame due = event.timing.first.nearest();
        if (auto* set = find_action<mixer::SetClips>(event)) replace_effects(node, due, store, *set);
        const auto* ducks = find_action<mixer::SetDucks>(event);
        if (ducks != nullptr && !data_.follows_words &&
            std::ranges::any_of(*ducks->list, &mixer::DuckSettings::follows_words)) {
            faults_.error(
                node,
                R"(a duck can have a "threshold_db" here only if one in the scene has, since clips are measured as they are loaded)");
        }
        if (faults_.failed() || event.timing.count == 0) return;
        const std::string cycle = routing_.add(event.actions, due, now);
        if (!cycle.empty()) faults_.error(node, "this would make a cycle of buses: " + cycle);
    }

    void replace_effects(Node node, Frame due, Store& store, mixer::SetClips& set) {
        const Node effects = node.find(Key::effects);
        const std::shared_ptr<ControlIds::IdState> state = ids_.state(node.find(Key::set).text());
        const bool restarted = state && state->start;
        if (restarted && state->start_due > due)
            return faults_.error(effects, "a start of this id is still to come; set its effects after that");

        const std::vector<Schedule::Slot> slots = data_.schedule.select([&](const mixer::Action& action) {
            return std::holds_alternative<mixer::Start>(action) && std::get<mixer::Start>(action).name == set.voice;
        });
        std::optional<Schedule::Slot> scenes;
        for (ScheduleCursor walk(data_.schedule, slots); walk.next_frame() <= due;) scenes = walk.next().slot;

        if (scenes && (!restarted || scenes->frame > state->start_due)) {
            reader_.replace_effects(data_.node_of(data_.schedule.step(*scenes).tag), effects, store, set);
        } else if (restarted) {
            faults_.watch(*state->start);
            reader_.replace_effects(state->start->root(), effects, store, set);
        }
    }

    /// Notes what an event that has no fault does to its id, and gives the state that it must hold on to, if any.
    std::shared_ptr<ControlIds::IdState> claim(const std::shared_ptr<const Document>& document, Event& event) {
        const EventHead head(document->root(), sounds_);
        const Frame due = event.timing.first.nearest();
        if (const auto* set = find_action<mixer::SetClips>(event)) {
            auto state = ids_.claim(head.verb.text(), set->voice);
            state->effects_due = std::max(state->effects_due, event.timing.last().nearest());
            return state;
        }
        if (head.kind == 0) return ids_.state(head.verb.text());
        if (!head.id) return nullptr;
        auto state = ids_.claim(head.id.text(), find_action<mixer::Start>(event)->name);
        state->member.kinds |= head.kind;
        if (due >= state->start_due && event.timing.count > 0) {
            state->start = document;
            state->start_due = due;
        }
        return state;
    }

    void finish_start(Event& event, std::uint32_t tag, mixer::Start& start) const {
        const Names& names = data_.names;
        const RandomKey key = RandomKey{score_.seed}.with(event.family);
        const std::optional<std::uint32_t> sound = sounds_.find(event.family);
        if (sound >= names.sounds.size()) {
            start.family = names.families.size() + (sound.value_or(0) - names.sounds.size());
        } else if (!event.family.empty()) {
            start.family = names.families.find(event.family).value_or(mixer::kNoFamily);
            // The mixer's count of triggers would outlast an id that is forgotten, so such noise is pinned instead.
            if (start.family == mixer::kNoFamily && !event.seed) event.seed = key.with(tag).bits;
        }
        start.key = key;
        start.pinned = event.seed.has_value();
    }

    const Score& score_;
    const ScoreData& data_;
    Vars vars_;
    Sounds sounds_;
    std::deque<AddedSound> added_;
    Diagnostics faults_;
    Context context_;
    Files files_;
    EventReader reader_;
    ControlIds ids_;
    LiveRouting routing_;
    bool recording_;
    Record record_;
    std::vector<Fault> warnings_;
    std::uint32_t next_tag_ = data_.tag_of_listener() + 1;
};

ControlCompiler::ControlCompiler(const Score& score, audio::ClipLibrary& library, bool recording)
    : state_(std::make_unique<State>(score, library, recording)) {}
ControlCompiler::~ControlCompiler() = default;

ControlEvent ControlCompiler::compile(std::string_view text, Frame now, const std::string& file, std::int64_t line) {
    return state_->compile(text, now, file, line);
}

std::optional<mixer::VoiceName> ControlCompiler::name_of(std::string_view id) const {
    const std::optional<VoiceIds::Member> member = state_->ids_.find(id);
    return member ? std::optional(member->name) : std::nullopt;
}

void ControlCompiler::set_input(const std::string& name, std::shared_ptr<const audio::Input> input) {
    state_->set_input(name, std::move(input));
}

void ControlCompiler::add_sound(const std::string& name, std::string_view text) { state_->add_sound(name, text); }

std::vector<Fault> ControlCompiler::take_warnings() { return std::exchange(state_->warnings_, {}); }

const std::vector<std::shared_ptr<const audio::Input>>& ControlCompiler::inputs() const {
    return state_->files_.inputs();
}

void ControlCompiler::applied(std::uint32_t tag, Frame frame) { state_->record_.applied(tag, frame); }

std::string ControlCompiler::record(const RecordSettings& settings) const {
    return state_->record_.text(state_->data_, state_->score_.seed, settings);
}

}  // namespace mixdown::scene
