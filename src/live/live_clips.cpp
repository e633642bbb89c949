#include "live/live_clips.h"

#include <algorithm>

#include "base/limits.h"

namespace mixdown::live {

LiveClips::LiveClips(mixer::CommandSource& commands) : commands_(commands) {
    streams_.reserve(2 * limits::kVoices);  // As many as can play, and those that end within a tile.
    failed_.reserve(64);
}

bool LiveClips::can_advance() const {
    return std::all_of(streams_.begin(), streams_.end(), [](const Playing& playing) {
        const Tap* tap = playing.clip->stream().tap();
        return tap == nullptr || tap->room() >= kLongestTile;
    });
}

void LiveClips::advance(Frame until) {
    until_ = until;
    for (const Playing& playing : streams_) playing.clip->stream().make(until - playing.started);
}

void LiveClips::follow(std::span<const mixer::Notice> notices) {
    for (const mixer::Notice& notice : notices) {
        if (notice.kind == mixer::Notice::Kind::started) continue;
        std::erase_if(streams_, [&](const Playing& playing) {
            if (playing.tag == notice.tag) playing.clip->stream().disconnect();
            return playing.tag == notice.tag;
        });
    }
}

/// One that finds no room fails again in the next tile.
void LiveClips::give_up(const mixer::Clip* clip) {
    if (failed_.size() < failed_.capacity()) failed_.push_back(clip);
}

Frame LiveClips::next_frame() {
    if (!failed_.empty()) return 0;
    Frame next = commands_.next_frame();
    for (const Playing& playing : streams_) next = std::min(next, playing.end());
    return next;
}

mixer::Command LiveClips::take(Frame now) {
    if (!failed_.empty()) {
        const mixer::RunOut run_out{failed_.back()};
        failed_.pop_back();
        return {run_out};
    }
    const auto over =
        std::find_if(streams_.begin(), streams_.end(), [&](const Playing& it) { return it.end() <= now; });
    if (over != streams_.end()) {
        const StreamClip* clip = over->clip;
        clip->stream().note_ran_out();
        clip->stream().disconnect();
        streams_.erase(over);
        return {mixer::RunOut{clip}};
    }
    mixer::Command command = commands_.take(now);
    notice_start(command, now);
    return command;
}

void LiveClips::notice_start(const mixer::Command& command, Frame now) {
    const auto* start = std::get_if<mixer::Start>(&command.action);
    if (start == nullptr || !start->patch->fixed_pitch) return;
    const auto* clip = dynamic_cast<const StreamClip*>(&start->clips->views.front().clip());
    if (clip == nullptr) return;
    streams_.push_back({clip, command.tag, now});
    clip->stream().begin(*start);
    clip->stream().make(until_ - now);
}

}  // namespace mixdown::live
