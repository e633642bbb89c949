#include "audio/bytes/scratch_file.h"

#include <fmt/core.h>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

[[noreturn]] void throw_scratch_failure(std::string_view action, const std::string& cause) {
    throw OutputError(fmt::format("cannot {} a temporary file in \"{}\": {}; TMPDIR picks the folder", action,
                                  text_of(platform::scratch_folder()), cause));
}

}  // namespace

const platform::File& ScratchFile::file() const {
    const std::lock_guard lock(mutex_);
    if (!file_) file_ = platform::File::scratch();
    if (!file_) throw_scratch_failure("make", platform::last_error());
    return file_;
}

void ScratchFile::reserve(std::int64_t bytes) {
    if (!file().reserve(bytes)) throw_scratch_failure("write", platform::last_error());
}

void ScratchFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
    if (!file().write(bytes, offset)) throw_scratch_failure("write", platform::last_error());
}

void ScratchFile::read_at(std::int64_t offset, std::span<std::byte> to) const {
    const std::optional<std::size_t> count = file().read(to, offset);
    if (count != to.size()) throw_scratch_failure("read", count ? "it ends early" : platform::last_error());
}

}  // namespace mixdown::audio
