// The linker sends calls of strtod() here. The C library's own works in 128-bit floats, which WebAssembly has to
// emulate, and the JSON parser calls it for every number. Both round correctly, so they agree.
#include <fast_float/fast_float.h>

#include <cstring>

extern "C" double __real_strtod(const char* text, char** end);  // NOLINT(readability-identifier-naming)

extern "C" double __wrap_strtod(const char* text, char** end) {  // NOLINT(readability-identifier-naming)
    const char* last = text + std::strlen(text);
    double value = 0;
    const auto [stop, error] = fast_float::from_chars(text, last, value);
    if (error != std::errc() || stop != last) return __real_strtod(text, end);
    if (end != nullptr) *end = const_cast<char*>(stop);
    return value;
}
