// Whatever control lines are taken, their record is a scene that loads.
#include "scene/control/control_compiler.h"

#include <sstream>

#include "sealed.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    fuzz::Sealed sealed;
    const auto score = sealed.load(R"({"fps": 24, "bpm": 120, "markers": {"m": 1}, "vars": {"x": "a"},
        "sounds": {"hit": {"file": ["a", "b"], "max_voices": 2}}, "buses": {"hall": {"parent": "effects"}},
        "events": [{"play": "a", "id": "v"}, {"at": 1, "set": "music", "sends": {"hall": 1}}]})");
    scene::ControlCompiler control(*score, sealed.library, true);
    std::multimap<Frame, std::uint32_t> applications;
    std::istringstream lines(fuzz::text_of(data, size));
    Frame now = 0;
    for (std::string line; std::getline(lines, line); now += 1000) {
        try {
            scene::ControlEvent event = control.compile(line, now);
            for (int repeat = 0; repeat < 3 && event.due() < 100'000; ++repeat, event.take()) {
                fuzz::require(event.due() >= now);
                applications.emplace(event.due(), event.tag);
            }
        } catch (const SceneError& error) {
            fuzz::require(!error.faults().empty());
        }
    }
    for (const auto& [frame, tag] : applications) control.applied(tag, frame);
    fuzz::require(sealed.load(control.record({.duration = 100'000}))->duration == 100'000);
    return 0;
}
