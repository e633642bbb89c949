// What the standard library does not say about threads.
#pragma once

#include <thread>

namespace mixdown::platform {

/// WebAssembly has no device, and cannot watch a pipe without stopping all its threads' files.
#ifdef __EMSCRIPTEN__
inline constexpr bool kCanPlayLive = false;
#else
inline constexpr bool kCanPlayLive = true;
#endif

/// The cores that this process can keep busy, given its affinity and its container's quota. At least 1.
int usable_cores();

/// A system may queue a new thread behind its busy parent for 10 to 20 ms, which is a third of a short render. This
/// moves it to another core now, and then lets it run anywhere again.
void start_on_another_core(std::thread& thread);

/// Asks for real-time scheduling of the calling thread. A refusal is no fault.
void ask_for_real_time();

}  // namespace mixdown::platform
