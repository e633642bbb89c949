#include "jobs/load/sound_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/bytes/scratch_file.h"
#include "audio/codecs/formats.h"
#include "audio/ffmpeg/decode.h"
#include "audio/ffmpeg/sound_tracks.h"
#include "base/text.h"
#include "platform/file.h"
#include "scene/import/foreign_text.h"
#include "scene/json/document.h"

namespace mixdown::jobs {
namespace {

struct SoundShape {
    std::int64_t hz = 0;
    std::int64_t channels = 0;
};

SoundShape shape_of(const Path& path) {
    const audio::Bytes bytes = audio::Bytes::of_file(path);
    if (const std::optional<audio::Sound> sound = audio::open_sound(bytes)) return {sound->rate.hz, sound->channels};
    if (const audio::SoundTracks file = audio::probe_sound_tracks(path);
        !file.tracks.empty() && file.tracks.front().hz > 0)
        return {file.tracks.front().hz, file.tracks.front().channels};
    // This says why it cannot be read.
    const audio::Sound sound = audio::open_sound_file(path, bytes, std::make_shared<audio::ScratchFile>());
    return {sound.rate.hz, sound.channels};
}

std::string path_in_scene(const Path& file, const Path& base) {
    std::string text = text_of(base.empty() || file.is_absolute()
                                   ? file
                                   : std::filesystem::proximate(absolute(file).parent_path(), base) / file.filename());
    for (std::size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at + 3))
        text.insert(at, 1, '$');
    return scene::json_string(text);
}

}  // namespace

bool is_sound_file(const Path& path) {
    const std::optional<platform::FileStatus> status = path == "-" ? std::nullopt : platform::status_of(path);
    if (!status || status->kind != platform::FileStatus::Kind::regular) return false;
    std::string start(256, '\0');
    const platform::File file = platform::File::open_to_read(path);
    start.resize(file ? file.read(std::as_writable_bytes(std::span(start))).value_or(0) : 0);
    // Text may have a byte-order mark, and in UTF-16 or UTF-32 it has zeros.
    const std::size_t first = start.find_first_not_of(std::string_view("\0\xff\xfe\xef\xbb\xbf \t\r\n", 10));
    if (first == std::string::npos || start[first] == '{' || start.compare(first, 2, "//") == 0) return false;
    const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < ' ' && !is_space(byte); };
    return std::ranges::any_of(start, is_control) && scene::conversion_advice(text_of(path), start).empty();
}

std::string scene_of_sounds(const SceneSource& source, const Path& base, std::optional<double> loudness) {
    if (source.more_sounds.empty() && !is_sound_file(source.file)) return "";
    std::vector files{source.file};
    files.insert(files.end(), source.more_sounds.begin(), source.more_sounds.end());
    SoundShape mix;
    std::string events;
    for (const Path& file : files) {
        const SoundShape shape = shape_of(file);
        mix = {mix.hz > 0 ? mix.hz : shape.hz, std::max(mix.channels, shape.channels)};
        events += fmt::format(R"({}    {{ "play": {} }})", events.empty() ? "" : ",\n", path_in_scene(file, base));
    }
    const auto fitting =
        std::ranges::find_if(Layout::all(), [&](Layout layout) { return layout.channels() >= mix.channels; });
    const Layout layout = fitting != Layout::all().end() ? *fitting : Layout::all().back();
    return fmt::format("{{\n  \"rate\": {},\n  \"channels\": {},\n{}  \"events\": [\n{}\n  ]\n}}\n", mix.hz,
                       layout.surround() ? in_quotes(layout.key()) : std::string(layout.key()),
                       loudness ? fmt::format("  \"master\": {{ \"loudness\": {} }},\n", *loudness) : "", events);
}

}  // namespace mixdown::jobs
