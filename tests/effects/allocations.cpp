// The linker sends calls of operator new through here. Unlike replacing it, that leaves the sanitizers their own.
#include "effects/allocations.h"

#include <cstddef>
#include <new>

namespace mixdown::test {
namespace {

thread_local std::int64_t allocation_count = 0;

}  // namespace

void* real_new(std::size_t size) __asm__("__real__Znwm");
void* counted_new(std::size_t size) __asm__("__wrap__Znwm");
void* real_aligned_new(std::size_t size, std::align_val_t alignment) __asm__("__real__ZnamSt11align_val_t");
void* counted_aligned_new(std::size_t size, std::align_val_t alignment) __asm__("__wrap__ZnamSt11align_val_t");

void* counted_new(std::size_t size) {
    ++allocation_count;
    return real_new(size);
}

void* counted_aligned_new(std::size_t size, std::align_val_t alignment) {
    ++allocation_count;
    return real_aligned_new(size, alignment);
}

std::int64_t allocations_in(FunctionRef<void()> body) {
    const std::int64_t before = allocation_count;
    body();
    return allocation_count - before;
}

}  // namespace mixdown::test
