#include "scene/control/record.h"

#include <fmt/core.h>

#include <algorithm>

namespace mixdown::scene {
namespace {

namespace fs = std::filesystem;

/// New values in JSON for some of an object's members. An empty one takes the member away.
using Edits = std::map<Key, std::string>;

/// The vars have been filled in, so whatever still looks like one is meant as it stands.
std::string literal_text(std::string_view text) {
    std::string escaped;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at).starts_with("${")) escaped += '$';
        escaped += text[at];
    }
    return json_string(escaped);
}

std::string frames_text(Frames frames) { return fmt::format("\"{}smp\"", frames); }

void append_item(std::string& items, const std::string& item, std::string_view separator = ", ") {
    items.append(items.empty() ? "" : separator).append(item);
}

bool is_convolution(Node node) {
    const Node type = node.find(Key::type);
    return type.is(Kind::string) && folded(type.text()) == "convolution";
}

class Rewriter {
public:
    Rewriter(const ScoreData& data, const RecordSettings& settings) : data_(data), settings_(settings) {}

    /// With `has_paths` it is an effect or the tags.
    std::string json_of(Node node, Edits edits = {}, std::string_view separator = ", ", bool has_paths = false) {
        if (node.is(Kind::string))
            return node.key() == Key::note ? json_string(node.text()) : literal_text(node.text());
        if (!node.is(Kind::list) && !node.is(Kind::object)) return std::string(node.text());
        if (has_paths && is_convolution(node)) edits[key_spelled("realtime")] = "true";
        std::string items;
        for (const Node child : node) {
            // A note may be nested up to the limit, which it would pass as part of an event in a scene.
            const bool nested_note =
                child.key() == Key::note && child.begin() != child.end() && node.key() != Key::buses;
            if (nested_note || edits.contains(child.key())) continue;
            const bool names_table = (child.key() == Key::cut || child.key() == Key::transcript) &&
                                     node.key() != Key::markers && node.key() != Key::sends && node.key() != Key::note;
            const bool path =
                child.is(Kind::string) &&
                (names_table ||
                 (has_paths && (child.key() == Key::file || child.key() == Key::cover || child.key() == Key::video)));
            const bool holds_paths = (node.key() == Key::effects && node.is(Kind::list)) || child.key() == Key::tags;
            const std::string value = path ? file(child) : json_of(child, {}, ", ", holds_paths);
            append_item(items, (node.is(Kind::object) ? literal_text(child.name()) + ": " : "") + value, separator);
        }
        for (const auto& [key, value] : edits) {
            if (!value.empty()) append_item(items, json_string(spelling(key)) + ": " + value, separator);
        }
        return node.is(Kind::list) ? '[' + items + ']' : '{' + items + '}';
    }

    std::string event(Node node, std::uint32_t tag, Edits edits = {}) {
        const EventHead head(node, data_.names.sounds);
        if (head.kind == use::kSetClip && !head.sound) edits[head.verb.key()] = file(head.verb);
        if (head.kind == use::kSetStream) edit_stream(head.verb, tag, edits);
        return json_of(node, std::move(edits));
    }

    std::string sounds() {
        const Sounds& sounds = data_.names.sounds;
        std::string items;
        for (std::uint32_t sound = 0; sound < sounds.size(); ++sound) {
            Edits edits;
            if (const Node files = sounds[sound].find(Key::file)) {
                std::string list;
                for (const Node name : files) append_item(list, file(name));
                edits[Key::file] = files.is(Kind::list) ? '[' + list + ']' : file(files);
            }
            append_item(items, literal_text(sounds.name(sound)) + ": " + json_of(sounds[sound], edits), ",\n  ");
        }
        return items.empty() ? "" : "{\n  " + items + '}';
    }

private:
    /// `path` is from the working folder. The file's own name stays, also if it is a link.
    [[nodiscard]] std::string from_record(const Path& path) const {
        std::error_code error;
        const Path folder =
            fs::proximate(fs::absolute(path).parent_path(), fs::absolute(settings_.folder / "."), error);
        const std::string text = text_of(error ? fs::absolute(path) : (folder / path.filename()).lexically_normal());
        return literal_text(text == "-" || data_.names.sounds.find(text) ? "./" + text : text);
    }

