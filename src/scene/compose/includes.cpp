#include "scene/compose/includes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.h"
#include "base/text.h"
#include "platform/file.h"
#include "scene/format/object.h"

namespace mixdown::scene {
namespace {

std::optional<platform::FileId> id_of(const Path& path) {
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    return status ? std::optional(status->id) : std::nullopt;
}

class PartGatherer {
public:
    PartGatherer(const Path& folder, Vars& vars, std::vector<SourceFile>& sources)
        : folder_(folder), vars_(vars), sources_(sources) {}

    std::deque<ScenePart> gather(Document top) {
        const std::optional<platform::FileId> id = id_of(path_of(top.name()));
        descend({std::move(top), {}}, id);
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
        reader.finish();
        vars_.forget(declared);
        ancestors_.pop_back();
        parts_.push_back(std::move(part));
    }

    void include(const ScenePart& from, Expansion& reader, Node entry) {
        if (entry.is(Kind::null)) return;
        const std::uint64_t gaps = reader.faults().gaps();
        const Document name = reader.evaluate(entry, nullptr);
        if (reader.faults().gaps() != gaps) return;
        const std::string_view text = name.root().is(Kind::string) ? name.root().text() : "";
        if (text.empty() || text == "-" || text.find('\0') != std::string_view::npos)
            return reader.refuse("expected the path of a scene");
        try {
            open(shortened(from.folder / path_of(text)));
        } catch (const SceneError&) {
            throw;
        } catch (const InputError& error) {
            reader.refuse(error.what());
        }
    }

    /// Without steps such as "kit/..", unless they lead somewhere else through a link.
    [[nodiscard]] Path shortened(const Path& path) const {
        const Path normal = path.lexically_normal();
        return id_of(folder_ / normal.parent_path() / ".") == id_of(folder_ / path.parent_path() / ".") ? normal : path;
    }

    /// `relative` is from the top file's folder.
    void open(const Path& relative) {
        const Path path = folder_ / relative;
        const std::optional<platform::FileId> id = id_of(path);
        if (id) refuse_cycle(*id);
        if (id && !seen_.insert(*id).second) return;
        if (std::ssize(ancestors_) > limits::kIncludeDepth)
            throw InputError(fmt::format("includes go deeper than {}, which is the limit", limits::kIncludeDepth));
        if (std::ssize(seen_) > limits::kIncludes)
            throw InputError(fmt::format("more than {} files are included, which is the limit", limits::kIncludes));

        const std::string text = read_source(path, in_quotes(text_of(path)));
        if ((bytes_ += std::ssize(text)) > limits::kSceneBytes) {
            throw InputError(fmt::format("the included files come to more than {} MiB, which is the limit",
                                         limits::kSceneBytes >> 20));
        }
        sources_.push_back(source_file(path, text));
        descend({Document::parse(text, text_of(path)), relative.parent_path()}, id);
    }

    void refuse_cycle(platform::FileId id) const {
        std::vector<std::string> cycle;
        for (const Ancestor& ancestor : ancestors_) {
            if (ancestor.id == id || !cycle.empty()) cycle.push_back(ancestor.name);
        }
        if (cycle.empty()) return;
        throw InputError(fmt::format("the includes make a cycle: {} -> {}", fmt::join(cycle, " -> "), cycle.front()));
    }

    const Path& folder_;
    Vars& vars_;
    std::vector<SourceFile>& sources_;
    std::deque<ScenePart> parts_;
    std::vector<Ancestor> ancestors_;
    std::set<platform::FileId> seen_;
    std::int64_t bytes_ = 0;
};

}  // namespace

std::deque<ScenePart> gather_parts(Document top, const Path& folder, Vars& vars, std::vector<SourceFile>& sources) {
    return PartGatherer(folder, vars, sources).gather(std::move(top));
}

}  // namespace mixdown::scene
