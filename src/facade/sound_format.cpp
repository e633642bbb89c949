#include "facade/sound_format.h"

namespace mixdown::facade {

audio::SoundFileSettings SoundFormat::settings(const scene::Score& score, const Path& path, FrameRange range) const {
    const bool integer = score.setup.arithmetic == mixer::Arithmetic::int16;
    audio::SoundFileSettings settings{
        .container = raw ? audio::Container::raw : audio::container_for(path),
        .format = {encoding.value_or(integer ? audio::Encoding::s16 : audio::Encoding::s24), score.mastering.channels},
        .rate = score.setup.rate};
    if (range.end != kNever) settings.frames = range.size();
    if (score.ruler.start_timecode) settings.time_reference = *score.ruler.start_timecode + range.begin;
    for (const scene::Marker& marker : score.markers) settings.cues.push_back({marker.at - range.begin, marker.name});
    return settings;
}

}  // namespace mixdown::facade
