#include "scene/import/edit_reader.h"

#include <fmt/core.h>

#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "scene/import/edit_clock.h"
#include "scene/import/edit_names.h"
#include "scene/import/editors.h"

namespace mixdown::scene::otio {
namespace {

enum class ItemKind : std::uint8_t { stack, track, clip, gap, transition };

ItemKind kind_of_item(Node item, const ImportLog& log) {
    using enum ItemKind;
    // Sequence and Filler are the first releases' names.
    constexpr std::array<std::pair<std::string_view, ItemKind>, 8> kSchemas{{{"Clip.2", clip},
                                                                             {"Gap.1", gap},
                                                                             {"Clip.1", clip},
                                                                             {"Transition.1", transition},
                                                                             {"Track.1", track},
                                                                             {"Stack.1", stack},
                                                                             {"Sequence.1", track},
                                                                             {"Filler.1", gap}}};
    const Node schema = member(item, "OTIO_SCHEMA");
    if (!schema.is(Kind::string)) log.refuse(item, R"(expected an object with an "OTIO_SCHEMA")");
    for (const auto& [name, kind] : kSchemas) {
        if (name == schema.text()) return kind;
    }
    log.refuse(schema, fmt::format("the schema {} is not known as a part of a timeline", in_quotes(schema.text())));
}

Node children_of(Node item, const ImportLog& log) {
    const Node children = member(item, "children");
    if (children && !children.is(Kind::list)) log.refuse(children, "expected a list");
    return children;
}

Node timeline_in(Node root, const ImportLog& log) {
    if (schema_of(root) != "SerializableCollection") return root;
    std::vector<Node> timelines;
    for (const Node child : children_of(root, log)) {
        if (schema_of(child) == "Timeline") timelines.push_back(child);
    }
    if (timelines.size() == 1) return timelines.front();
    log.refuse(root,
               fmt::format("this collection holds {}; export just one", counted(std::ssize(timelines), "timeline")));
}

Node reference_of(Node clip) {
    const Node references = member(clip, "media_references");
    if (!references) return member(clip, "media_reference");
    const std::string_view key = string_in(member(clip, "active_media_reference_key"));
    return member(references, key.empty() ? "DEFAULT_MEDIA" : key);
}

MediaLink link_of(Node clip) {
    const Node reference = reference_of(clip);
    const Node target = member(reference, "target_url");
    if (!string_in(target).empty()) return {target, target.text()};
    for (const Node trace : {member(reference, "metadata", "Resolve_OTIO", "Media Url"), member(reference, "name"),
                             member(clip, "name")}) {
        if (!string_in(trace).empty()) return {trace, trace.text(), true};
    }
    return {clip, "", true};
}

enum class Medium : std::uint8_t { undecided, picture, sound };

/// What the items inside a stack or a track take from it.
struct Enclosure {
    Rational origin;  ///< Where its own time 0 lies.
    Rational speed = 1;
    Period window;  ///< What is not cropped away.
    Medium medium = Medium::undecided;
    std::size_t track = 0;
    bool enabled = true;
    bool heard = true;  ///< Its sound is wanted, and nothing has silenced it.
    ClipMix mix;

    [[nodiscard]] Rational at(const Rational& time) const { return origin + (speed == 1 ? time : time / speed); }
};

/// An item where it lies in its parent.
struct PlacedItem {
    Node node;
    ItemKind kind;
    Period source;  ///< The part of its own time that it shows.
    Period slot;    ///< On the timeline.
    Node transition_in;
    Node transition_out;
};

class EditReader {
public:
    EditReader(bool sound, MediaProber probe, ImportLog& log) : sound_(sound), probe_(probe), log_(log) {}

