#include "audio/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <system_error>

namespace mixdown::audio {
namespace {

/// Whether a failed call should be made again. A pipe may have been left non-blocking by whoever shares it.
bool worth_retrying(int number, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    pollfd wanted{number, event, 0};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

std::string system_cause() {
    std::string text = std::generic_category().message(errno);
    text.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
    return text;
}

Descriptor Descriptor::copy_of(int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }

std::optional<std::size_t> Descriptor::read_some(std::span<std::byte> to, std::optional<std::int64_t> offset) const {
    for (;;) {
        const ssize_t count =
            offset ? pread(number_, to.data(), to.size(), *offset) : ::read(number_, to.data(), to.size());
        if (count >= 0) return count;
        if (!worth_retrying(number_, POLLIN)) return std::nullopt;
    }
}

std::optional<std::size_t> Descriptor::read(std::span<std::byte> to, std::optional<std::int64_t> offset) const {
    std::size_t done = 0;
    while (done < to.size()) {
        const std::optional<std::size_t> count = read_some(to.subspan(done), offset);
        if (!count) return std::nullopt;
        if (*count == 0) break;
        done += *count;
        if (offset) *offset += static_cast<std::int64_t>(*count);
    }
    return done;
}

bool Descriptor::write(std::span<const std::byte> bytes, std::optional<std::int64_t> offset) const {
    while (!bytes.empty()) {
        const ssize_t count = offset ? pwrite(number_, bytes.data(), bytes.size(), *offset)
                                     : ::write(number_, bytes.data(), bytes.size());
        if (count < 0) {
            if (worth_retrying(number_, POLLOUT)) continue;
            return false;
        }
        bytes = bytes.subspan(count);
        if (offset) *offset += count;
    }
    return true;
}

bool Descriptor::write_joined(std::span<const std::byte> first, std::span<const std::byte> second) const {
    const iovec parts[] = {{const_cast<std::byte*>(first.data()), first.size()},
                           {const_cast<std::byte*>(second.data()), second.size()}};
    // If it falls short or fails, write() goes on from there and finds the cause.
    const std::size_t count = std::max<ssize_t>(writev(number_, parts, 2), 0);
    const std::size_t of_first = std::min(count, first.size());
    return write(first.subspan(of_first)) && write(second.subspan(count - of_first));
}

bool Descriptor::reserve([[maybe_unused]] std::int64_t bytes) const {
#ifdef __linux__
    if (fallocate(number_, FALLOC_FL_KEEP_SIZE, 0, bytes) != 0)
        return errno != ENOSPC && errno != EDQUOT && errno != EFBIG;
#endif
    return true;
}

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

}  // namespace mixdown::audio
