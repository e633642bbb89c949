#include "live/voice_monitor.h"

namespace mixdown::live {

VoiceMonitor::VoiceMonitor(const mixer::Setup& setup) : levels_(setup.names), is_watched_(setup.names) {
    watched_.reserve(setup.names);
}

void VoiceMonitor::update(const mixer::Planner& planner, const mixer::Tile& tile) {
    watch_envelopes(planner, tile);
    const mixer::VoiceSlot* music = planner.voices().music();
    if (music == nullptr) {
        if (had_music_) mark(nullptr, planner.now(), 0);
        return;
    }
    for (const mixer::Notice& notice : tile.notices) {
        if (notice.kind == mixer::Notice::Kind::started && notice.serial == music->serial) mark(music, notice.frame, 0);
    }
    mark(music, planner.now(), music->voice->cursor(planner.now()).whole());
}

void VoiceMonitor::watch_envelopes(const mixer::Planner& planner, const mixer::Tile& tile) {
    for (const mixer::Notice& notice : tile.notices) {
        if (notice.name == mixer::kUnnamed || is_watched_[notice.name]) continue;
        is_watched_[notice.name] = true;
        watched_.push_back(notice.name);
    }
    std::erase_if(watched_, [&](mixer::VoiceName name) {
        const mixer::VoiceSlot* playing = planner.voices().named(name);
        const double level = playing != nullptr ? playing->voice->envelope_level(planner.now()) : 0;
        levels_[name].store(static_cast<float>(level), std::memory_order_relaxed);
        is_watched_[name] = playing != nullptr;
        return playing == nullptr;
    });
}

/// One that finds no room is made up for by the next.
void VoiceMonitor::mark(const mixer::VoiceSlot* music, Frame frame, Frame view_frame) {
    if (new_marks_.room() == 0) return;
    had_music_ = music != nullptr;
    if (music == nullptr) return new_marks_.push({frame});
    const mixer::ClipView* view = music->voice->view();
    if (view == nullptr) return new_marks_.push({frame, music->serial, music->tag});
    new_marks_.push(
        {frame, music->serial, music->tag, view->clip_frame(view_frame), view->clip().format().rate, view->file_cut()});
}

std::optional<MusicPosition> VoiceMonitor::music(Frame heard) {
    const std::lock_guard lock(mutex_);
    while (const auto mark = new_marks_.pop()) {
        if (!marks_.empty() && marks_.back().serial != mark->serial) marks_.clear();
        if (mark->serial) marks_.push_back(*mark);
    }
    while (marks_.size() > 1 && marks_[1].frame <= heard) marks_.pop_front();
    if (marks_.empty()) return std::nullopt;

    const Mark& first = marks_.front();
    const bool between = marks_.size() > 1 && first.frame < heard;
    const double place = between ? place_between(first, marks_[1], heard) : static_cast<double>(first.place);
    return MusicPosition{first.tag, first.rate.seconds(marks_.back().place), {place / first.rate.hz}};
}

double VoiceMonitor::place_between(const Mark& before, const Mark& after, Frame frame) {
    const Frames direction = after.cut.reverse ? -1 : 1;
    const bool wraps = after.cut.loop && (after.place - before.place) * direction < 0;
    const Frames wrap = wraps ? direction * after.cut.loop->size() : 0;
    const double share = static_cast<double>(frame - before.frame) / static_cast<double>(after.frame - before.frame);
    const double place =
        static_cast<double>(before.place) + share * static_cast<double>(after.place + wrap - before.place);
    const bool wrapped = wraps && (after.cut.reverse ? place < static_cast<double>(after.cut.loop->begin)
                                                     : place >= static_cast<double>(after.cut.loop->end));
    return wrapped ? place - static_cast<double>(wrap) : place;
}

}  // namespace mixdown::live
