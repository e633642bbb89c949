// The channels that an editor has picked from a file, as voices can play them.
#pragma once

#include "scene/import/media.h"

namespace mixdown::scene::otio {

/// What one voice takes from a file.
struct ChannelTake {
    int track = 0;
    std::vector<int> channels;  ///< Empty for the track as it is.
    int side = 0;               ///< -1 or 1 if it is just the left or the right of a stereo clip.
};

/// Two where the sides of a stereo clip come from two sound tracks, as they do in MXF. None if all are switched off.
std::vector<ChannelTake> choose_takes(const SoundClip& clip, const MediaFile& file, ImportLog& log);

}  // namespace mixdown::scene::otio
