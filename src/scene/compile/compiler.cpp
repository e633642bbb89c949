#include "scene/compile/compiler.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/limits.h"
#include "effects/chain.h"
#include "scene/compile/anchors.h"
#include "scene/compile/bakery.h"
#include "scene/compile/budgets.h"
#include "scene/compile/changes.h"
#include "scene/compile/delivery_reader.h"
#include "scene/compile/event_shapes.h"
#include "scene/compile/followers.h"
#include "scene/compile/joins.h"
#include "scene/compile/lookahead_passes.h"
#include "scene/compile/lost_cues.h"
#include "scene/compile/overruns.h"
#include "scene/compile/queues.h"
#include "scene/compile/settings.h"
#include "scene/score/pinned.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// A look-ahead sets the length of a tile, which must not take more memory than that of this many stereo buses.
constexpr std::size_t kMostBusesAhead = 256;

class Compiler {
public:
    Compiler(ScoreData& data, Score& score, audio::ClipLibrary& library)
        : data_(data),
          score_(score),
          faults_(data.document),
          scene_(data.document.root(), scene_form(), faults_),
          context_{data.clock, data.names, data.names.sounds, faults_},
          files_(context_, data.folder, data.overrides, library),
          reader_(context_, files_, &data.document),
          anchors_(context_, data.names, data.document, reader_) {
        context_.settle = [this](AnchorName name, const Entry& user) { anchors_.need(name, user); };
        if (data.standard_input_taken) files_.reserve_standard_input();
    }

    void run() {
        read_settings();
        files_.preload(data_.document);
        name_the_end();
        settle_queues(context_, data_.document, reader_);
        read_duration();
        read_markers();
        check_shots();
        read_sounds();
        read_buses();
        read_listener();
        score_.delivery = read_delivery(context_, scene_, data_.folder);
        read_events();
        ties_.tie();
        data_.schedule.finish();
        check_routing(data_, faults_);
        if (context_.declick > 0) join_pieces(data_, reader_);
        bind_effect_sets(data_, reader_, faults_);
        faults_.throw_if_failed();
        add_announcements(data_, faults_);
        anchors_.settle_all();
        for (const std::string& time : data_.overrides.later_times) static_cast<void>(try_place(time));
        report_overruns(data_, overruns_, faults_);
        faults_.throw_if_failed();
        const bool will_play = data_.overrides.read_streams && data_.overrides.mixes;
        if (will_play) bakery_.bake(data_.overrides.threads);
        list_prepared_uses();
        describe_setup();
        check_budgets(data_, score_.setup, faults_);
        faults_.throw_if_failed();
        if (will_play) measure_words(data_);
        if (score_.duration && (data_.overrides.picture || !data_.overrides.duration))
            report_lost_cues(context_, data_, score_);
        sum_up();
    }

private:
    void read_settings() {
        // Another version's fields would only bury this one fault.
        if (scene_.has(Key::version) && !scene_[Key::version].whole()) faults_.throw_if_failed();
        scene_.check(use::kAny, "a scene");
        static_cast<void>(scene_[Key::schema].name());
        static_cast<void>(scene_[Key::video].name());
        score_.video = data_.video;
        const Overrides& overrides = data_.overrides;
        score_.seed = overrides.seed.value_or(scene_[Key::seed].seed().value_or(0));
        score_.mastering.layout = overrides.layout.value_or(read_layout(scene_[Key::channels]));
        score_.setup.layout = context_.layout = score_.mastering.layout.mixed();
        context_.mono = score_.mastering.layout == Layout::mono();
        score_.setup.arithmetic = scene_[Key::arithmetic].word_or(mixer::Arithmetic::floating);
        context_.integer = score_.setup.arithmetic == mixer::Arithmetic::int16;
        if (context_.integer && context_.layout.surround())
            scene_[Key::arithmetic].refuse("an int16 scene is mono or stereo");
        if (context_.integer && overrides.loudness)
            scene_[Key::arithmetic].refuse("an int16 scene cannot be given a loudness");
        data_.clock = read_clock(scene_, overrides.picture, context_);
        data_.names = collect_names(data_.document, scene_, data_.clock);
        const Frames declick = read_frames(context_, scene_[Key::declick]).value_or(data_.clock.rate.milliseconds(3));
        score_.setup.declick = context_.declick = context_.integer ? 0 : declick;
        data_.schedule.reserve(data_.document.event_count() + 64);
    }

