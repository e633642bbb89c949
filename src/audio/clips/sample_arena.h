#pragma once

#include <cstddef>
#include <memory>

namespace mixdown::audio {

/// Cuts memory for samples out of huge pages. Faulting in small ones takes several times as long as reading a file.
class SampleArena {
public:
    /// Unfilled, and on a cache line's edge. A slab is freed with the last of its pieces.
    std::shared_ptr<std::byte> take(std::size_t bytes);

private:
    std::shared_ptr<std::byte> slab_;
    std::size_t used_ = 0;
};

}  // namespace mixdown::audio
