#include "scene/compile/joins.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

namespace mixdown::scene {
namespace {

/// One end of a piece.
struct Seam {
    const mixer::Clip* file = nullptr;
    mixer::BusId bus = 0;
    bool reverse = false;
    Frame frame = 0;   ///< On the timeline.
    double place = 0;  ///< In the file's frames.
    double speed = 1;  ///< The file's frames for each of the timeline's.
    std::size_t slot = 0;

    [[nodiscard]] auto order() const { return std::tuple(std::bit_cast<std::uintptr_t>(file), bus, reverse, frame); }
};

}  // namespace

void join_pieces(ScoreData& data, EventReader& reader) {
    Schedule& schedule = data.schedule;
    const auto plays_once = [&](const Schedule::Slot& slot) {
        return slot.phase == Phase::event && schedule.times(slot) == 1;
    };
    if (!reader.has_later_pieces()) return;

    std::vector<Seam> beginnings;
    std::vector<Seam> ends;
    for (std::size_t index = 0; index < schedule.slots().size(); ++index) {
        const Schedule::Slot& slot = schedule.slots()[index];
        const Schedule::Step step = schedule.step(slot);
        const auto* start = std::get_if<mixer::Start>(&step.action);
        if (start == nullptr || start->clips == nullptr || !plays_once(slot)) continue;
        const std::optional<ClipPiece> piece = reader.piece_of(data.node_of(step.tag));
        if (!piece) continue;
        const auto& [file, cut] = piece->source;
        const double speed = piece->pitch * piece->tempo * file->format().rate.hz / data.clock.rate.hz;
        const auto first = static_cast<double>(cut.reverse ? cut.part.end : cut.part.begin);
        Seam seam{file.get(), start->bus, cut.reverse, slot.frame, first, speed, index};
        if (start->fade_in == 0 && start->crossfade == 0) beginnings.push_back(seam);
        if (start->fade_out > 0) continue;
        const Frames lasts = std::min(start->length, audio::frames_at_pitch(piece->frames, piece->pitch));
        const double played = std::min(static_cast<double>(lasts) * speed, static_cast<double>(cut.part.size()));
        seam.frame += lasts;
        seam.place += cut.reverse ? -played : played;
        ends.push_back(seam);
    }

    // Pieces that are a frame apart on the timeline would click, so they keep their fades. In the file, rounding may
    // leave them one frame apart.
    const auto order = [](const Seam& seam) { return std::tuple(seam.order(), seam.place); };
    std::ranges::sort(ends, {}, order);
    std::map<std::size_t, mixer::Edges> joined;
    for (const Seam& next : beginnings) {
        const double slack = next.speed == 1 ? 0.5 : std::max(next.speed, 1.0);
        const auto end = std::ranges::lower_bound(ends, std::tuple(next.order(), next.place - slack), {}, order);
        if (end == ends.end() || end->order() != next.order() || end->place > next.place + slack) continue;
        joined[next.slot].in = joined[end->slot].out = true;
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