    void name_the_end() {
        NamedPlace& end = data_.names.scene_end;
        end.node = scene_[Key::duration].node;
        if (data_.overrides.duration) {
            faults_.watch(duration_.emplace(Document::of_string(*data_.overrides.duration, "--duration")));
            end.node = duration_->root();
        }
        if (const std::optional<Picture>& picture = data_.overrides.picture)
            end.anchor = {picture->seconds * data_.clock.rate.hz, Anchor::State::known};
    }

    void read_duration() {
        const NamedPlace& end = data_.names.scene_end;
        const Entry entry{end.node, scene_form().find(Key::duration, use::kAny), &faults_};
        const std::optional<Picture>& picture = data_.overrides.picture;
        score_.duration = read_frames(context_, entry);
        if (picture) follow_picture(*picture, entry.node, end.anchor.frames.nearest());

        if (scene_[Key::take].flag() != true || data_.overrides.duration || picture)
            score_.setup.end = score_.duration.value_or(kNever);
        if (const std::optional<Frames> needed = frames_needed()) reader_.set_duration(*needed, data_.document.root());
    }

    void follow_picture(const Picture& picture, Node duration, Frames frames) {
        const SampleRate rate = data_.clock.rate;
        if (score_.duration && Rational(rate.hz) / picture.fps < Rational(std::abs(*score_.duration - frames))) {
            context_.faults.warning(
                duration,
                fmt::format("the picture lasts {:.3f} s, and the mix takes that length in place of these {:.3f} s",
                            rate.seconds(frames).value, rate.seconds(*score_.duration).value));
        }
        score_.duration = frames;
    }

    /// A caller's time, whose faults are reported when the Score is asked for it.
    std::optional<Rational> try_place(const std::string& text) {
        const Document time = Document::of_string(text, "");
        const Diagnostics::Trial muted(faults_);
        return read_place(context_, {time.root(), event_form().find(Key::at, use::kEvent), &faults_});
    }

    /// How much of the timeline can be heard, if that is known yet.
    std::optional<Frames> frames_needed() {
        const std::optional<std::string>& until = data_.overrides.needed_until;
        // A loudness depends on all of the mix.
        const Node master = scene_[Key::master].node;
        if (!until || data_.overrides.loudness || master.find(Key::loudness) || master.find(Key::dialog_loudness))
            return score_.duration;
        const std::optional<Rational> place = try_place(*until);
        // The limiter looks a little further.
        return place ? std::min(place->nearest() + data_.clock.rate.hz, score_.duration.value_or(kNever))
                     : score_.duration;
    }

    void read_markers() {
        const NameTable<NamedPlace>& markers = data_.names.markers;
        for (std::uint32_t marker = 0; marker < markers.size(); ++marker) {
            const std::optional<Rational> place = read_marker(context_, markers[marker].node);
            if (place) score_.markers.push_back({std::string(markers.name(marker)), place->nearest()});
        }
        std::stable_sort(score_.markers.begin(), score_.markers.end(),
                         [](const Marker& a, const Marker& b) { return a.at < b.at; });
    }

    void check_shots() {
        for (std::uint32_t number = 0; number < data_.names.shots.size(); ++number) {
            const Shot& shot = data_.names.shots[number];
            const std::optional<Rational> start = read_marker(context_, shot.start.node);
            const std::optional<Rational> end = read_marker(context_, shot.end.node);
            if (start && end && end->nearest() < start->nearest())
                faults_.error(shot.end.node, "a shot cannot end before it starts");
        }
    }

    void read_sounds() {
        const Sounds& sounds = data_.names.sounds;
        for (std::uint32_t sound = 0; sound < sounds.size(); ++sound) reader_.check_sound(sounds[sound]);
    }

    void read_buses() {
        const NameTable<Node>& buses = data_.names.buses;
        for (std::uint32_t bus = 0; bus < buses.size(); ++bus) {
            score_.buses.push_back(
                {std::string(buses.name(bus)), static_cast<bool>(buses[bus]), data_.names.bus_facts[bus].parent});
            const bool master = bus == mixer::kMaster;
            Object object(buses[bus], event_form(), faults_);
            context_.check(object, master ? use::kMaster : use::kBus, master ? "the master" : "a bus");
            if (master) read_mastering(context_, object, data_.overrides.loudness, score_);
            reader_.check_defaults(object[Key::defaults]);
            if (object[Key::automix].flag() == true)
                add_automix(static_cast<mixer::BusId>(bus), object[Key::automix].node);
            std::vector<mixer::Action> actions;
            Changes(context_, object, Changes::Occasion::set_up, files_, data_.store, actions)
                .of_bus(static_cast<mixer::BusId>(bus));
            ties_.note(actions, data_.tag_of_bus(bus), Phase::set_up, {});
            data_.schedule.add(actions, data_.tag_of_bus(bus), Phase::set_up);
        }
    }

