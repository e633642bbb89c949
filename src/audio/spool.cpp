#include "audio/spool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "audio/interrupts.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

[[noreturn]] void throw_spool_failure(std::string_view action, const std::string& cause) {
    throw OutputError(fmt::format("cannot {} a temporary file in \"{}\": {}; TMPDIR picks the folder", action,
                                  Spool::folder(), cause));
}

}  // namespace

std::string Spool::folder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

const Descriptor& Spool::descriptor() const {
    const std::lock_guard lock(mutex_);
    if (!file_) {
        std::string path = folder() + "/mixdown-XXXXXX";
        const Uninterrupted until_unlinked;
        file_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
        if (!file_) throw_spool_failure("make", system_cause());
        unlink(path.c_str());
    }
    return file_;
}

void Spool::reserve(std::int64_t bytes) {
    if (!descriptor().reserve(bytes)) throw_spool_failure("write", system_cause());
}

void Spool::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
    if (!descriptor().write(bytes, offset)) throw_spool_failure("write", system_cause());
}

void Spool::read_at(std::int64_t offset, std::span<std::byte> to) const {
    const std::optional<std::size_t> count = descriptor().read(to, offset);
    if (count != to.size()) throw_spool_failure("read", count ? "it ends early" : system_cause());
}

}  // namespace mixdown::audio
