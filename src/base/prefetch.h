#pragma once

namespace mixdown {

/// Asks for the memory from `begin` up to `end` to be brought into the cache, without waiting for it.
inline void prefetch(const void* begin, const void* end) {
    constexpr int kCacheLine = 64;
    for (const auto* at = static_cast<const char*>(begin); at < end; at += kCacheLine) __builtin_prefetch(at);
}

}  // namespace mixdown
