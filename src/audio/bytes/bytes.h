// Read-only bytes that any thread can reach by position, wherever they are kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/paths.h"

namespace mixdown::audio {

class ByteSource {
public:
    virtual ~ByteSource() = default;
    /// Fills all of `to`, or throws.
    virtual void read_at(std::int64_t offset, std::span<std::byte> to) const = 0;
};

/// A stretch of a source, with the name that messages give it.
struct Bytes {
    std::shared_ptr<const ByteSource> source;
    std::int64_t offset = 0;
    std::int64_t size = 0;
    std::string name;

    /// A regular file that is not empty. However many are open, they share a few descriptors.
    static Bytes of_file(const Path& path);
    static Bytes copy_of(std::span<const std::byte> memory, const std::string& name);

    /// Like the two below, it stops short at the end.
    [[nodiscard]] Bytes part(std::int64_t at, std::int64_t count) const;
    std::size_t read(std::int64_t at, std::span<std::byte> to) const;
    [[nodiscard]] std::string text(std::int64_t at, std::size_t count) const;
    /// Throws InputError if the file has been rewritten since it was opened, as every read does.
    void check_unchanged() const { static_cast<void>(text(0, 1)); }
};

/// An unsigned number from all of `bytes`.
std::uint64_t little_endian(std::string_view bytes);
std::uint64_t big_endian(std::string_view bytes);

/// `"name" text`: the form of every message about a file.
std::string about(const std::string& name, std::string_view text);
[[noreturn]] void throw_unreadable(const std::string& name, std::string_view cause);

/// The cause of the last failure to open `path`, with advice if it has a "~" that no shell has expanded.
std::string why_unopened(const Path& path);

/// Bytes as a C library's callbacks take them. An exception cannot pass through those, so it waits for check().
class ByteCursor {
public:
    explicit ByteCursor(Bytes bytes) : bytes_(std::move(bytes)) {}

    /// Gives 0 at the end and after a failure.
    std::size_t read(void* to, std::size_t count) noexcept;
    /// As lseek() does.
    std::int64_t seek(std::int64_t offset, int whence) noexcept;
    void check() const;

    [[nodiscard]] std::int64_t position() const { return position_; }
    [[nodiscard]] const Bytes& bytes() const { return bytes_; }

private:
    Bytes bytes_;
    std::int64_t position_ = 0;
    std::vector<std::byte> buffer_;  ///< Saves a system call for each field of a header.
    std::int64_t buffer_start_ = 0;
    std::exception_ptr failure_;
};

}  // namespace mixdown::audio
