#include "scene/compose/includes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.h"
#include "base/text.h"
#include "platform/file.h"
#include "scene/format/object.h"
#include "scene/format/tables.h"
#include "scene/import/foreign_text.h"
#include "scene/import/timeline.h"

namespace mixdown::scene {
namespace {

std::optional<platform::FileId> id_of(const Path& path) {
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    return status ? std::optional(status->id) : std::nullopt;
}

bool is_path(Node node) {
    return node.is(Kind::string) && !node.text().empty() && node.text() != "-" &&
           node.text().find('\0') == std::string_view::npos;
}

TimelineOptions timeline_options(const ComposeOptions& options, const Path& folder) {
    return {.folder = folder,
            .media = options.media,
            .base = folder,
            .read_files = options.read_files,
            .threads = options.threads};
}

Document imported(const Document& timeline, const TimelineOptions& options, std::vector<Fault>& warnings) {
    ImportedScene result = import_timeline(timeline, options);
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    return std::move(result.scene);
}

/// One entry of `include`. Its paths count from the top file's folder.
struct Inclusion {
    Path file;
    std::optional<Path> media;
    std::optional<bool> sound;
};

class PartGatherer {
public:
    PartGatherer(const ComposeOptions& options, Vars& vars, std::vector<SourceFile>& sources)
        : options_(options), folder_(options.folder), vars_(vars), sources_(sources) {}

    std::deque<ScenePart> gather(Document top, std::vector<Fault>& warnings) {
        const std::optional<platform::FileId> id = id_of(path_of(top.name()));
        descend({std::move(top), {}}, id);
        // Only now is the scene's rate known.
        for (auto& [part, options] : timelines_) {
            options.rate = rate_;
            parts_[part].document = imported(parts_[part].document, options, warnings);
        }
        return std::move(parts_);
    }

private:
    struct Ancestor {
        std::optional<platform::FileId> id;
        std::string name;
    };

    void descend(ScenePart part, std::optional<platform::FileId> id) {
        ancestors_.push_back({id, part.document.name()});
        // A path may use the vars of its own file, and of those above it.
        const std::vector<std::string> declared = vars_.declare(part.document);
        Expansion reader(vars_, part);
        const Node root = part.document.root();
        if (!root.is(Kind::object)) reader.refuse("a scene is one JSON object");
        const auto follow = [&](Node item) { reader.resolve(item, [&](Node entry) { include(part, reader, entry); }); };
        if (const Node list = root.find(Key::include)) {
            reader.resolve(list, [&](Node items) {
                if (!items.is(Kind::list)) return follow(items);
                for (const Node item : items) follow(item);
            });
        }
        note_rate(reader, root.find(Key::rate));
        reader.finish();
        vars_.forget(declared);
        ancestors_.pop_back();
        parts_.push_back(std::move(part));
    }

    /// The highest file that has one comes last. Faults are left to the scene's compiler.
    void note_rate(Expansion& reader, Node written) {
        if (!written) return;
        const Diagnostics::Trial muted(reader.faults());
        const Document rate = reader.evaluate(written, scene_form().find(Key::rate, use::kAny));
        const double hz = rate.root().is(Kind::number) ? to_number(rate.root().text()).value_or(0) : 0;
        if (kRates.holds(hz)) rate_.hz = static_cast<std::int32_t>(hz);
    }

    void include(const ScenePart& from, Expansion& reader, Node entry) {
        if (entry.is(Kind::null)) return;
        const std::uint64_t errors = reader.faults().error_count();
        // With the field, the paths in an object come back as counted from the top file's folder, but for `media`.
        const Document value = reader.evaluate(entry, scene_form().find(Key::include, use::kAny));
        if (reader.faults().error_count() != errors) return;
        Inclusion inclusion;
        try {
            inclusion = read_inclusion(value, from.folder);
        } catch (const SceneError& error) {
            for (const Fault& fault : error.faults()) refuse_in(reader, entry, fault);
            return;
        }
        try {
            open(inclusion);
        } catch (const SceneError&) {
            throw;
        } catch (const InputError& error) {
            refuse_in(reader, entry, {.message = error.what()});
        }
    }

    /// Reports a fault of the entry's value at the member that it was written in.
    static void refuse_in(Expansion& reader, Node entry, const Fault& fault) {
        Node place = entry;
        for (const Node member : entry) {
            if (fault.pointer == '/' + std::string(member.name())) place = member;
        }
        reader.resolve(place, [&](Node /*value*/) { reader.refuse(fault.message); });
    }

