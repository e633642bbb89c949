// What WebAssembly has to ask of the JavaScript that runs it. host.js has these functions.
#pragma once

#include <cstddef>

extern "C" {

/// Runs a program to its end. `arguments` are `size` bytes, with a NUL after each argument, and the other three are
/// descriptors. It gives the exit status, or minus the signal that ended the program, or one of the values below.
int mixdown_host_run(const char* arguments, std::size_t size, int input, int output, int errors);

/// Writes the name of an open file if it has one that fits, and gives its length or else 0.
std::size_t mixdown_host_name_of(int descriptor, char* name, std::size_t room);

/// Tells the `mixdown` command of a file that a signal should remove, or should no longer remove.
void mixdown_host_note_cleanup(const char* path, bool wanted);

/// Tells it of a 32-bit lock, 1 while it is held, that it has to take before it removes them.
void mixdown_host_share_lock(void* lock);
}

namespace mixdown::platform {

inline constexpr int kHostLacksProgram = -1000;
inline constexpr int kHostCannotRun = -1001;
inline constexpr int kHostIsBrowser = -1002;

}  // namespace mixdown::platform
