// Signals reach only Node's main thread, which runs none of this code. It is told what to remove instead.
#include "platform/signals.h"

#include <atomic>
#include <chrono>
#include <thread>

#include "platform/wasm/host.h"

namespace mixdown::platform {
namespace {

std::atomic<std::int32_t> cleanups_locked = 0;
thread_local int guard_depth = 0;

}  // namespace

std::vector<std::string> program_arguments(int count, char** arguments) { return {arguments + 1, arguments + count}; }

void prepare_program() { mixdown_host_share_lock(&cleanups_locked); }

SignalGuard::SignalGuard() {
    if (guard_depth++ > 0) return;
    while (cleanups_locked.exchange(1) != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

SignalGuard::~SignalGuard() {
    if (--guard_depth == 0) cleanups_locked = 0;
}

SignalCleanup::SignalCleanup(Path path, ProcessId process) : path_(std::move(path)), process_(process) {
    mixdown_host_note_cleanup(text_of(path_).c_str(), true);
}

SignalCleanup::~SignalCleanup() { mixdown_host_note_cleanup(text_of(path_).c_str(), false); }

FirstInterrupt::FirstInterrupt() = default;

FirstInterrupt::~FirstInterrupt() {}  // The other platforms have a handler to put back.

/// The first Ctrl-C ends the program, as any signal does.
bool FirstInterrupt::came() const { return false; }

}  // namespace mixdown::platform
