#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

namespace mixdown::audio {

/// Cuts memory for samples out of huge pages. Faulting in small ones takes several times as long as reading a file.
/// Any thread may call it.
class SampleArena {
public:
    /// Unfilled, and on a cache line's edge. A slab is freed with the last of its pieces.
    std::shared_ptr<std::byte> take(std::size_t bytes);

private:
    std::mutex mutex_;
    std::shared_ptr<std::byte> slab_;
    std::size_t used_ = 0;
};

}  // namespace mixdown::audio
