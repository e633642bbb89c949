#include "audio/bytes/bytes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "audio/bytes/bounded_pool.h"
#include "base/errors.h"
#include "platform/file.h"

namespace mixdown::audio {
namespace {

constexpr std::int64_t kCursorBufferBytes = 4096;
constexpr std::string_view kFileChanged = "it changed while it was being read";

using OpenFiles = BoundedPool<const platform::File, 32>;

std::shared_ptr<OpenFiles> open_files() {
    static const auto files = std::make_shared<OpenFiles>();
    return files;
}

/// Opens its file again whenever its descriptor has had to make way for others.
class FileSource final : public ByteSource {
public:
    FileSource(const Path& path, const platform::FileStatus& status)
        : name_(text_of(path)), path_(std::filesystem::absolute(path)), status_(status) {}

    ~FileSource() override {
        if (const auto file = descriptor_.lock()) files_->drop(file);
    }

    void read_at(std::int64_t offset, std::span<std::byte> to) const override {
        const std::shared_ptr<const platform::File> file = descriptor();
        const std::optional<std::size_t> count = file->read(to, offset);
        if (!count) throw_unreadable(name_, platform::last_error());
        // A file that is rewritten in place would otherwise play as a blend of the old and the new.
        if (*count < to.size() || file->status() != status_) throw_unreadable(name_, kFileChanged);
    }

private:
    std::shared_ptr<const platform::File> descriptor() const {
        const std::lock_guard lock(mutex_);
        if (auto file = descriptor_.lock()) return file;
        platform::File opened = platform::File::open_to_poll(path_);
        if (!opened) throw_unreadable(name_, platform::last_error());
        auto file = std::make_shared<const platform::File>(std::move(opened));
        descriptor_ = file;
        files_->keep(file);
        return file;
    }

    std::string name_;
    Path path_;
    platform::FileStatus status_;
    std::shared_ptr<OpenFiles> files_ = open_files();
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const platform::File> descriptor_;
};

class MemorySource final : public ByteSource {
public:
    explicit MemorySource(std::span<const std::byte> memory) : memory_(memory.begin(), memory.end()) {}

    void read_at(std::int64_t offset, std::span<std::byte> to) const override {
        std::copy_n(memory_.begin() + offset, to.size(), to.begin());
    }

private:
    std::vector<std::byte> memory_;
};

}  // namespace

Bytes Bytes::of_file(const Path& path) {
    const std::string name = text_of(path);
    if (name.find('\0') != std::string::npos)
        throw_unreadable(name.substr(0, name.find('\0')), "its name has a NUL in it");
    using enum platform::FileStatus::Kind;
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    if (!status) throw_unreadable(name, why_unopened(path));
    if (status->kind == folder) throw_unreadable(name, "it is a folder");
    if (status->kind != regular) throw_unreadable(name, "it is a pipe or a device, which only a \"stream\" can play");
    if (status->size == 0) throw_unreadable(name, "the file is empty");
    return {std::make_shared<FileSource>(path, *status), 0, status->size, name};
}

Bytes Bytes::copy_of(std::span<const std::byte> memory, const std::string& name) {
    return {std::make_shared<MemorySource>(memory), 0, std::ssize(memory), name};
}

Bytes Bytes::part(std::int64_t at, std::int64_t count) const {
    at = std::min(at, size);
    return {source, offset + at, std::min(count, size - at), name};
}

std::size_t Bytes::read(std::int64_t at, std::span<std::byte> to) const {
    const std::int64_t count = std::min<std::int64_t>(std::ssize(to), size - at);
    if (count <= 0) return 0;
    source->read_at(offset + at, to.first(count));
    return count;
}

std::string Bytes::text(std::int64_t at, std::size_t count) const {
    std::string letters(count, '\0');
    letters.resize(read(at, std::as_writable_bytes(std::span(letters))));
    return letters;
}

std::uint64_t little_endian(std::string_view bytes) { return big_endian(std::string(bytes.rbegin(), bytes.rend())); }

std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
}

std::string about(const std::string& name, std::string_view text) { return fmt::format("\"{}\" {}", name, text); }

void throw_unreadable(const std::string& name, std::string_view cause) {
    throw InputError(fmt::format("cannot read \"{}\": {}", name, cause));
}

std::string why_unopened(const Path& path) {
    const bool missing = platform::last_error_is_missing();
    std::string cause = platform::last_error();
    // A scene's folder may stand in front of it by now.
    if (missing && std::find(path.begin(), path.end(), "~") != path.end()) {
        cause += R"(; only a shell takes "~" for the home folder, so write that folder out)";
    }
    return cause;
}

std::size_t ByteCursor::read(void* to, std::size_t count) noexcept {
    const std::int64_t wanted = std::min(static_cast<std::int64_t>(count), bytes_.size - position_);
    if (wanted <= 0 || failure_) return 0;
    try {
        if (wanted >= kCursorBufferBytes) {
            bytes_.read(position_, {static_cast<std::byte*>(to), static_cast<std::size_t>(wanted)});
        } else {
            if (position_ < buffer_start_ || position_ + wanted > buffer_start_ + std::ssize(buffer_)) {
                buffer_.resize(kCursorBufferBytes);
                buffer_.resize(bytes_.read(position_, buffer_));
                buffer_start_ = position_;
            }
            std::memcpy(to, buffer_.data() + (position_ - buffer_start_), wanted);
        }
    } catch (...) {
        failure_ = std::current_exception();
        return 0;
    }
    position_ += wanted;
    return wanted;
}

std::int64_t ByteCursor::seek(std::int64_t offset, int whence) noexcept {
    const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : bytes_.size;
    std::int64_t target = 0;
    if (__builtin_add_overflow(origin, offset, &target) || target < 0) return -1;
    return position_ = target;
}

void ByteCursor::check() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace mixdown::audio
