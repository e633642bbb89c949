// Any text either is refused, or is a golden that can be explained and that reads back as it is written.
#include "golden/golden.h"

#include <cstdlib>

#include "base/errors.h"
#include "golden/explain.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    golden::Golden read;
    try {
        read = golden::from_json({reinterpret_cast<const char*>(data), size}, "fuzz");
    } catch (const InputError&) {
        return 0;
    }
    if (golden::explain(read, {}).empty() || golden::explain({}, read).empty()) std::abort();
    if (golden::from_json(golden::to_json(read), "again") != read) std::abort();
    return 0;
}
