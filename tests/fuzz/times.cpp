// Any text either is refused, or is a place on the timeline that moves by just what is added to it.
#include "base/limits.h"
#include "sealed.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    static fuzz::Sealed sealed;
    static const auto score =
        sealed.load(R"({"rate": 44100, "fps": 29.97, "bpm": 133.3, "start_timecode": "00:59:58;00",
        "markers": {"m": 1.5, "act-2": "m + 7f"}, "events": [{"play": "b", "id": "v", "at": "3beat"}]})");
    const std::string text = fuzz::text_of(data, size);
    try {
        const Frame place = score->place(text);
        fuzz::require(place >= 0 && place <= limits::kSeconds * 44'100);
        fuzz::require(score->place(text + " + 3smp") == place + 3);
    } catch (const SceneError& error) {
        fuzz::require(!error.faults().empty());
    }
    return 0;
}
