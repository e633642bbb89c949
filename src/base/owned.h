#pragma once

#include <memory>

namespace mixdown {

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

/// A C library's value, zeroed at first, with the function that frees what it points to.
template <typename T, auto Clear>
struct Cleared {
    Cleared() = default;
    Cleared(const Cleared&) = delete;
    Cleared& operator=(const Cleared&) = delete;
    ~Cleared() { Clear(&value); }

    T value{};
};

}  // namespace mixdown