    Edit read(Node root) {
        const Node timeline = edit_.node = timeline_in(root, log_);
        const bool whole = string_in(member(timeline, "OTIO_SCHEMA")) == "Timeline.1";
        const Node tracks = whole ? member(timeline, "tracks") : timeline;
        if (!tracks) log_.refuse(timeline, R"(a timeline needs "tracks")");
        const ItemKind kind = kind_of_item(tracks, log_);
        if (kind != ItemKind::stack && kind != ItemKind::track)
            log_.refuse(tracks, "expected a timeline, not " + label_of_item(tracks));
        from_kdenlive_ = member(timeline, "metadata", "kdenlive") || member(tracks, "metadata", "kdenlive");
        read_edit_clock(timeline, tracks, edit_, log_);

        const Period source = source_of(tracks, kind, Medium::undecided);
        edit_.duration = source.length();
        if (Rational(limits::kSeconds) < edit_.duration)
            log_.refuse(tracks, fmt::format("the timeline is longer than {} hours, which is the limit",
                                            limits::kSeconds / 3600));
        const Period all{{}, edit_.duration};
        place({tracks, kind, source, all}, {.window = all, .heard = sound_}, false);
        edit_.markers = names_.markers(log_);
        edit_.shots = names_.shots();
        return std::move(edit_);
    }

private:
    /// A track's kind says what it holds, unless it lies straight in another track.
    static Medium medium_of(Node item, ItemKind kind, Medium outer) {
        if (kind != ItemKind::track || outer != Medium::undecided) return outer;
        return string_in(member(item, "kind")) == "Audio" ? Medium::sound : Medium::picture;
    }

    Period source_of(Node item, ItemKind kind, Medium outer) {
        if (const std::optional<Period> range = read_period(item, "source_range", log_)) return *range;
        const Medium medium = medium_of(item, kind, outer);
        if (kind == ItemKind::clip) return whole_media(item, medium);
        Rational length;
        for (const Node child : children_of(item, log_)) {
            const ItemKind inner = kind_of_item(child, log_);
            if (inner == ItemKind::transition) continue;
            const Rational one = source_of(child, inner, medium).length();
            length = kind == ItemKind::track ? length + one : std::max(length, one);
        }
        return {{}, length};
    }

    /// For media with no available range. A source range that lies before the file's own clock counts from 0.
    Rational start_of_file(const MediaLink& media, const Period& source) {
        const std::optional<MediaTrack> file = Rational() < source.begin ? probe_(media) : std::nullopt;
        // An editor knows the clock only to a video frame.
        return file && file->clock < source.begin + Rational(1, 20) ? file->clock : Rational();
    }

    Period whole_media(Node clip, Medium medium) {
        if (const std::optional<Period> range = read_period(reference_of(clip), "available_range", log_)) return *range;
        if (medium == Medium::sound) {
            const std::optional<MediaTrack> file = probe_(link_of(clip));
            if (file && file->frames) return {{}, Rational(*file->frames, file->rate.hz)};
        }
        log_.refuse(clip, label_of_item(clip) +
                              R"( has no length: it has no "source_range", and its media no "available_range")");
    }

    void place(const PlacedItem& item, const Enclosure& outer, bool in_track) {
        const Medium medium = medium_of(item.node, item.kind, outer.medium);
        // A compound clip carries both kinds of track, under the picture and again under the sound.
        if (!in_track && medium_of(item.node, item.kind, Medium::undecided) != medium && item.kind == ItemKind::track)
            return;

        Enclosure inner = outer;
        inner.medium = medium;
        inner.enabled = outer.enabled && is_switched_on(item.node);
        inner.heard = outer.heard && inner.enabled && medium != Medium::picture && item.kind != ItemKind::gap;
        if (sound_ && medium == Medium::sound && outer.medium == Medium::undecided)
            inner.track = add_sound_track(item.node);

        const Retiming retiming = read_retiming(item.node);
        inner.speed = std::clamp(outer.speed * retiming.speed, Rational(1, 1'000'000), Rational(1'000'000));
        inner.origin = item.slot.begin - item.source.begin / inner.speed;
        const Period shown = item.slot.within(outer.window);
        if (inner.enabled) add_names(item, inner, retiming, shown, outer.medium == Medium::undecided);

        // A track that is not trimmed lets a transition at its end ring on.
        if (in_track || item.kind == ItemKind::clip || member(item.node, "source_range")) inner.window = shown;
        if (inner.heard) add_mix(item, outer, retiming, inner);
        if (item.kind == ItemKind::clip) {
            if (inner.heard) add_clip(item, inner, retiming);
        } else if (item.kind != ItemKind::gap && !retiming.frozen && !retiming.reversed) {
            place_children(item, inner);
        }
    }

