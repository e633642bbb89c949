// Any text either is refused with a fault, or can be mixed.
#include "sealed.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    fuzz::Sealed sealed;
    try {
        fuzz::rehearse(*sealed.load(fuzz::text_of(data, size)));
    } catch (const SceneError& error) {
        fuzz::require(!error.faults().empty());
    }
    return 0;
}
