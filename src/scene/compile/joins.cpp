#include "scene/compile/joins.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace mixdown::scene {
namespace {

/// One end of a piece.
struct Seam {
    /// What two pieces must have in common: the file, the bus, the direction, and the count and period of repeats.
    std::tuple<std::size_t, mixer::BusId, bool, std::int64_t, Frames> kind;
    Frame frame = 0;   ///< On the timeline.
    double place = 0;  ///< In the file's frames.
    double speed = 1;  ///< The file's frames for each of the timeline's.
    std::size_t slot = 0;

    [[nodiscard]] auto order() const { return std::tuple(kind, frame, place); }
};

/// The stops, pauses and changes of pitch after which a voice no longer ends where its event says.
class Disturbances {
public:
    explicit Disturbances(const ScoreData& data) : names_(data.names) {
        for (const Schedule::Slot& slot : data.schedule.slots()) {
            if (data.schedule.is_start(slot)) continue;
            const mixer::Action action = data.schedule.step(slot).action;
            if (const auto* stop = std::get_if<mixer::Stop>(&action)) add(stop->target, slot.frame);
            if (const auto* pause = std::get_if<mixer::Pause>(&action)) add(pause->target, slot.frame);
            const auto* set = std::get_if<mixer::SetValue>(&action);
            if (set == nullptr || set->control != mixer::ScalarControl::pitch) continue;
            add(set->target, slot.frame);
            const bool lasts = set->target.kind == mixer::CommandTarget::Kind::bus;
            if (lasts && (set->value.keys != nullptr || set->value.constant != 1)) pitched_.insert(set->target.index);
        }
    }

    [[nodiscard]] bool reach(const mixer::Start& start, FrameRange frames) const {
        if (hits(mixer::CommandTarget::voice(start.name), frames)) return true;
        for (mixer::BusId bus = start.bus;; bus = names_.bus_facts[bus].parent) {
            if (pitched_.contains(bus) || hits(mixer::CommandTarget::bus(bus), frames)) return true;
            if (bus == mixer::kMaster) return false;
        }
    }

private:
    using Moment = std::tuple<mixer::CommandTarget::Kind, std::uint32_t, Frame>;

    void add(mixer::CommandTarget target, Frame frame) { moments_.emplace(target.kind, target.index, frame); }
    [[nodiscard]] bool hits(mixer::CommandTarget target, FrameRange frames) const {
        const auto next = moments_.upper_bound({target.kind, target.index, frames.begin});
        return next != moments_.end() && *next < Moment{target.kind, target.index, frames.end};
    }

    const Names& names_;
    std::set<Moment> moments_;
    std::set<std::uint32_t> pitched_;
};

/// The end that `next` goes on from, or null. `ends` are in order.
const Seam* end_before(Seam next, const std::vector<Seam>& ends) {
    // Where the file and the timeline count different frames, rounding may leave the two a frame apart in each.
    const bool exact = next.speed == 1;
    const double slack = exact ? 0.5 : 1 + next.speed;
    const Frame first = next.frame - (exact ? 0 : 1);
    for (Frame frame = first; frame <= next.frame + (next.frame - first); ++frame) {
        const auto end =
            std::ranges::lower_bound(ends, std::tuple(next.kind, frame, next.place - slack), {}, &Seam::order);
        const bool meets = end != ends.end() && end->order() <= std::tuple(next.kind, frame, next.place + slack);
        if (meets && end->slot != next.slot) return &*end;
    }
    return nullptr;
}

}  // namespace

void join_pieces(ScoreData& data, EventReader& reader) {
    if (!reader.has_later_pieces()) return;
    Schedule& schedule = data.schedule;
    const Disturbances disturbances(data);
    std::vector<Seam> beginnings;
    std::vector<Seam> ends;
    for (std::size_t index = 0; index < schedule.slots().size(); ++index) {
        const Schedule::Slot& slot = schedule.slots()[index];
        const Schedule::Step step = schedule.step(slot);
        const auto* start = std::get_if<mixer::Start>(&step.action);
        if (start == nullptr || start->clips == nullptr || slot.phase != Phase::event) continue;
        const std::optional<ClipPiece> piece = reader.piece_of(data.node_of(step.tag));
        if (!piece) continue;
        const auto& [file, rate, cut] = piece->source;
        const Schedule::Repeat* repeat = schedule.repeat(slot);
        const Frames period = repeat != nullptr ? Progression(repeat->frames).advance() : 0;
        Seam seam{{file, start->bus, cut.reverse, schedule.times(slot), period},
                  slot.frame,
                  static_cast<double>(cut.reverse ? cut.part.end : cut.part.begin),
                  piece->pitch * piece->tempo * rate.hz / data.clock.rate.hz,
                  index};
        if (start->fade_in == 0 && start->crossfade == 0) beginnings.push_back(seam);

        const Frames lasts = std::min(start->length, audio::frames_at_pitch(piece->frames, piece->pitch));
        if (start->fade_out > 0 || disturbances.reach(*start, {slot.frame, slot.frame + lasts})) continue;
        const double played = std::min(static_cast<double>(lasts) * seam.speed, static_cast<double>(cut.part.size()));
        seam.frame += lasts;
        seam.place += cut.reverse ? -played : played;
        ends.push_back(seam);
    }

    std::ranges::sort(ends, {}, &Seam::order);
    std::map<std::size_t, mixer::Edges> joined;
    for (const Seam& next : beginnings) {
        if (const Seam* end = end_before(next, ends)) joined[next.slot].in = joined[end->slot].out = true;
    }
    for (const auto& [index, edges] : joined) {
        const Schedule::Slot& slot = schedule.slots()[index];
        const Schedule::Step step = schedule.step(slot);
        auto start = std::get<mixer::Start>(step.action);
        start.clips = reader.joined_clips(data.node_of(step.tag), edges, data.store);
        schedule.replace(slot, start);
    }
}

}  // namespace mixdown::scene
