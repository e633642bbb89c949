#include "platform/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <glob.h>
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/text.h"
#include "platform/file_log.h"
#include "platform/posix/descriptor.h"
#include "platform/signals.h"

namespace mixdown::platform {
namespace {

/// Whether a failed call should be made again. A pipe may have been left non-blocking by whoever shares it.
bool worth_retrying([[maybe_unused]] const File& file, [[maybe_unused]] short event) {
    if (errno != EAGAIN) return errno == EINTR;
#ifdef __EMSCRIPTEN__
    usleep(500);  // Node cannot be asked whether a pipe is ready.
    return true;
#else
    pollfd wanted{descriptor(file), event, 0};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
#endif
}

FileStatus translated(const struct stat& status) {
    using enum FileStatus::Kind;
    const mode_t mode = status.st_mode;
#ifdef __APPLE__
    const timespec modified = status.st_mtimespec;
#else
    const timespec modified = status.st_mtim;
#endif
    return {S_ISREG(mode)   ? regular
            : S_ISDIR(mode) ? folder
            : S_ISCHR(mode) ? device
                            : FileStatus::Kind::pipe,
            {status.st_dev, status.st_ino},
            status.st_size,
            static_cast<std::int64_t>(static_cast<std::uint64_t>(modified.tv_sec) * 1'000'000'000 + modified.tv_nsec)};
}

File opened(const Path& path, int flags) { return File(open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0600)); }

}  // namespace

std::string last_error() {
    const std::string text = std::generic_category().message(errno);
    return lower_case(text.substr(0, 1)) + text.substr(1);
}

bool last_error_is_missing() { return errno == ENOENT; }

std::optional<FileStatus> status_of(const Path& path) {
    struct stat status {};
    const auto found = stat(path.c_str(), &status) == 0 ? std::optional(translated(status)) : std::nullopt;
    const int cause = errno;
    FileLog::note(path, found);
    errno = cause;
    return found;
}

bool pattern_matches_a_file(const std::string& pattern) {
    glob_t matches{};
    const bool found = glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches) == 0;
    globfree(&matches);
    return found;
}

void remove_file(const Path& path) { unlink(path.c_str()); }

Path scratch_folder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? path_of(chosen) : "/tmp";
}

File File::open_to_read(const Path& path) {
    if (FileLog::is_kept()) status_of(path);  // Which notes it.
    return opened(path, O_RDONLY);
}

File File::open_to_poll(const Path& path) { return opened(path, O_RDONLY | O_NONBLOCK); }
File File::open_to_write(const Path& path) { return opened(path, O_WRONLY); }
File File::create(const Path& path) { return opened(path, O_RDWR | O_CREAT | O_EXCL); }

File File::standard(StandardStream stream) {
    static_assert(static_cast<int>(StandardStream::input) == STDIN_FILENO &&
                  static_cast<int>(StandardStream::error) == STDERR_FILENO);
#ifdef __EMSCRIPTEN__
    return File(dup(static_cast<int>(stream)));
#else
    return File(fcntl(static_cast<int>(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
#endif
}

File File::scratch() {
    const Path path = unused_name(scratch_folder(), "mixdown-");
    const SignalGuard until_unlinked;
    File file = create(path);
    if (file) remove_file(path);
    return file;
}

std::optional<FileStatus> File::status() const {
    struct stat status {};
    return fstat(descriptor(*this), &status) == 0 ? std::optional(translated(status)) : std::nullopt;
}

bool File::is_terminal() const { return isatty(descriptor(*this)) == 1; }

std::optional<std::size_t> File::read_some(std::span<std::byte> to, std::optional<std::int64_t> offset) const {
    for (const int number = descriptor(*this);;) {
        const ssize_t count =
            offset ? pread(number, to.data(), to.size(), *offset) : ::read(number, to.data(), to.size());
        if (count >= 0) return count;
        if (!worth_retrying(*this, POLLIN)) return std::nullopt;
    }
}

bool File::wait_readable(std::chrono::milliseconds timeout) const {
    pollfd watched{descriptor(*this), POLLIN, 0};
    return poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
}

bool File::write(std::span<const std::byte> bytes, std::optional<std::int64_t> offset) const {
    for (const int number = descriptor(*this); !bytes.empty();) {
        const ssize_t count =
            offset ? pwrite(number, bytes.data(), bytes.size(), *offset) : ::write(number, bytes.data(), bytes.size());
        if (count < 0) {
            if (worth_retrying(*this, POLLOUT)) continue;
            return false;
        }
        bytes = bytes.subspan(count);
        if (offset) *offset += count;
    }
    return true;
}

bool File::write_joined(std::span<const std::byte> first, std::span<const std::byte> second) const {
    const iovec parts[] = {{const_cast<std::byte*>(first.data()), first.size()},
                           {const_cast<std::byte*>(second.data()), second.size()}};
    // If it falls short or fails, write() goes on from there and finds the cause.
    const std::size_t count = std::max<ssize_t>(writev(descriptor(*this), parts, 2), 0);
    const std::size_t of_first = std::min(count, first.size());
    return write(first.subspan(of_first)) && write(second.subspan(count - of_first));
}

bool File::reserve([[maybe_unused]] std::int64_t bytes) const {
#ifdef __linux__
    if (fallocate(descriptor(*this), FALLOC_FL_KEEP_SIZE, 0, bytes) != 0)
        return errno != ENOSPC && errno != EDQUOT && errno != EFBIG;
#endif
    return true;
}

bool File::close() { return !*this || ::close(static_cast<int>(std::exchange(native_, kNone))) == 0; }

}  // namespace mixdown::platform
