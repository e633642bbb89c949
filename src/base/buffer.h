// Sample memory, laid out for vector loops.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>

#include "base/units.h"

namespace mixdown {

/// A vector loop may run this many elements past the end of a Buffer, so that it needs no scalar tail.
inline constexpr Frames kOverrun = 64;

/// `count` as the size of an array of T. Throws std::bad_alloc if it is too large, as it can be in WebAssembly's 32
/// bits.
template <typename T>
std::size_t array_size(std::int64_t count) {
    if (count > static_cast<std::int64_t>(PTRDIFF_MAX / sizeof(T))) throw std::bad_alloc();
    return static_cast<std::size_t>(count);
}

/// A fixed array of numbers on a cache line's edge, with kOverrun zeros behind it.
template <typename T>
class Buffer {
public:
    struct Unfilled {};

    Buffer() = default;
    /// Filled with zeros.
    explicit Buffer(Frames size) : Buffer(size, Unfilled{}) { std::fill_n(data(), size, T{}); }
    /// For memory that is written before it is read: pages that are never used are never touched.
    Buffer(Frames size, Unfilled /*tag*/) : data_(new (kAlignment) T[array_size<T>(size + kOverrun)]), size_(size) {
        std::fill_n(data() + size, kOverrun, T{});
    }

    [[nodiscard]] Frames size() const { return size_; }
    [[nodiscard]] T* data() { return data_.get(); }
    [[nodiscard]] const T* data() const { return data_.get(); }
    [[nodiscard]] std::span<T> span() { return {data(), static_cast<std::size_t>(size_)}; }
    [[nodiscard]] std::span<const T> span() const { return {data(), static_cast<std::size_t>(size_)}; }
    T& operator[](Frame index) { return data_[index]; }
    const T& operator[](Frame index) const { return data_[index]; }

private:
    static constexpr std::align_val_t kAlignment{64};
    struct Free {
        void operator()(T* memory) const { ::operator delete[](memory, kAlignment); }
    };

    std::unique_ptr<T[], Free> data_;
    Frames size_ = 0;
};

/// A view of planar stereo inside Buffers. Code may read past its end, but must leave the values there as they are.
struct StereoBlock {
    float* left = nullptr;
    float* right = nullptr;
    Frames frames = 0;

    [[nodiscard]] StereoBlock part(Frames offset, Frames count) const { return {left + offset, right + offset, count}; }

    void clear() const {
        std::fill_n(left, frames, 0.0F);
        std::fill_n(right, frames, 0.0F);
    }

    void copy_from(StereoBlock source) const {
        std::copy_n(source.left, frames, left);
        std::copy_n(source.right, frames, right);
    }
};

class StereoBuffer {
public:
    StereoBuffer() = default;
    explicit StereoBuffer(Frames frames) : left_(frames), right_(frames) {}

    [[nodiscard]] Frames frames() const { return left_.size(); }
    [[nodiscard]] StereoBlock first(Frames count) { return {left_.data(), right_.data(), count}; }
    [[nodiscard]] StereoBlock block() { return first(frames()); }

private:
    Buffer<float> left_;
    Buffer<float> right_;
};

}  // namespace mixdown
