// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/paths.h"
#include "platform/staged_file.h"

namespace mixdown::audio {

/// What is written stays out of sight until commit(), and goes if the object goes first. Standard output ("-"), a
/// device and a FIFO are written to directly. Every failure is an OutputError that names the file and the cause.
///
/// For outputs that belong together: write them all, finish() them all, then commit() them all.
class OutputFile {
public:
    /// A symbolic link stays, and its target is replaced. A file that is replaced hands on its permissions.
    explicit OutputFile(const Path& path);
    /// Writes directly to a new scratch file.
    explicit OutputFile(platform::File scratch);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    /// False where it is written to directly.
    [[nodiscard]] bool seekable() const { return staged_.has_value(); }
    /// If seekable(). It does not move the place where write() goes on.
    void write_at(std::int64_t offset, std::span<const std::byte> bytes);
    /// Announces the file's size, so that a disk without the room fails now and not at the end.
    void reserve(std::int64_t bytes);

    /// Ends the writing, and reports any failure that the system had put off.
    void finish();
    /// Finishes, if that has not been done, and puts the file in place.
    void commit();

    /// As it was given.
    [[nodiscard]] const Path& path() const { return path_; }
    /// For a child process to write to, until finish().
    [[nodiscard]] const platform::File& file() const { return staged_ ? staged_->file() : direct_; }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void check(bool succeeded) const;
    void flush();

    Path path_;
    std::optional<platform::StagedFile> staged_;
    platform::File direct_;
    std::vector<std::byte> gathered_;  ///< What has yet to fill a stretch.
};

/// Where `path` leads, even if nothing is there yet.
Path follow_links(const Path& path);

}  // namespace mixdown::audio
