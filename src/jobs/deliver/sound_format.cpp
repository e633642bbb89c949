#include "jobs/deliver/sound_format.h"

#include <algorithm>

#include "base/text.h"
#include "jobs/deliver/scene_metadata.h"

namespace mixdown::jobs {

bool is_language_code(std::string_view text) {
    return text.size() == 3 && std::ranges::all_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

audio::SoundFileSettings SoundFormat::settings(const scene::Score& score, const Path& path, FrameRange range) const {
    if (!language.empty() && !is_language_code(language)) {
        throw InputError("--language takes three small letters of ISO 639-2, such as eng or deu, not " +
                         in_quotes(language));
    }
    audio::SoundFileSettings settings = stem_settings(score, range);
    if (const audio::OutputFormat* named = audio::format_with_extension(extension_of(path))) settings.container = named;
    if (raw) settings.container = &audio::raw_format();
    settings.bitrate = bitrate;
    settings.metadata = metadata_of(score, range);
    settings.metadata.language = language;
    return settings;
}

audio::SoundFileSettings SoundFormat::stem_settings(const scene::Score& score, FrameRange range) const {
    const bool integer = score.setup.arithmetic == mixer::Arithmetic::int16;
    audio::SoundFileSettings settings{
        .format = {encoding.value_or(integer ? audio::Encoding::s16 : audio::Encoding::s24),
                   score.mastering.layout.channels()},
        .rate = score.setup.rate};
    if (range.end != kNever) settings.frames = range.size();
    if (score.ruler.start_timecode) settings.time_reference = *score.ruler.start_timecode + range.begin;
    for (const scene::Marker& marker : score.markers) settings.cues.push_back({marker.at - range.begin, marker.name});
    return settings;
}

}  // namespace mixdown::jobs
