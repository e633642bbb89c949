#include "scene/import/timeline.h"

#include <fmt/core.h>

#include "scene/import/clip_events.h"
#include "scene/import/edit_reader.h"

namespace mixdown::scene {
namespace {

namespace fs = std::filesystem;

/// What a scene in one folder calls each file.
class PathWriter {
public:
    explicit PathWriter(const TimelineOptions& options) : options_(options) {}

    std::string operator()(const Path& file) {
        if (!options_.read_files) return text_of(file);
        const auto [folder, added] = folders_.try_emplace(text_of(file.parent_path()));
        if (added) folder->second = way_to(file.parent_path());
        const std::string text = text_of(folder->second / file.filename());
        // A bare word could be the name of a sound.
        return text.find_first_of("./") == std::string::npos ? "./" + text : text;
    }

private:
    /// What lies elsewhere under a full path keeps it, so that the scene can be moved.
    [[nodiscard]] Path way_to(const Path& folder) const {
        std::error_code error;
        const Path there = fs::absolute(folder / ".", error);
        const Path here = fs::absolute(options_.base / ".", error);
        // The names of links stay, unless ".." would then lead somewhere else.
        Path way = (there.lexically_normal() / "").parent_path().lexically_relative(here.lexically_normal());
        if (!fs::equivalent(here / way, there, error)) way = fs::relative(there, here, error);
        if (way.empty() || (folder.is_absolute() && *way.begin() == "..")) return there.parent_path();
        return way == "." ? Path() : way;
    }

    const TimelineOptions& options_;
    std::map<std::string, Path> folders_;
};

void write_fps(const Rational& fps, otio::SceneBuilder& out) {
    constexpr std::int64_t kSlowedRates[] = {24, 30, 48, 60, 120};
    const bool usual =
        std::ranges::any_of(kSlowedRates, [&](std::int64_t rate) { return fps == Rational(1000 * rate, 1001); });
    if (usual || fps.denominator() == 1) return out[Key::fps].number(otio::decimal_text(fps.to_double(), 3));
    out[Key::fps].text(
        fmt::format("{}/{}", static_cast<std::int64_t>(fps.numerator()), static_cast<std::int64_t>(fps.denominator())));
}

void write_settings(const otio::Edit& edit, const otio::TimeNotation& notation, const TimelineOptions& options,
                    otio::SceneBuilder& out) {
    if (!options.included) out.note(otio::string_in(otio::member(edit.node, "name")));
    if (edit.fps) write_fps(*edit.fps, out);
    // Without a start of its own, a scene would count its timecodes from a picture's.
    if (edit.fps && (edit.start_frame || !options.included))
        out[Key::start_timecode].text(otio::timecode_text(edit.start_frame.value_or(0), *edit.fps, edit.drop_frame));
    out[Key::duration].text(notation.offset(edit.duration, options.rate));
}

void write_names(const otio::Edit& edit, const otio::TimeNotation& notation, const TimelineOptions& options,
                 otio::SceneBuilder& out) {
    if (!edit.markers.empty()) {
        out[Key::markers].open(Kind::object);
        for (const otio::EditMarker& marker : edit.markers) {
            out.from(marker.node);
            out[marker.name].text(notation.place(marker.at));
        }
        out.close();
    }
    // Even an empty list tells a scene above it to speak of shots when one is missed.
    if (edit.shots.empty() && !options.included) return;
    out[Key::shots].open(Kind::object);
    for (const otio::EditShot& shot : edit.shots) {
        out.from(shot.node);
        out[shot.name].open(Kind::object);
        out[Key::start].text(notation.place(shot.shown.begin));
        out[Key::end].text(notation.place(shot.shown.end));
        out.close();
    }
    out.close();
}

/// They hold nothing but their names, so that a scene above can replace one and lose nothing.
void write_buses(const otio::Edit& edit, otio::SceneBuilder& out) {
    if (edit.sound_tracks.empty()) return;
    out[Key::buses].open(Kind::object);
    for (std::size_t track = 0; track < edit.sound_tracks.size(); ++track) {
        out.from(edit.sound_tracks[track]);
        out[otio::bus_of_track(track)].open(Kind::object);
        out.note(otio::string_in(otio::member(edit.sound_tracks[track], "name")));
        out.close();
    }
    out.close();
}

}  // namespace

bool is_timeline(const Document& document) { return static_cast<bool>(otio::member(document.root(), "OTIO_SCHEMA")); }

ImportedScene import_timeline(const Document& timeline, const TimelineOptions& options) {
    otio::ImportLog log(timeline);
    otio::MediaFinder media(options.folder, options.media, options.read_files);
    const otio::Edit edit = otio::read_edit(
        timeline.root(), options.sound, [&](const otio::MediaLink& link) { return media.first_track_of(link); }, log);
    media.link(edit.clips, options.threads, log);

    const otio::TimeNotation notation(edit, !options.included, options.rate);
    otio::SceneBuilder out(timeline.name());
    out.from(edit.node);
    out.open(Kind::object);
    write_settings(edit, notation, options, out);
    write_names(edit, notation, options, out);
    write_buses(edit, out);

    out[Key::events].open(Kind::list);
    otio::ClipEvents events(out, notation, options.rate, log);
    PathWriter path_for(options);
    for (const otio::SoundClip& clip : edit.clips) {
        if (const otio::MediaFile* file = media.file_of(clip.media)) events.add(clip, *file, path_for(file->path));
    }
    out.close();
    out.close();
    return {out.finish(), log.warnings(), media.paths()};
}

std::string scene_text(const Document& scene) {
    std::string text = "{";
    for (const Node setting : scene.root()) {
        text += fmt::format("{}\n  {}: ", text.size() > 1 ? "," : "", json_string(setting.name()));
        if (setting.begin() == setting.end()) {
            text += json_text(setting);
            continue;
        }
        const bool named = setting.is(Kind::object);
        std::string_view before = named ? "{" : "[";
        for (const Node item : setting) {
            text += fmt::format("{}\n    {}{}", std::exchange(before, ","),
                                named ? json_string(item.name()) + ": " : "", json_text(item));
        }
        text += named ? "\n  }" : "\n  ]";
    }
    return text + "\n}\n";
}

}  // namespace mixdown::scene
