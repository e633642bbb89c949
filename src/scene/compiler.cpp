#include "scene/compiler.h"

#include <algorithm>

#include "base/limits.h"
#include "scene/anchors.h"
#include "scene/changes.h"
#include "scene/foresight.h"
#include "scene/pinned.h"
#include "scene/settings.h"
#include "scene/times.h"

namespace mixdown::scene {
namespace {

constexpr std::int64_t kBakedBytes = std::int64_t{48} << 20;

class Compiler {
public:
    Compiler(Script& script, Score& score, audio::Library& library)
        : script_(script),
          score_(score),
          faults_(script.document),
          scene_(script.document.root(), scene_form(), faults_),
          context_{script.clock, script.names, script.names.sounds, faults_},
          files_(context_, script.folder, script.overrides, library),
          reader_(context_, files_),
          anchors_(context_, script.names, script.document, reader_) {
        context_.settle = [this](AnchorName name, const Entry& user) { anchors_.need(name, user); };
        if (script.from_standard_input) files_.reserve_standard_input();
    }

    void run() {
        read_settings();
        read_duration();
        read_markers();
        read_sounds();
        read_buses();
        read_listener();
        read_events();
        script_.schedule.finish();
        check_routing(script_, faults_);
        match_tapes(script_, reader_, faults_);
        faults_.throw_if_failed();
        add_announcements(script_, faults_);
        anchors_.settle_all();
        faults_.throw_if_failed();
        if (script_.overrides.read_streams) bake();
        sum_up();
    }

private:
    void read_settings() {
        // Another version's fields would only bury this one fault.
        if (scene_.has(Key::version) && !scene_[Key::version].whole()) faults_.throw_if_failed();
        scene_.check(use::kAny, "a scene");
        static_cast<void>(scene_[Key::schema].name());
        const Overrides& overrides = script_.overrides;
        score_.seed = overrides.seed.value_or(scene_[Key::seed].seed().value_or(0));
        score_.mastering.channels = static_cast<int>(scene_[Key::channels].whole().value_or(2));
        score_.setup.arithmetic = scene_[Key::arithmetic].word_or(mixer::Arithmetic::floating);
        context_.integer = score_.setup.arithmetic == mixer::Arithmetic::int16;
        script_.clock = read_clock(scene_, overrides.fps, faults_);
        script_.names = collect_names(script_.document, scene_, script_.clock);
        script_.schedule.reserve(script_.document.event_count() + 64);
    }

    void read_duration() {
        Entry entry{scene_[Key::duration].node, scene_form().find(Key::duration, use::kAny), &faults_};
        if (script_.overrides.duration) {
            faults_.watch(duration_.emplace(Document::of_string(*script_.overrides.duration, "--duration")));
            entry.node = duration_->root();
        }
        score_.duration = read_frames(context_, entry);
        if (score_.duration) reader_.set_duration(*score_.duration, script_.document);
    }

    void read_markers() {
        const Table<NamedPlace>& markers = script_.names.markers;
        for (std::uint32_t marker = 0; marker < markers.size(); ++marker) {
            const std::optional<Rational> place = read_marker(context_, markers[marker].node);
            if (place) score_.markers.push_back({std::string(markers.name(marker)), place->nearest()});
        }
        std::stable_sort(score_.markers.begin(), score_.markers.end(),
                         [](const Marker& a, const Marker& b) { return a.at < b.at; });
    }

    void read_sounds() {
        const Sounds& sounds = script_.names.sounds;
        for (std::uint32_t sound = 0; sound < sounds.size(); ++sound) reader_.check_sound(sounds[sound]);
    }

