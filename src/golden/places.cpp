#include "golden/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "platform/file.h"
#include "scene/format/fields.h"

namespace mixdown::golden {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGoldenEnding = ".golden.json";

/// Stops the parser at a top-level "events", as a fault stops it too.
class EventsFinder final : public nlohmann::json::json_sax_t {
public:
    [[nodiscard]] bool only_includes_scenes() const { return includes_ && !foreign_; }

    bool key(std::string& name) override {
        if (depth_ != 1) return true;
        includes_ = includes_ || name == "include";
        foreign_ = foreign_ || scene::scene_form().find(scene::key_spelled(name), scene::use::kAny) == nullptr;
        return name != "events";
    }
    bool start_object(std::size_t /*size*/) override { return nest(1); }
    bool end_object() override { return nest(-1); }
    bool start_array(std::size_t /*size*/) override { return nest(1); }
    bool end_array() override { return nest(-1); }
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(std::int64_t /*value*/) override { return true; }
    bool number_unsigned(std::uint64_t /*value*/) override { return true; }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
    bool string(std::string& /*value*/) override { return true; }
    bool binary(nlohmann::json::binary_t& /*value*/) override { return true; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

private:
    bool nest(int by) {
        depth_ += by;
        return true;
    }

    std::int64_t depth_ = 0;
    bool includes_ = false;
    bool foreign_ = false;
};

bool may_be_scene(const Path& path) {
    const std::string name = lower_case(text_of(path.filename()));
    if (!name.ends_with(".json") || name.ends_with(kGoldenEnding)) return false;
    std::ifstream file(path, std::ios::binary);
    EventsFinder finder;
    return !nlohmann::json::sax_parse(file, &finder, nlohmann::json::input_format_t::json, true, true) ||
           finder.only_includes_scenes();
}

/// With the links in its folders followed, but not one that it is itself.
Path real_place(const Path& path) {
    Path whole = fs::absolute(path).lexically_normal();
    if (!whole.has_filename()) whole = whole.parent_path();
    return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

std::vector<Path> scenes_at(const Path& scene_or_folder) try {
    if (!fs::is_directory(scene_or_folder)) return {scene_or_folder};
    std::vector<Path> scenes;
    for (fs::recursive_directory_iterator entry(scene_or_folder), end; entry != end; ++entry) {
        if (text_of(entry->path().filename()).starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file() && may_be_scene(entry->path())) {
            scenes.push_back(entry->path().lexically_normal());
        }
    }
    if (scenes.empty()) {
        throw InputError(
            fmt::format(R"(no scene in "{}": it has no .json file with "events")", text_of(scene_or_folder)));
    }
    std::sort(scenes.begin(), scenes.end());
    return scenes;
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot search \"{}\": {}", text_of(scene_or_folder), error.code().message()));
}

}  // namespace

std::vector<Path> find_scenes(const std::vector<std::string>& scenes_or_folders) {
    std::vector<Path> scenes;
    std::set<Path> seen;
    for (const std::string& place : scenes_or_folders) {
        for (Path& scene : scenes_at(path_of(place))) {
            if (seen.insert(scene.lexically_normal()).second) scenes.push_back(std::move(scene));
        }
    }
    return scenes;
}

Path golden_path(const Path& scene, const Path& folder) try {
    if (scene == "-") throw InputError("a scene on standard input has no name to keep a golden under");
    // Through a link, a scene may lie under the parent by its name or by its real place.
    const Path named_folder = (fs::absolute(folder) / "").lexically_normal().parent_path();
    for (Path inside : {fs::absolute(scene).lexically_normal().lexically_relative(named_folder.parent_path()),
                        real_place(scene).lexically_relative(real_place(folder).parent_path())}) {
        if (inside.empty() || *inside.begin() == "..") continue;
        if (inside.extension() == ".json") inside.replace_extension();
        return (folder / inside) += kGoldenEnding;
    }
    throw InputError(fmt::format(R"("{}" is not under the parent of the golden folder "{}": choose one with --dir)",
                                 text_of(scene), text_of(folder)));
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot place the golden of \"{}\": {}", text_of(scene), error.code().message()));
}

std::vector<Path> orphaned_goldens(const std::vector<std::string>& scenes_or_folders, const Path& goldens) {
    std::set<Path> orphans;
    std::error_code absent;
    for (const std::string& place : scenes_or_folders) {
        if (!fs::is_directory(path_of(place), absent)) continue;
        const Path kept = golden_path(path_of(place) / "scene", goldens).parent_path();
        for (fs::recursive_directory_iterator entry(kept, absent), end; entry != end; entry.increment(absent)) {
            const std::string name = text_of(path_of(place) / entry->path().lexically_relative(kept));
            if (!name.ends_with(kGoldenEnding)) continue;
            const std::string scene = name.substr(0, name.size() - kGoldenEnding.size());
            if (!fs::is_regular_file(path_of(scene), absent) && !fs::exists(path_of(scene + ".json"), absent))
                orphans.insert(entry->path());
        }
    }
    return {orphans.begin(), orphans.end()};
}

std::optional<GoldenFile> read_golden(const Path& path) {
    const platform::File file = platform::File::open_to_read(path);
    if (!file && platform::last_error_is_missing()) return std::nullopt;
    const std::optional<platform::FileStatus> status = file ? file.status() : std::nullopt;
    std::string text(status ? static_cast<std::size_t>(status->size) : 0, '\0');
    const std::optional<std::size_t> count = status ? file.read(std::as_writable_bytes(std::span(text))) : std::nullopt;
    if (!count) throw InputError(fmt::format("cannot read \"{}\": {}", text_of(path), platform::last_error()));
    text.resize(*count);
    return from_json(text, text_of(path));
}

}  // namespace mixdown::golden
