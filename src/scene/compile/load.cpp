#include "scene/compile/load.h"

#include "scene/compile/compiler.h"
#include "scene/compose/includes.h"
#include "scene/import/foreign_text.h"

namespace mixdown::scene {
namespace {

std::unique_ptr<ScoreData> parse_script(std::string text, const std::string& name, const Path& folder,
                                        const Overrides& overrides) {
    Document document = parse_scene_or_timeline(text, name);
    std::string().swap(text);  // Its memory is needed.
    return std::make_unique<ScoreData>(std::move(document), folder, overrides);
}

}  // namespace

std::string read_scene(const Path& path) try {
    return read_scene_or_timeline(path, "the scene");
} catch (const InputError& error) {
    throw SceneError({{name_of_source(path), 0, "", error.what()}});
}

std::unique_ptr<Score> load(const Path& path, const Overrides& overrides, audio::ClipLibrary& library) {
    std::unique_ptr<ScoreData> data =
        parse_script(read_scene(path), name_of_source(path), path.parent_path(), overrides);
    data->standard_input_taken |= path == "-";
    return compile(std::move(data), library);
}

std::unique_ptr<Score> load_text(std::string text, const std::string& name, const Path& folder,
                                 const Overrides& overrides, audio::ClipLibrary& library) {
    return compile(parse_script(std::move(text), name, folder, overrides), library);
}

}  // namespace mixdown::scene
