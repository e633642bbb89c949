// Any text either is refused, or is a golden that can be explained and that reads back as it is written.
#include "golden/golden.h"

#include <cstdlib>

#include "base/errors.h"
#include "golden/explain.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    golden::GoldenFile read;
    try {
        read = golden::from_json({reinterpret_cast<const char*>(data), size}, "fuzz");
    } catch (const InputError&) {
        return 0;
    }
    if (const auto* one = std::get_if<golden::Golden>(&read)) {
        golden::Golden other{.rate = one->rate, .outline = golden::Outline{{"cue", "a", 0, 1}}};
        if (golden::explain(*one, other).empty() || golden::explain(other, *one).empty()) std::abort();
    }
    const std::string text = golden::to_json(read);
    const golden::GoldenFile again = golden::from_json(text, "again");
    if (!golden::differences(read, again).empty() || golden::to_json(again) != text) std::abort();
    return 0;
}
