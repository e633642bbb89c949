#include "scene/load.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "audio/descriptor.h"
#include "base/limits.h"
#include "scene/compiler.h"
#include "scene/syntax_advice.h"

namespace mixdown::scene {
namespace {

std::string read_scene(const audio::Descriptor& file, const std::string& name) {
    const auto refusal = [&](const std::string& message) { return SceneError({{name, 0, "", message}}); };
    struct stat facts {};
    if (!file || fstat(file.number(), &facts) != 0) throw refusal("cannot read the scene: " + audio::system_cause());
    if (facts.st_size > limits::kSceneBytes) throw refusal(too_large());

    // One byte more than a file has shows its end. A pipe has no size, so it comes in pieces.
    constexpr std::size_t kPiece = std::size_t{1} << 16;
    std::string text;
    for (std::size_t wanted = facts.st_size + 1;; wanted = kPiece) {
        const std::size_t had = text.size();
        text.resize(had + wanted);
        const std::optional<std::size_t> got = file.read(std::as_writable_bytes(std::span(text).subspan(had)));
        if (!got) throw refusal("cannot read the scene: " + audio::system_cause());
        text.resize(had + *got);
        if (*got < wanted) return text;
        if (text.size() > limits::kSceneBytes) throw refusal(too_large());
    }
}

std::unique_ptr<Script> parse_script(std::string text, const std::string& name, const std::filesystem::path& folder,
                                     const Overrides& overrides) {
    Document document = Document::parse(text, name);
    std::string().swap(text);  // Its memory is needed.
    return std::make_unique<Script>(std::move(document), folder, overrides);
}

}  // namespace

std::unique_ptr<Score> load(const std::filesystem::path& path, const Overrides& overrides, audio::Library& library) {
    const bool piped = path == "-";
    const std::string name = piped ? "standard input" : path.string();
    std::string text = read_scene(
        piped ? audio::Descriptor::copy_of(STDIN_FILENO) : audio::Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        name);
    std::unique_ptr<Script> script = parse_script(std::move(text), name, path.parent_path(), overrides);
    script->from_standard_input = piped;
    return compile(std::move(script), library);
}

std::unique_ptr<Score> load_text(std::string text, const std::string& name, const std::filesystem::path& folder,
                                 const Overrides& overrides, audio::Library& library) {
    return compile(parse_script(std::move(text), name, folder, overrides), library);
}

}  // namespace mixdown::scene