    void add_automix(mixer::BusId bus, Node flag) {
        score_.setup.automixed.push_back(bus);
        if (std::ranges::count(data_.names.bus_facts, bus, &BusFacts::parent) >= 2) return;
        faults_.warning(
            flag,
            R"("automix" shares a gain among child buses: give each microphone a bus with this one as its "parent")");
    }

    void read_listener() {
        Object listener(scene_[Key::listener].node, event_form(), faults_);
        context_.check(listener, use::kListener, "the listener");
        score_.setup.units_per_metre = listener[Key::units_per_metre].number().value_or(1);
        std::vector<mixer::Action> actions;
        Changes(context_, listener, Changes::Occasion::set_up, files_, data_.store, actions).of_listener();
        data_.schedule.add(actions, data_.tag_of_listener(), Phase::set_up);
    }

    void read_events() {
        if (!scene_[Key::events].expect(Kind::list)) return;
        VoiceIds ids(data_.names);
        EventShapes shapes(context_);
        Event event;
        std::int64_t total = 0;
        for (std::uint32_t tag = 0; tag < data_.document.event_count(); ++tag) {
            const Node node = data_.document.event(tag);
            if (!shapes.recall(node, event)) {
                if (!reader_.read(node, {tag, ids, data_.store}, event)) continue;
                shapes.remember(node, event);
            }
            total += event.timing.count;
            if (total > limits::kEvents) {
                faults_.error(node, too_many_events());
                faults_.throw_if_failed();
            }
            if (!event.actions.empty() && std::holds_alternative<mixer::Start>(event.actions.front())) {
                add_start(event, tag);
            } else {
                ties_.note(event.actions, tag, event.live ? Phase::live : Phase::event, event.timing);
                warn_if_held_back(event, node);
                data_.schedule.add(event.actions, tag, event.live ? Phase::live : Phase::event, event.timing,
                                   event.seed.value_or(0));
            }
        }
    }

    /// A `stop` does nothing to a voice that is yet to start.
    void warn_if_held_back(const Event& event, Node node) {
        const auto* stop = event.actions.empty() ? nullptr : std::get_if<mixer::Stop>(&event.actions.front());
        if (stop == nullptr || stop->target.kind != mixer::CommandTarget::Kind::voice || reader_.turns().cues.empty())
            return;
        const Id& id = data_.names.ids[stop->target.index];
        const QueuedCue* cue = id.starts == 1 ? reader_.turns().find(data_.document.event(id.event)) : nullptr;
        const Frame at = event.timing.last().nearest();
        if (cue == nullptr || cue->turns.empty() || at < cue->due || at >= cue->turns.front().frames.begin) return;
        faults_.warning(
            node,
            R"(this "stop" comes while the queue holds its cue back, so the cue plays in full; time it from the cue's start)");
    }

    void add_start(Event& event, std::uint32_t tag) {
        const Document& document = data_.document;
        const Node node = document.event(tag);
        auto& start = std::get<mixer::Start>(event.actions.front());
        const QueuedCue* queued = reader_.turns().find(node);
        if (queued == nullptr && document.repeats_last_event(tag) && !node.find(Key::at) && !node.find(Key::align) &&
            !node.find(Key::stream))
            faults_.error(
                node,
                R"(all the rows of this "each" would start at 0: give their bus a "queue" to play them in turn, or give the event an "at", which may be 0)");
        if (const Node title = document.has_key(Key::chapter) ? node.find(Key::chapter) : Node();
            title && event.timing.count > 0)
            add_chapter(context_, title, std::max<Frame>(event.timing.first.nearest(), 0), score_.delivery);
        if (event.compiled && event.compiled->notes.any()) score_.notes.emplace(tag, event.compiled->notes);
        finish_start(event, start);
        ties_.note(event.actions, tag, Phase::event, event.timing);
        if (queued != nullptr) return add_turns(event, *queued, start);
        if (event.compiled && event.compiled->overrun > 0 && data_.names.bus_facts[start.bus].speech) {
            const double pitch = start.pitch.constant * start.patch->pitch.constant * start.clips->pitch_shift;
            overruns_.push_back({tag, audio::frames_at_pitch(start.clips->views.front().part_frames(), pitch),
                                 event.compiled->overrun});
        }
        data_.schedule.add(event.actions, tag, event.live ? Phase::live : Phase::event, event.timing,
                           event.seed.value_or(0));
    }

