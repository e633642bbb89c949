// The parts of file.h that are the same on every platform.
#include "platform/file.h"

#include <fmt/core.h>

#include <random>
#include <vector>

namespace mixdown::platform {

std::optional<std::size_t> File::read(std::span<std::byte> to, std::optional<std::int64_t> offset) const {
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

Path unused_name(const Path& folder, std::string_view prefix) {
    std::random_device random;
    return folder / path_of(fmt::format("{}{:08x}{:08x}.tmp", prefix, random(), random()));
}

bool copy_contents(const File& from, const File& to) {
    std::vector<std::byte> piece(std::size_t{256} << 10);
    for (std::int64_t at = 0;; at += std::ssize(piece)) {
        const std::optional<std::size_t> count = from.read(piece, at);
        if (!count || !to.write(std::span(piece).first(*count))) return false;
        if (*count < piece.size()) return true;
    }
}

}  // namespace mixdown::platform
