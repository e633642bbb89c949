// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "audio/descriptor.h"
#include "audio/interrupts.h"
#include "audio/spool.h"

namespace mixdown::audio {

/// What is written stays out of sight until commit(), and goes if the object goes first. Standard output ("-"), a
/// device and a FIFO are written to directly. Every failure is an OutputError that names the file and the cause.
///
/// For outputs that belong together: write them all, finish() them all, then commit() them all.
class OutputFile {
public:
    /// A symbolic link stays, and its target is replaced. A file that is replaced hands on its permissions.
    explicit OutputFile(const std::filesystem::path& path);
    /// Writes directly to an empty spool.
    explicit OutputFile(const Spool& spool);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    /// False where it is written to directly.
    [[nodiscard]] bool seekable() const { return !target_.empty(); }
    /// If seekable(). It does not move the place where write() goes on.
    void write_at(std::int64_t offset, std::span<const std::byte> bytes);
    /// Announces the file's size, so that a disk without the room fails now and not at the end.
    void reserve(std::int64_t bytes);

    /// Ends the writing, and reports any failure that the system had put off.
    void finish();
    /// Finishes, if that has not been done, and puts the file in place.
    void commit();

    /// As it was given.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// For a child process to write to, until finish().
    [[nodiscard]] const Descriptor& descriptor() const { return file_; }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void open_temporary();
    void name_temporary();
    void flush();

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< With links followed. Empty where it is written to directly.
    Descriptor file_;
    std::vector<std::byte> gathered_;    ///< What has yet to fill a stretch.
    std::optional<Leftover> temporary_;  ///< Once the file has a name.
};

/// Whether writing to one path would change what the other holds, whether or not the file exists yet.
/// False for "-", and for devices such as /dev/null.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace mixdown::audio
