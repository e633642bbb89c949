#pragma once

#include <memory>

namespace mixdown::audio {

template <auto Release>
struct Releaser {
    template <typename T>
    void operator()(T* object) const {
        Release(object);
    }
};

/// A C library's object, with the function that frees it.
template <typename T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

/// A C library's struct, zeroed at first, with the function that frees what it points to.
template <typename T, auto Clear>
struct Cleared : T {
    Cleared() : T{} {}
    Cleared(const Cleared&) = delete;
    Cleared& operator=(const Cleared&) = delete;
    ~Cleared() { Clear(this); }
};

}  // namespace mixdown::audio
