#include "scene/control.h"

#include <algorithm>
#include <deque>

#include "scene/live_cast.h"
#include "scene/live_routing.h"
#include "scene/record.h"

namespace mixdown::scene {
namespace {

/// What the commands of one control event point to, and the claim on the name that they use.
struct Belongings {
    Store store;
    std::shared_ptr<const LiveCast::Role> role;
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
        mixer::prepare(command, rate_);
    }
    if (repeats_) due_ += repeats_->advance();
    if (++taken_ == count_) keep_.reset();
    return commands;
}

/// A named sound that a Control has added.
struct AddedSound {
    std::string name;
    Document document;
};

class Control::State {
public:
    State(const Score& score, audio::Library& library, bool recording)
        : score_(score),
          script_(*score.script_),
          vars_(script_.vars),
          sounds_(script_.names.sounds),
          faults_(script_.document),
          context_{script_.clock, script_.names, sounds_, faults_, score.setup.arithmetic == mixer::Arithmetic::int16},
          files_(context_, script_.folder, script_.overrides, library),
          reader_(context_, files_),
          cast_(script_.names, script_.overrides.spare_names),
          routing_(script_),
          recording_(recording) {
        const auto piped = [](const StreamInfo& stream) { return stream.path.empty(); };
        if (script_.from_standard_input || std::any_of(score.streams.begin(), score.streams.end(), piped)) {
            files_.reserve_standard_input();
        }
    }

    ControlEvent compile(std::string_view text, Frame now, const std::string& file, std::int64_t line) {
        const auto document = std::make_shared<const Document>(parse(text, file, line));
        const auto belongings = std::make_shared<Belongings>();
        const Node node = document->root();
        begin(*document);
        Event event;
        check_order(node, now);
        if (reader_.read(node, {next_tag_, cast_, belongings->store, now}, event))
            foresee(node, now, event, belongings->store);
        conclude();

        ControlEvent result;
        result.tag = next_tag_;
        next_tag_ = std::max(next_tag_ + 1, script_.tag_of_listener() + 1);  // It may wrap round.
        result.label = label_of(node, sounds_);
        belongings->role = engage(document, event);
        if (auto* start = find_action<mixer::Start>(event)) {
            result.name = start->name;
            finish_start(event, result.tag, *start);
            if (event.seed) result.seeds_.emplace(*event.seed, start->files());
        }
        result.actions_ = std::move(event.actions);
        result.keep_ = belongings;
        result.rate_ = score_.setup.rate;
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
        if (added_.size() == script_.overrides.spare_families) throw refusal("there is no room for more");
        // Glance takes a sound's name from its key, so the object gets one.
        AddedSound sound{name, Document::of_member(name, parse(text, "", 0))};
        const Node node = *sound.document.root().begin();
        begin(sound.document);
        reader_.check_sound(node);
        reader_.forget();  // The name may have stood for a file; and if the sound is at fault, its addresses will be
                           // reused.
        conclude();
        sounds_.add(added_.emplace_back(std::move(sound)).name, node);
    }

private:
    friend class Control;

    Document parse(std::string_view text, const std::string& file, std::int64_t line) {
        return vars_.fill_in(Document::parse(text, file, static_cast<std::uint32_t>(line)));
    }

    void begin(const Document& document) {
        faults_.reset();
        for (const AddedSound& sound : added_) faults_.watch(sound.document);
        faults_.watch(document);
        files_.forget_attempts();
    }

    void conclude() {
        for (Fault& warning : faults_.warnings()) warnings_.push_back(std::move(warning));
        faults_.throw_if_failed();
    }

    /// A `set` of effects is bound to a clip when it is compiled, so no start may slip in before it.
    void check_order(Node node, Frame now) {
        const Glance glance(node, sounds_);
        const std::shared_ptr<LiveCast::Role> role = glance.id ? cast_.role(glance.id.text()) : nullptr;
        if (!role || role->effects_due <= now) return;
        const std::optional<Timing> timing = read_timing(context_, Object(node, event_form(), faults_), now);
        if (timing && timing->first.nearest() < role->effects_due) {
            faults_.error(node, "a set of the effects of " + in_quotes(glance.id.text()) +
                                    " is still to come, for the voice that has the id now");
        }
    }

