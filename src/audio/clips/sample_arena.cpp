#include "audio/clips/sample_arena.h"

#include <new>

#include "platform/machine.h"

namespace mixdown::audio {
namespace {

constexpr std::size_t kCacheLineBytes = 64;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
/// Pages that are never touched cost nothing, and glibc always gives a block of this size back to the system.
constexpr std::size_t kSlabBytes = 16 * kHugePageBytes;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::shared_ptr<std::byte> new_slab(std::size_t bytes) {
    constexpr std::align_val_t kAlignment{kHugePageBytes};
    auto* memory = static_cast<std::byte*>(::operator new(bytes, kAlignment));
    platform::prefer_huge_pages(memory, bytes);
    return {memory, [](std::byte* slab) { ::operator delete(slab, kAlignment); }};
}

}  // namespace

std::shared_ptr<std::byte> SampleArena::take(std::size_t bytes) {
    bytes = round_up(bytes, kCacheLineBytes);
    if (bytes > kSlabBytes / 4) return new_slab(bytes);
    const std::lock_guard lock(mutex_);
    if (!slab_ || bytes > kSlabBytes - used_) {
        slab_ = new_slab(kSlabBytes);
        used_ = 0;
    }
    used_ += bytes;
    return {slab_, slab_.get() + used_ - bytes};
}

}  // namespace mixdown::audio
