#include "scene/import/channels.h"

#include <fmt/core.h>

#include "base/text.h"

namespace mixdown::scene::otio {
namespace {

/// With its track filled in. Nothing if the file has no such channel.
std::optional<SourceChannel> located(SourceChannel wanted, const std::vector<MediaTrack>& tracks) {
    if (wanted.channel < 0 || tracks.empty()) return SourceChannel{wanted.track.value_or(0), wanted.channel};
    for (int track = 0; track < std::ssize(tracks); ++track) {
        if (wanted.track.value_or(track) != track) continue;
        if (wanted.channel < tracks[track].channels) return SourceChannel{track, wanted.channel};
        wanted.channel -= tracks[track].channels;
    }
    return std::nullopt;
}

bool is_whole_track(const std::vector<SourceChannel>& picks, const std::vector<MediaTrack>& tracks) {
    const int track = picks.front().track.value_or(0);
    for (int index = 0; index < std::ssize(picks); ++index) {
        if (picks[index].track != track || picks[index].channel != index) return false;
    }
    return tracks.empty() ? picks.size() > 1 : tracks[track].channels == std::ssize(picks);
}

}  // namespace

std::vector<ChannelTake> choose_takes(const SoundClip& clip, const MediaFile& file, ImportLog& log) {
    if (clip.channels.empty()) return {ChannelTake{}};
    std::vector<SourceChannel> picks;
    for (const SourceChannel& wanted : clip.channels) {
        const std::optional<SourceChannel> pick = located(wanted, file.tracks);
        if (!pick) {
            log.warn(clip.node, fmt::format("{} takes channel {}{}, which {} does not have, so the file plays as it is",
                                            label_of_item(clip.node), wanted.channel,
                                            wanted.track > 0 ? fmt::format(" of sound track {}", *wanted.track) : "",
                                            in_quotes(text_of(file.path))));
            return {ChannelTake{}};
        }
        picks.push_back(*pick);
    }
    if (is_whole_track(picks, file.tracks)) return {{picks.front().track.value_or(0)}};
    if (picks.size() > 2) {
        log.warn(clip.node,
                 fmt::format("{} takes {} channels that are not one whole sound track, so only the first two play",
                             label_of_item(clip.node), picks.size()));
        picks.resize(2);
    }

    const SourceChannel& left = picks.front();
    const SourceChannel& right = picks.back();
    if (left.track == right.track && left.channel >= 0 && right.channel >= 0) {
        ChannelTake take{left.track.value_or(0), {left.channel}};
        if (picks.size() == 2) take.channels.push_back(right.channel);
        return {take};
    }
    std::vector<ChannelTake> takes;
    for (const auto& [pick, side] : {std::pair(left, -1), std::pair(right, 1)}) {
        if (pick.channel < 0) continue;
        takes.push_back({pick.track.value_or(0), {pick.channel}, side});
        if (is_whole_track({pick}, file.tracks)) takes.back().channels.clear();
    }
    return takes;
}

}  // namespace mixdown::scene::otio
