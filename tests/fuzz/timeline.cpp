// Any text either is refused with a fault, or gives a scene that loads just as its printed form does.
#include "scene/import/timeline.h"
#include "scene/import/foreign_text.h"
#include "sealed.h"

namespace {

bool loads(mixdown::fuzz::Sealed& sealed, const std::string& text) try {
    mixdown::fuzz::rehearse(*sealed.load(text));
    return true;
} catch (const mixdown::SceneError& error) {
    mixdown::fuzz::require(!error.faults().empty());
    return false;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    const std::string text = fuzz::text_of(data, size);
    std::string printed;
    try {
        const scene::Document timeline = scene::parse_scene_or_timeline(text, "fuzz");
        if (!scene::is_timeline(timeline)) return 0;
        printed = scene::scene_text(scene::import_timeline(timeline, {.read_files = false}).scene);
    } catch (const InputError&) {
        return 0;
    }
    fuzz::Sealed sealed;
    fuzz::require(loads(sealed, text) == loads(sealed, printed));
    return 0;
}