    void place_children(const PlacedItem& parent, const Enclosure& inner) {
        const bool in_track = parent.kind == ItemKind::track;
        const Node children = children_of(parent.node, log_);
        Rational start;
        Node transition;
        for (Node::Iterator next = children.begin(); next != children.end();) {
            const Node child = *next;
            ++next;
            const ItemKind kind = kind_of_item(child, log_);
            if (kind == ItemKind::transition) {
                if (in_track && is_switched_on(child)) transition = child;
                continue;
            }
            PlacedItem item{child, kind, source_of(child, kind, inner.medium)};
            const Rational end = start + item.source.length();
            item.slot = {inner.at(start), inner.at(end)};
            if (in_track) {
                item.transition_in = std::exchange(transition, Node());

                const bool dissolves = next != children.end() && schema_of(*next) == "Transition";
                if (dissolves && is_switched_on(*next)) item.transition_out = *next;
                start = end;
            }
            place(item, inner, in_track);
        }
    }

    std::size_t add_sound_track(Node track) {
        const std::size_t number = edit_.sound_tracks.size();
        if (std::ssize(edit_.sound_tracks) == limits::kBuses)
            log_.refuse(track, fmt::format("more than {} audio tracks, which is the limit", limits::kBuses));
        edit_.sound_tracks.push_back(track);
        if (const Node solo = member(track, "metadata", "Resolve_OTIO", "SoloOn"); is_flag(solo, true)) {
            log_.warn(solo, fmt::format("{} is soloed in the editor, but all tracks play; --solo {} hears it alone",
                                        label_of_item(track), bus_of_track(number)));
        }
        return number;
    }

    /// The markers of the timeline and of its tracks are `its_own`, and count wherever they lie.
    void add_names(const PlacedItem& item, const Enclosure& inner, const Retiming& retiming, const Period& shown,
                   bool its_own) {
        const bool is_shot = item.kind == ItemKind::clip || item.kind == ItemKind::stack;
        if (inner.medium == Medium::picture && is_shot && !shown.empty())
            names_.add_shot({item.node, trimmed(string_in(member(item.node, "name"))), shown},
                            item.kind == ItemKind::clip);

        for (const Node marker : member(item.node, "markers")) {
            const std::optional<Period> marked = read_period(marker, "marked_range", log_);
            if (!marked) log_.refuse(marker, R"(a marker needs a "marked_range")");
            // Kdenlive has a marker's text in its comment, and counts from the clip's in-point.
            const std::string_view name = string_in(member(marker, "name"));
            const std::string_view comment = string_in(member(marker, "comment"));
            const bool from_in_point =
                item.kind == ItemKind::clip && (from_kdenlive_ || (name.empty() && !comment.empty()));
            const Rational into = (from_in_point ? marked->begin : marked->begin - item.source.begin) / inner.speed;
            const Rational at = retiming.reversed ? item.slot.end - into : item.slot.begin + into;
            if (its_own || (shown.holds(at) && at < shown.end && !retiming.frozen))
                names_.add_marker({marker, name.empty() ? comment : name, at}, its_own);
        }
    }

