#include "platform/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>

#ifdef __linux__
#include "platform/posix/cpu_quota.h"
#endif

namespace mixdown::platform {

#ifdef __linux__

int usable_cores() {
    static const int cores = [] {
        cpu_set_t allowed;
        const int present = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? CPU_COUNT(&allowed)
                                : static_cast<int>(std::thread::hardware_concurrency());
        return std::max(std::min(present, cpu_quota("/").value_or(present)), 1);
    }();
    return cores;
}

void start_on_another_core(std::thread& thread) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

#else

int usable_cores() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1); }

void start_on_another_core(std::thread& /*thread*/) {}

#endif

void ask_for_real_time() {
    int policy = 0;
    sched_param parameters{};
    if (pthread_getschedparam(pthread_self(), &policy, &parameters) != 0 || policy != SCHED_OTHER) return;
    parameters.sched_priority = sched_get_priority_min(SCHED_RR);
    pthread_setschedparam(pthread_self(), SCHED_RR, &parameters);
}

}  // namespace mixdown::platform