    const std::string& file(Node name) {
        const Path path = path_of(name.text());
        std::string& text = files_[std::string(name.text())];
        const bool stays = path.is_absolute() || data_.overrides.inputs.contains(name.text());
        if (text.empty()) text = stays ? literal_text(name.text()) : from_record(data_.folder / path);
        return text;
    }

    void edit_stream(Node source, std::uint32_t tag, Edits& edits) {
        const auto saved = settings_.streams.find(tag);
        if (saved == settings_.streams.end()) {
            if (source.text() != "-") edits[Key::stream] = file(source);
            return;
        }
        const auto put_word = [&](Key key, auto choice) {
            edits[key] =
                json_string(event_form().find(key, use::kStartStream)->words[static_cast<std::size_t>(choice)]);
        };
        const audio::StreamFormat& format = saved->second.format;
        edits[Key::stream] = from_record(saved->second.path);
        edits[Key::channels] = std::to_string(format.channels);
        edits[Key::rate] = std::to_string(format.rate.hz);
        put_word(Key::format, format.encoding);
        put_word(Key::resample, format.resampler);
        put_word(Key::underrun, format.fades ? Underrun::fade : Underrun::zero);
    }

    const ScoreData& data_;
    const RecordSettings& settings_;
    std::map<std::string, std::string> files_;
};

}  // namespace

void Record::compiled(std::uint32_t tag, std::shared_ptr<const Document> event, std::optional<RepeatSeeds> seeds) {
    lines_[tag] = {std::move(event), seeds};
}

void Record::applied(std::uint32_t tag, Frame frame) {
    const auto line = lines_.find(tag);
    if (line == lines_.end()) return;
    std::optional<RepeatSeeds>& seeds = line->second.seeds;
    applications_.push_back({tag, frame, seeds ? std::optional(seeds->next()) : std::nullopt});
}

std::string Record::text(const ScoreData& data, std::uint64_t seed, const RecordSettings& settings) const {
    Rewriter rewriter(data, settings);
    std::string events;
    for (std::uint32_t tag = 0; tag < data.document.event_count(); ++tag) {
        append_item(events, rewriter.event(data.document.event(tag), tag), ",\n  ");
    }
    for (const Application& application : applications_) {
        const Line& line = lines_.at(application.tag);
        Edits edits{{Key::at, frames_text(application.frame)},
                    {Key::live, "true"},
                    {Key::every, ""},
                    {Key::count, ""},
                    {Key::until, ""}};
        if (application.seed) edits[Key::seed] = std::to_string(*application.seed);
        append_item(events, rewriter.event(line.event->root(), application.tag, std::move(edits)), ",\n  ");
    }

    Edits edits{{Key::schema, ""},
                {Key::vars, ""},
                {Key::seed, std::to_string(seed)},
                {Key::duration, frames_text(settings.duration)},
                {Key::sounds, rewriter.sounds()},
                {Key::events, "[\n  " + events + ']'}};
    if (const std::optional<Rational>& fps = data.clock.fps; fps && !data.document.root().find(Key::fps)) {
        edits[Key::fps] = fmt::format("\"{}/{}\"", static_cast<std::int64_t>(fps->numerator()),
                                      static_cast<std::int64_t>(fps->denominator()));
    }
    if (data.overrides.layout) edits[Key::channels] = json_string(data.overrides.layout->name());
    // The record's duration is what was played, so `end` has to say where the scene's was.
    const Anchor& end = data.names.scene_end.anchor;
    if (end.state != Anchor::State::known || end.frames.nearest() != settings.duration) edits[Key::take] = "true";
    if (end.state == Anchor::State::known && end.frames != Rational(settings.duration) &&
        !data.names.markers.find("end")) {
        const Node markers = data.document.root().find(Key::markers);
        const std::string frames = fmt::format("\"{:.6f}smp\"", end.frames.to_double());
        edits[Key::markers] = markers ? rewriter.json_of(markers, {{Key::end, frames}}) : "{\"end\": " + frames + '}';
    }
    return rewriter.json_of(data.document.root(), std::move(edits), ",\n ") + '\n';
}

}  // namespace mixdown::scene