    void read_buses() {
        const Table<Node>& buses = script_.names.buses;
        for (std::uint32_t bus = 0; bus < buses.size(); ++bus) {
            score_.buses.push_back({std::string(buses.name(bus)), static_cast<bool>(buses[bus])});
            const bool master = bus == mixer::kMaster;
            Object object(buses[bus], event_form(), faults_);
            context_.check(object, master ? use::kMaster : use::kBus, master ? "the master" : "a bus");
            if (master) read_mastering(context_, object, score_);
            std::vector<mixer::Action> actions;
            Changes(context_, object, Changes::Occasion::set_up, script_.store, actions)
                .of_bus(static_cast<mixer::BusId>(bus));
            script_.schedule.add(actions, script_.tag_of_bus(bus), Phase::set_up);
        }
    }

    void read_listener() {
        Object listener(scene_[Key::listener].node, event_form(), faults_);
        context_.check(listener, use::kListener, "the listener");
        score_.setup.units_per_metre = listener[Key::units_per_metre].number().value_or(1);
        std::vector<mixer::Action> actions;
        Changes(context_, listener, Changes::Occasion::set_up, script_.store, actions).of_listener();
        script_.schedule.add(actions, script_.tag_of_listener(), Phase::set_up);
    }

    void read_events() {
        if (!scene_[Key::events].expect(Kind::list)) return;
        Cast cast(script_.names);
        Event event;
        std::int64_t total = 0;
        for (std::uint32_t tag = 0; tag < script_.document.event_count(); ++tag) {
            const Node node = script_.document.event(tag);
            if (!reader_.read(node, {tag, cast, script_.store}, event)) continue;
            if ((total += event.timing.count) > limits::kEvents) {
                faults_.error(node, too_many_events());
                faults_.throw_if_failed();
            }
            if (auto* start = event.actions.empty() ? nullptr : std::get_if<mixer::Start>(&event.actions.front())) {
                finish_start(event, *start);
            }
            script_.schedule.add(event.actions, tag, event.live ? Phase::live : Phase::event, event.timing,
                                 event.seed.value_or(0));
        }
    }

    void finish_start(const Event& event, mixer::Start& start) {
        if (!event.family.empty()) start.family = script_.names.families.add(event.family);
        start.pinned = event.seed.has_value();
        start.key = event.seed ? pinned_key(*event.seed) : RandomKey{score_.seed}.with(event.family);
        score_.buses[start.bus].in_use = true;
        if (!event.reel) return;
        const bool listed = event.reel->plays > 1;
        event.reel->plays += event.timing.count;
        if (!listed && event.reel->plays > 1) replayed_.push_back(event.reel);
    }

    /// The most played first, while the budget lasts.
    void bake() {
        std::stable_sort(replayed_.begin(), replayed_.end(),
                         [](const auto& a, const auto& b) { return a->plays > b->plays; });
        std::int64_t left = kBakedBytes;
        for (const std::shared_ptr<Reel>& reel : replayed_) {
            for (mixer::Tape& tape : reel->tapes->by_file) {
                if (tape.baked_bytes() > left) continue;
                left -= tape.baked_bytes();
                tape.bake();
            }
        }
    }

    void sum_up() {
        const Names& names = script_.names;
        score_.setup.rate = script_.clock.rate;
        score_.setup.buses = names.buses.size();
        score_.setup.names = names.ids.size() + script_.overrides.spare_names;
        score_.setup.families = names.families.size() + script_.overrides.spare_families;
        score_.ruler = ruler_of(scene_, script_.clock);
        score_.inputs = files_.inputs();
        score_.streams = files_.streams();
        score_.warnings = faults_.warnings();
        for (Fault& warning : script_.vars.unused(script_.document.name()))
            score_.warnings.push_back(std::move(warning));
    }

    Script& script_;
    Score& score_;
    Diagnostics faults_;
    Object scene_;
    Context context_;
    Files files_;
    EventReader reader_;
    Anchors anchors_;
    std::optional<Document> duration_;
    std::vector<std::shared_ptr<Reel>> replayed_;
};

}  // namespace

std::unique_ptr<Score> compile(std::unique_ptr<Script> script, audio::Library& library) {
    Script& filled = *script;
    auto score = std::make_unique<Score>(std::move(script));
    Compiler(filled, *score, library).run();
    return score;
}

}  // namespace mixdown::scene
