#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "audio/bytes/bytes.h"
#include "platform/file.h"

namespace mixdown::audio {

/// A temporary file with no name, in TMPDIR, made when it is first needed. Any thread may call any function.
/// Every failure, a full disk included, is an OutputError.
class ScratchFile final : public ByteSource {
public:
    /// Announces its size, which makes the writing quicker, as do large writes that start on a multiple of their size.
    void reserve(std::int64_t bytes);
    void write_at(std::int64_t offset, std::span<const std::byte> bytes);
    /// Those bytes must have been written.
    void read_at(std::int64_t offset, std::span<std::byte> to) const override;

    /// Writes behind all that append() has written before.
    void append(std::span<const std::byte> bytes) { write_at(appended_.fetch_add(std::ssize(bytes)), bytes); }
    [[nodiscard]] std::int64_t appended() const { return appended_; }

    /// For a child process to read or write.
    [[nodiscard]] const platform::File& file() const;

private:
    mutable std::mutex mutex_;
    mutable platform::File file_;
    std::atomic<std::int64_t> appended_ = 0;
};

}  // namespace mixdown::audio
