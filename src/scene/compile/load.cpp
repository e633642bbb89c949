#include "scene/compile/load.h"

#include <algorithm>

#include "base/limits.h"
#include "platform/file.h"
#include "scene/compile/compiler.h"
#include "scene/json/syntax_advice.h"

namespace mixdown::scene {
namespace {

std::string read_scene(const platform::File& file, const std::string& name) {
    const auto refusal = [&](const std::string& message) { return SceneError({{name, 0, "", message}}); };
    const std::optional<platform::FileStatus> status = file ? file.status() : std::nullopt;
    if (!status) throw refusal("cannot read the scene: " + platform::last_error());
    if (status->size > limits::kSceneBytes) throw refusal(too_large());

    // One byte more than a file has shows its end. A pipe has no size, so it comes in pieces.
    constexpr std::size_t kPiece = std::size_t{1} << 16;
    std::string text;
    for (std::size_t wanted = status->size + 1;; wanted = kPiece) {
        const std::size_t had = text.size();
        text.resize(had + wanted);
        const std::optional<std::size_t> got = file.read(std::as_writable_bytes(std::span(text).subspan(had)));
        if (!got) throw refusal("cannot read the scene: " + platform::last_error());
        text.resize(had + *got);
        if (*got < wanted) return text;
        if (text.size() > limits::kSceneBytes) throw refusal(too_large());
    }
}

std::unique_ptr<ScoreData> parse_script(std::string text, const std::string& name, const Path& folder,
                                        const Overrides& overrides) {
    Document document = Document::parse(text, name);
    std::string().swap(text);  // Its memory is needed.
    return std::make_unique<ScoreData>(std::move(document), folder, overrides);
}

}  // namespace

std::unique_ptr<Score> load(const Path& path, const Overrides& overrides, audio::ClipLibrary& library) {
    const bool piped = path == "-";
    const std::string name = piped ? "standard input" : text_of(path);
    std::string text = read_scene(
        piped ? platform::File::standard(platform::StandardStream::input) : platform::File::open_to_read(path), name);
    std::unique_ptr<ScoreData> data = parse_script(std::move(text), name, path.parent_path(), overrides);
    data->from_standard_input = piped;
    return compile(std::move(data), library);
}

std::unique_ptr<Score> load_text(std::string text, const std::string& name, const Path& folder,
                                 const Overrides& overrides, audio::ClipLibrary& library) {
    return compile(parse_script(std::move(text), name, folder, overrides), library);
}

}  // namespace mixdown::scene