    /// Widens the window by the item's transitions, narrows it to its fades, and adds its effects.
    void add_mix(const PlacedItem& item, const Enclosure& outer, const Retiming& retiming, Enclosure& inner) {
        const auto cross = [&](Node transition, const Rational& cut, bool rises) {
            const Rational before = read_moment(transition, "in_offset", log_) / outer.speed;
            const Rational after = read_moment(transition, "out_offset", log_) / outer.speed;
            if (before < 0 || after < 0) log_.refuse(transition, "a transition's offsets cannot be negative");
            const std::string_view curve = curve_name_of(transition);
            const std::optional<dsp::Shape> shape = shape_of_curve(curve);
            if (!shape && std::exchange(last_unknown_curve_, transition).address() != transition.address()) {
                log_.warn(transition, fmt::format("the curve of {} beside {} is not known, so it plays as a linear one",
                                                  in_quotes(curve), label_of_item(item.node)));
            }
            const Period over{cut - before, cut + after};
            if (!over.empty()) inner.mix.fades.push_back({over, rises, shape.value_or(dsp::Shape::linear)});
            return over;
        };
        if (item.transition_in || item.transition_out) {
            Period reach = item.slot;
            if (item.transition_in) reach.begin = cross(item.transition_in, item.slot.begin, true).begin;
            if (item.transition_out) reach.end = cross(item.transition_out, item.slot.end, false).end;
            inner.window = reach.within(outer.window);
        }
        inner.heard = !inner.window.empty();
        if (!inner.heard) return;

        read_item_mix(item.node, {item.slot, item.source.begin, outer.speed, fps_of(item.node), !retiming.plain()},
                      inner.mix, log_);
        for (const EditFade& fade : inner.mix.fades) {
            if (fade.rises) inner.window.begin = std::max(inner.window.begin, fade.over.begin);
            if (!fade.rises) inner.window.end = std::min(inner.window.end, fade.over.end);
        }
        const bool unplayable = retiming.frozen || (retiming.reversed && item.kind != ItemKind::clip);
        if (unplayable && !inner.mix.muted) {
            log_.warn(item.node, fmt::format("{} {}, so it is silent", label_of_item(item.node),
                                             retiming.frozen ? "is a freeze frame" : "is nested and plays backward"));
        }
        inner.heard = !unplayable && !inner.mix.muted && !inner.window.empty();
    }

    /// What Resolve's counts of frames stand for.
    [[nodiscard]] Rational fps_of(Node item) const {
        if (edit_.fps) return *edit_.fps;
        const Node length = member(item, "source_range", "duration");
        return number_in(member(length, "rate")).value_or(0) > 0 ? read_rate(length, log_) : 1;
    }

    void add_clip(const PlacedItem& item, const Enclosure& inner, const Retiming& retiming) {
        const auto warn = [&](Node node, std::string_view what) {
            log_.warn(node, fmt::format("{} {}", label_of_item(item.node), what));
        };
        if (inner.medium == Medium::undecided) return warn(item.node, "lies in no track, so it is left out");
        const Node reference = reference_of(item.node);
        if (const std::string_view schema = schema_of(reference);
            reference && schema != "ExternalReference" && schema != "MissingReference") {
            return warn(reference, fmt::format("is left out: its media is no sound file, but {}",
                                               in_quotes(string_in(member(reference, "OTIO_SCHEMA")))));
        }
        if (retiming.reversed)
            warn(item.node,
                 "plays backward, and editors differ in where such a clip starts; check it against the picture");

        SoundClip clip{item.node, inner.track, link_of(item.node), read_source_channels(item.node), inner.window};
        const std::optional<Period> available = read_period(reference, "available_range", log_);
        if (available && !available->empty()) clip.media.length = available->length();
        const Rational lead =
            (item.source.begin - (available ? available->begin : start_of_file(clip.media, item.source))) / inner.speed;
        clip.file_start = retiming.reversed ? item.slot.end + lead : item.slot.begin - lead;
        clip.speed = inner.speed;
        clip.reversed = retiming.reversed;
        clip.mix = inner.mix;
        edit_.clips.push_back(std::move(clip));
    }

    bool sound_;
    MediaProber probe_;
    ImportLog& log_;
    bool from_kdenlive_ = false;
    Node last_unknown_curve_;  ///< Both clips of a transition come upon it.
    EditNames names_;
    Edit edit_;
};

}  // namespace

Edit read_edit(Node root, bool sound, MediaProber probe, ImportLog& log) {
    return EditReader(sound, probe, log).read(root);
}

}  // namespace mixdown::scene::otio
