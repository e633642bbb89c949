#pragma once

#include <cstdint>
#include <string>

#include "support/scratch_folder.h"

namespace mixdown::test {

/// A valid scene of about half a second, drawn from every feature of the format.
struct RandomScene {
    explicit RandomScene(std::uint64_t seed);
    /// The clips that such scenes play.
    static void write_clips(const ScratchFolder& folder);

    std::string events;
    std::string fields;
};

}  // namespace mixdown::test