    /// The last steps that can fail, for an event that is no start.
    void foresee(Node node, Frame now, Event& event, Store& store) {
        const Frame due = event.timing.first.nearest();
        if (auto* set = find_action<mixer::SetTapes>(event)) retape(node, due, store, *set);
        if (faults_.failed() || event.timing.count == 0) return;
        const std::string cycle = routing_.add(event.actions, due, now);
        if (!cycle.empty()) faults_.error(node, "this would make a cycle of buses: " + cycle);
    }

    void retape(Node node, Frame due, Store& store, mixer::SetTapes& set) {
        const Node effects = node.find(Key::effects);
        const std::shared_ptr<LiveCast::Role> role = cast_.role(node.find(Key::set).text());
        const bool restarted = role && role->start;
        if (restarted && role->start_due > due)
            return faults_.error(effects, "a start of this id is still to come; set its effects after that");

        const std::vector<Schedule::Slot> slots = script_.schedule.select([&](const mixer::Action& action) {
            return std::holds_alternative<mixer::Start>(action) && std::get<mixer::Start>(action).name == set.voice;
        });
        std::optional<Schedule::Slot> scenes;
        for (Walk walk(script_.schedule, slots); walk.next_frame() <= due;) scenes = walk.next().slot;

        if (scenes && (!restarted || scenes->frame > role->start_due)) {
            reader_.retape(script_.node_of(script_.schedule.step(*scenes).tag), effects, store, set);
        } else if (restarted) {
            faults_.watch(*role->start);
            reader_.retape(role->start->root(), effects, store, set);
        }
    }

    /// Notes what an event that has no fault does to its id, and gives the role that it must hold on to, if any.
    std::shared_ptr<LiveCast::Role> engage(const std::shared_ptr<const Document>& document, Event& event) {
        const Glance glance(document->root(), sounds_);
        const Frame due = event.timing.first.nearest();
        if (const auto* set = find_action<mixer::SetTapes>(event)) {
            auto role = cast_.engage(glance.verb.text(), set->voice);
            role->effects_due = std::max(role->effects_due, event.timing.last().nearest());
            return role;
        }
        if (glance.kind == 0) return cast_.role(glance.verb.text());
        if (!glance.id) return nullptr;
        auto role = cast_.engage(glance.id.text(), find_action<mixer::Start>(event)->name);
        role->member.kinds |= glance.kind;
        if (due >= role->start_due && event.timing.count > 0) {
            role->start = document;
            role->start_due = due;
        }
        return role;
    }

    void finish_start(Event& event, std::uint32_t tag, mixer::Start& start) const {
        const Names& names = script_.names;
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
    const Script& script_;
    Vars vars_;
    Sounds sounds_;
    std::deque<AddedSound> added_;
    Diagnostics faults_;
    Context context_;
    Files files_;
    EventReader reader_;
    LiveCast cast_;
    LiveRouting routing_;
    bool recording_;
    Record record_;
    std::vector<Fault> warnings_;
    std::uint32_t next_tag_ = script_.tag_of_listener() + 1;
};

Control::Control(const Score& score, audio::Library& library, bool recording)
    : state_(std::make_unique<State>(score, library, recording)) {}
Control::~Control() = default;

ControlEvent Control::compile(std::string_view text, Frame now, const std::string& file, std::int64_t line) {
    return state_->compile(text, now, file, line);
}

std::optional<mixer::VoiceName> Control::name_of(std::string_view id) const {
    const std::optional<Cast::Member> member = state_->cast_.find(id);
    return member ? std::optional(member->name) : std::nullopt;
}

void Control::set_input(const std::string& name, std::shared_ptr<const audio::Input> input) {
    state_->set_input(name, std::move(input));
}

void Control::add_sound(const std::string& name, std::string_view text) { state_->add_sound(name, text); }

std::vector<Fault> Control::take_warnings() { return std::exchange(state_->warnings_, {}); }

const std::vector<std::shared_ptr<const audio::Input>>& Control::inputs() const { return state_->files_.inputs(); }

void Control::applied(std::uint32_t tag, Frame frame) { state_->record_.applied(tag, frame); }

std::string Control::record(const RecordSettings& settings) const {
    return state_->record_.text(state_->script_, state_->score_.seed, settings);
}

}  // namespace mixdown::scene
