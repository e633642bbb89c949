#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/paths.h"
#include "platform/file.h"

namespace mixdown::live {

/// A file, a FIFO or, for "-", standard input, read without ever waiting long: the reader must be able to give up.
/// Every failure is an InputError.
class PipeReader {
public:
    /// It does not wait for a FIFO's writer.
    explicit PipeReader(const Path& path);

    /// Adds what comes within kTick to unread(). False at the end.
    bool read();
    [[nodiscard]] std::span<const std::byte> unread() const { return std::span(bytes_).subspan(used_); }
    void consume(std::size_t bytes) { used_ += bytes; }

    /// For messages.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Whether it is a regular file, whose bytes are all there.
    [[nodiscard]] bool stored() const;
    [[nodiscard]] bool terminal() const;

private:
    std::string name_;
    platform::File file_;
    std::vector<std::byte> bytes_;
    std::size_t used_ = 0;
};

}  // namespace mixdown::live
