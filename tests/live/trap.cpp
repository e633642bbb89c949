#include "trap.h"

#include <pthread.h>
#include <unistd.h>

namespace {

thread_local const char* first_offence = nullptr;

void note_offence(const char* what) {
    if (first_offence == nullptr) first_offence = what;
}

}  // namespace

const char* mixdown::test::forbidden_in(FunctionRef<void()> job) {
    first_offence = nullptr;
    job();
    return first_offence != nullptr ? first_offence : "";
}

// extras.cmake has the linker send every call of each NAME below to __wrap_NAME.
// NOLINTBEGIN
#define TRAP(Result, name, parameters, arguments) \
    extern "C" Result __real_##name parameters;   \
    extern "C" Result __wrap_##name parameters {  \
        note_offence(#name);                      \
        return __real_##name arguments;           \
    }

TRAP(void*, malloc, (size_t size), (size))
TRAP(void*, calloc, (size_t count, size_t size), (count, size))
TRAP(void*, realloc, (void* memory, size_t size), (memory, size))
TRAP(void, free, (void* memory), (memory))
TRAP(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
TRAP(int, __cxa_guard_acquire, (void* guard), (guard))
TRAP(ssize_t, read, (int file, void* to, size_t count), (file, to, count))
TRAP(ssize_t, pread, (int file, void* to, size_t count, off_t at), (file, to, count, at))
TRAP(ssize_t, write, (int file, const void* from, size_t count), (file, from, count))
TRAP(long, syscall, (long number, long a, long b, long c, long d, long e, long f), (number, a, b, c, d, e, f))

// Operator new and operator delete: plain, array and aligned, and sized.
TRAP(void*, _Znwm, (size_t size), (size))
TRAP(void*, _Znam, (size_t size), (size))
TRAP(void*, _ZnwmRKSt9nothrow_t, (size_t size, const void* tag), (size, tag))
TRAP(void*, _ZnwmSt11align_val_t, (size_t size, size_t alignment), (size, alignment))
TRAP(void*, _ZnamSt11align_val_t, (size_t size, size_t alignment), (size, alignment))
TRAP(void, _ZdlPv, (void* memory), (memory))
TRAP(void, _ZdaPv, (void* memory), (memory))
TRAP(void, _ZdlPvm, (void* memory, size_t size), (memory, size))
TRAP(void, _ZdlPvSt11align_val_t, (void* memory, size_t alignment), (memory, alignment))
TRAP(void, _ZdaPvSt11align_val_t, (void* memory, size_t alignment), (memory, alignment))
TRAP(void, _ZdlPvmSt11align_val_t, (void* memory, size_t size, size_t alignment), (memory, size, alignment))
// NOLINTEND
