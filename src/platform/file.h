// Open files and what the system knows about a path. After a failure, last_error() has the cause.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/paths.h"

namespace mixdown::platform {

/// Why this thread's last call failed, in lower case.
std::string last_error();
/// Whether it failed because there is no such file.
bool last_error_is_missing();

/// Tells files apart, whatever names or links lead to them.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

struct FileStatus {
    enum class Kind : std::uint8_t { regular, folder, device, pipe };

    Kind kind = Kind::regular;
    FileId id;
    std::int64_t size = 0;
    std::int64_t modified = 0;  ///< In the system's own unit: it serves only to notice a change.

    bool operator==(const FileStatus&) const = default;
};

/// Follows symbolic links.
std::optional<FileStatus> status_of(const Path& path);

/// Whether any file's name fits a shell's wildcard pattern.
bool pattern_matches_a_file(const std::string& pattern);

/// A failure is ignored.
void remove_file(const Path& path);

enum class StandardStream : std::uint8_t { input, output, error };

/// Owns an open file, or none.
class File {
public:
    /// A descriptor or a handle.
    using Native = std::intptr_t;

    File() = default;
    explicit File(Native native) : native_(native) {}
    File(File&& other) noexcept : native_(std::exchange(other.native_, kNone)) {}
    File& operator=(File&& other) noexcept {
        std::swap(native_, other.native_);
        return *this;
    }
    ~File() { close(); }

    /// For a FIFO, it waits until there is a writer.
    static File open_to_read(const Path& path);
    /// The same, but it does not wait.
    static File open_to_poll(const Path& path);
    /// The file, device or FIFO has to exist.
    static File open_to_write(const Path& path);
    /// A new file, to write and to read. It fails if the name is taken.
    static File create(const Path& path);
    static File standard(StandardStream stream);
    /// A new file in scratch_folder() that goes when it is closed, or when the process ends.
    static File scratch();

    explicit operator bool() const { return native_ != kNone; }
    [[nodiscard]] Native native() const { return native_; }
    [[nodiscard]] std::optional<FileStatus> status() const;
    [[nodiscard]] bool is_terminal() const;

    /// Fills `to` unless the file ends first, from `offset` or else from where the file stands. A read from an
    /// offset may move where it stands.
    [[nodiscard]] std::optional<std::size_t> read(std::span<std::byte> to,
                                                  std::optional<std::int64_t> offset = {}) const;
    /// Waits for at least one byte, and gives 0 at the end.
    [[nodiscard]] std::optional<std::size_t> read_some(std::span<std::byte> to,
                                                       std::optional<std::int64_t> offset = {}) const;
    /// False if read_some() would still have to wait after `timeout`.
    [[nodiscard]] bool wait_readable(std::chrono::milliseconds timeout) const;

    [[nodiscard]] bool write(std::span<const std::byte> bytes, std::optional<std::int64_t> offset = {}) const;
    /// Both, one after the other, in one system call where the platform has one.
    [[nodiscard]] bool write_joined(std::span<const std::byte> first, std::span<const std::byte> second) const;
    /// Allocates a file's first `bytes`, which makes writing them quicker. False only if the disk has no room.
    [[nodiscard]] bool reserve(std::int64_t bytes) const;
    /// Some file systems report a failed write only now.
    bool close();

private:
    static constexpr Native kNone = -1;

    Native native_ = kNone;
};

/// TMPDIR, or else the system's folder for temporary files.
Path scratch_folder();

/// A name in `folder` that starts with `prefix`, and that nobody has used or can guess.
Path unused_name(const Path& folder, std::string_view prefix);

/// Copies all of the regular file `from` to where `to` stands.
[[nodiscard]] bool copy_contents(const File& from, const File& to);

}  // namespace mixdown::platform
