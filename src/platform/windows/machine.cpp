// machine.h and threads.h. Windows needs no advice on pages, nor on where to start a thread.
#include "platform/machine.h"

#include <algorithm>
#include <bit>

#include "platform/threads.h"
#include "platform/windows/system.h"

namespace mixdown::platform {

bool cpu_has_sve() { return false; }

void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

int usable_cores() {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return std::max(allowed != 0 ? std::popcount(allowed) : static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void start_on_another_core(std::thread& /*thread*/) {}

void ask_for_real_time() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL); }

}  // namespace mixdown::platform