    /// Throws SceneError.
    [[nodiscard]] Inclusion read_inclusion(const Document& value, const Path& folder) const {
        const Node root = value.root();
        if (is_path(root)) return {shortened(folder / path_of(root.text()))};
        Diagnostics faults(value);
        Object written(root.is(Kind::object) ? root : Node(), include_form(), faults);
        written.check(use::kAny, "an include");
        const std::optional<bool> sound = written[Key::sound].flag();
        const Node file = written[Key::file].node;
        const Node media = written[Key::media].node;
        if (!is_path(file)) {
            faults.error(file ? file : root, written.node() && !file ? R"(an include needs a "file")"
                                                                     : "expected the path of a scene or a timeline");
        }
        if (media && !is_path(media)) faults.error(media, "expected the path of a folder");
        faults.throw_if_failed();
        return {shortened(path_of(file.text())), media ? std::optional(folder / path_of(media.text())) : std::nullopt,
                sound};
    }

    /// Without steps such as "kit/..", unless they lead somewhere else through a link.
    [[nodiscard]] Path shortened(const Path& path) const {
        const Path normal = path.lexically_normal();
        return id_of(folder_ / normal.parent_path() / ".") == id_of(folder_ / path.parent_path() / ".") ? normal : path;
    }

    void open(const Inclusion& inclusion) {
        const Path path = folder_ / inclusion.file;
        const std::optional<platform::FileId> id = id_of(path);
        if (id) refuse_cycle(*id);
        if (id && !seen_.insert(*id).second) return;
        if (std::ssize(ancestors_) > limits::kIncludeDepth)
            throw InputError(fmt::format("includes go deeper than {}, which is the limit", limits::kIncludeDepth));
        if (std::ssize(seen_) > limits::kIncludes)
            throw InputError(fmt::format("more than {} files are included, which is the limit", limits::kIncludes));

        const std::string text = read_scene_or_timeline(path, in_quotes(text_of(path)));
        bytes_ += std::ssize(text);
        if (bytes_ > limits::kSceneBytes) {
            throw InputError(fmt::format("the included files come to more than {} MiB, which is the limit",
                                         limits::kSceneBytes >> 20));
        }
        sources_.push_back(source_file(path, text));
        ScenePart part{parse_scene_or_timeline(text, text_of(path)), inclusion.file.parent_path()};
        if (is_timeline(part.document)) return add_timeline(std::move(part), inclusion);
        if (inclusion.media || inclusion.sound)
            throw InputError(
                fmt::format(R"("media" and "sound" are for a timeline, and {} is a scene)", in_quotes(text_of(path))));
        descend(std::move(part), id);
    }

    void add_timeline(ScenePart part, const Inclusion& inclusion) {
        TimelineOptions options = timeline_options(options_, folder_ / part.folder);
        if (inclusion.media) options.media.push_back(folder_ / *inclusion.media);
        options.sound = inclusion.sound.value_or(true);
        options.included = true;
        // Its paths are written as the top file would write them.
        options.base = folder_;
        part.folder.clear();
        timelines_.emplace_back(parts_.size(), std::move(options));
        parts_.push_back(std::move(part));
    }

    void refuse_cycle(platform::FileId id) const {
        std::vector<std::string> cycle;
        for (const Ancestor& ancestor : ancestors_) {
            if (ancestor.id == id || !cycle.empty()) cycle.push_back(ancestor.name);
        }
        if (cycle.empty()) return;
        throw InputError(fmt::format("the includes make a cycle: {} -> {}", fmt::join(cycle, " -> "), cycle.front()));
    }

    const ComposeOptions& options_;
    const Path& folder_;
    Vars& vars_;
    std::vector<SourceFile>& sources_;
    std::deque<ScenePart> parts_;
    std::vector<std::pair<std::size_t, TimelineOptions>> timelines_;  ///< The parts that are not yet scenes.
    SampleRate rate_;
    std::vector<Ancestor> ancestors_;
    std::set<platform::FileId> seen_;
    std::int64_t bytes_ = 0;
};

}  // namespace

std::string read_scene_or_timeline(const Path& path, std::string_view what) try {
    return read_source(path, what);
} catch (const InputError&) {
    // An AAF file with its media is too large, and a bundle is a folder.
    const std::string advice = conversion_advice(text_of(path), "");
    if (advice.empty() || !id_of(path)) throw;
    throw SceneError({{text_of(path), 0, "", advice}});
}

Document scene_of_timeline(const Document& timeline, const ComposeOptions& options, std::vector<Fault>& warnings) {
    return imported(timeline, timeline_options(options, options.folder), warnings);
}

std::deque<ScenePart> gather_parts(Document top, const ComposeOptions& options, Vars& vars,
                                   std::vector<SourceFile>& sources, std::vector<Fault>& warnings) {
    return PartGatherer(options, vars, sources).gather(std::move(top), warnings);
}

}  // namespace mixdown::scene
