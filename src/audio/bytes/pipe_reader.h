#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/paths.h"
#include "platform/file.h"

namespace mixdown::audio {

/// A file, a FIFO or, for "-", standard input. Every failure is an InputError.
class PipeReader {
public:
    /// With a `timeout` it polls, so that its thread can give up. Without one it blocks.
    PipeReader(const Path& path, std::optional<std::chrono::milliseconds> timeout);

    /// Adds what comes within the timeout to unread(). False at the end.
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
    std::optional<std::chrono::milliseconds> timeout_;
    platform::File file_;
    std::vector<std::byte> bytes_;
    std::size_t used_ = 0;
};

}  // namespace mixdown::audio
