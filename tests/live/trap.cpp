#include "trap.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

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

// The linker sends every call of NAME to __wrap_NAME: see extras.cmake.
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

// So that what the standard library's own code allocates is seen too.
namespace {

[[gnu::noinline]] void* trapped_new(size_t size, std::align_val_t alignment = std::align_val_t{16}) noexcept {
    note_offence("new");
    void* memory = nullptr;
    return posix_memalign(&memory, std::max<size_t>(static_cast<size_t>(alignment), 16), size) == 0 ? memory : nullptr;
}

[[gnu::noinline]] void trapped_delete(void* memory) noexcept {
    if (memory != nullptr) note_offence("delete");
    __real_free(memory);
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

#define TRAP_OPERATORS(New, Delete)                                                                        \
    void* operator New(size_t size) { return or_throw(trapped_new(size)); }                                \
    void* operator New(size_t size, std::align_val_t align) { return or_throw(trapped_new(size, align)); } \
    void* operator New(size_t size, const std::nothrow_t&) noexcept { return trapped_new(size); }          \
    void operator Delete(void* memory) noexcept { trapped_delete(memory); }                                \
    void operator Delete(void* memory, size_t) noexcept { trapped_delete(memory); }                        \
    void operator Delete(void* memory, std::align_val_t) noexcept { trapped_delete(memory); }              \
    void operator Delete(void* memory, size_t, std::align_val_t) noexcept { trapped_delete(memory); }

TRAP_OPERATORS(new, delete)
TRAP_OPERATORS(new[], delete[])
// NOLINTEND
