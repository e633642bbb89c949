// File descriptors, and the system calls on them with their retries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace mixdown::audio {

/// What errno says, in lower case.
std::string system_cause();

/// Owns a descriptor, or none. After a failure errno has the cause.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    /// A second descriptor for an open file, such as standard output.
    static Descriptor copy_of(int number);

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

    /// Fills `to` unless the file ends first, from `offset` or else from where the file stands.
    [[nodiscard]] std::optional<std::size_t> read(std::span<std::byte> to,
                                                  std::optional<std::int64_t> offset = {}) const;
    /// Waits for at least one byte, and gives 0 at the end.
    [[nodiscard]] std::optional<std::size_t> read_some(std::span<std::byte> to,
                                                       std::optional<std::int64_t> offset = {}) const;
    [[nodiscard]] bool write(std::span<const std::byte> bytes, std::optional<std::int64_t> offset = {}) const;
    /// Both, one after the other, in one system call.
    [[nodiscard]] bool write_joined(std::span<const std::byte> first, std::span<const std::byte> second) const;
    /// Allocates a file's first `bytes`, which makes writing them quicker. False only if the disk has no room.
    [[nodiscard]] bool reserve(std::int64_t bytes) const;
    /// Some file systems report a failed write only now.
    bool close();

private:
    int number_ = -1;
};

}  // namespace mixdown::audio