    void add_turns(const Event& event, const QueuedCue& cue, mixer::Start& start) {
        RepeatSeeds seeds(event.seed.value_or(0), start.files());
        for (const Turn& turn : cue.turns) {
            if (turn.compiled) start.clips = data_.store.hold(turn.compiled->clips);
            if (start.pinned) start.key = pinned_key(seeds.next());
            if (turn.leeway.held > 0) score_.delays[{cue.tag, turn.frames.begin}] = turn.leeway.held;
            data_.schedule.add(event.actions, cue.tag, Phase::event, {turn.frames.begin});
        }
    }

    void finish_start(const Event& event, mixer::Start& start) {
        if (!event.family.empty()) start.family = data_.names.families.add(event.family);
        start.pinned = event.seed.has_value();
        start.key = event.seed ? pinned_key(*event.seed) : RandomKey{score_.seed}.with(event.family);
        score_.buses[start.bus].in_use = true;
        if (event.compiled) bakery_.count(event.compiled->clips, start, event.timing.count);
    }

    void list_prepared_uses() {
        if (!reader_.has_prepared_clips()) return;
        const Schedule& schedule = data_.schedule;
        for (const Schedule::Slot& slot : schedule.slots()) {
            const std::int64_t times = schedule.times(slot);
            data_.prepared.add(schedule.step(slot).action, {slot.frame, times > 1 ? kNever : slot.frame}, times,
                               data_.clock.rate);
        }
    }

    void describe_setup() {
        const Names& names = data_.names;
        score_.setup.rate = data_.clock.rate;
        score_.setup.buses = names.buses.size();
        score_.setup.names = names.ids.size() + data_.overrides.spare_names;
        score_.setup.families = names.families.size() + data_.overrides.spare_families;
        score_.setup.lookahead = lookahead();
    }

    [[nodiscard]] Frames lookahead() {
        const bool live = data_.overrides.realtime || (!files_.spools() && !files_.streams().empty());
        if (live || score_.setup.buses * context_.layout.pairs() > kMostBusesAhead) return 0;
        const bool wanted = std::ranges::any_of(data_.schedule.slots(), [&](const Schedule::Slot& slot) {
            const auto* set = data_.schedule.find<mixer::SetEffects>(slot);
            return set != nullptr && effects::may_look_ahead(set->plan->list);
        });
        const Frames half_a_second = data_.clock.rate.hz / 2 / effects::kPieceFrames * effects::kPieceFrames;
        return wanted ? std::min(effects::kLongestLookahead, half_a_second) : 0;
    }

    void sum_up() {
        score_.ruler = ruler_of(data_.clock);
        score_.inputs = files_.inputs();
        std::ranges::copy(files_.tables_read(), std::back_inserter(data_.sources));
        score_.sources = data_.sources;
        score_.levelled = reader_.levelled();
        score_.streams = files_.streams();
        score_.messages = data_.reading_messages;
        for (Fault& warning : faults_.messages()) score_.messages.push_back(std::move(warning));
        for (Fault& warning : data_.vars.unused(data_.document.name())) score_.messages.push_back(std::move(warning));
        for (const SourceFile& source : data_.sources)
            std::ranges::copy(source.messages, std::back_inserter(score_.messages));
    }

    ScoreData& data_;
    Score& score_;
    Diagnostics faults_;
    Object scene_;
    Context context_;
    Files files_;
    EventReader reader_;
    Anchors anchors_;
    std::optional<Document> duration_;
    Bakery bakery_;
    FollowerTies ties_{data_, faults_};
    std::vector<Overrun> overruns_;
};

}  // namespace

std::unique_ptr<Score> compile(std::unique_ptr<ScoreData> data, audio::ClipLibrary& library) {
    ScoreData& filled = *data;
    auto score = std::make_unique<Score>(std::move(data));
    Compiler(filled, *score, library).run();
    return score;
}

}  // namespace mixdown::scene
