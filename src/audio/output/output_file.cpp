#include "audio/output/output_file.h"

#include <fmt/core.h>

#include "audio/bytes/bytes.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

namespace fs = std::filesystem;
using platform::File;
using platform::FileStatus;

/// Linux caches a write in pages as large as its size and its offset allow. Whole, aligned stretches of this size
/// take a third of the time of 64 KiB blocks that stand behind a header, and still fit in the processor's cache.
constexpr std::size_t kStretchBytes = std::size_t{256} << 10;

/// As for /dev/stdout, when the shell has sent that to a file.
bool is_standard_output(const FileStatus& status) {
    const std::optional<FileStatus> out = File::standard(platform::StandardStream::output).status();
    return out && out->id == status.id;
}

}  // namespace

Path follow_links(const Path& path) {
    constexpr int kMostLinks = 40;
    std::error_code error;
    Path place = fs::absolute(path, error);
    for (int links = 0; links < kMostLinks && fs::is_symlink(place, error); ++links) {
        place = place.parent_path() / fs::read_symlink(place, error);
    }
    return place;
}

OutputFile::OutputFile(const Path& path) : path_(path) {
    const std::optional<FileStatus> old = path == "-" ? std::nullopt : platform::status_of(path);
    if (path == "-" || (old && is_standard_output(*old))) {
        direct_ = File::standard(platform::StandardStream::output);
    } else if (old && old->kind != FileStatus::Kind::regular) {
        direct_ = File::open_to_write(path);
    } else if (old || (platform::last_error_is_missing() && path.has_filename())) {
        staged_.emplace(follow_links(path));
    }
    if (!file()) fail(why_unopened(path));
}

OutputFile::OutputFile(File scratch) : path_(platform::scratch_folder()), direct_(std::move(scratch)) {
    check(static_cast<bool>(direct_));
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!seekable()) return check(direct_.write(bytes));
    const std::size_t whole = (gathered_.size() + bytes.size()) / kStretchBytes * kStretchBytes;
    if (whole > 0) {
        const auto completing = bytes.first(whole - gathered_.size());
        check(file().write_joined(gathered_, completing));
        gathered_.clear();
        bytes = bytes.subspan(completing.size());
    }
    gathered_.reserve(kStretchBytes);
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
}

void OutputFile::flush() {
    check(file().write(gathered_));
    gathered_.clear();
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
    flush();
    check(file().write(bytes, offset));
}

void OutputFile::reserve(std::int64_t bytes) { check(!seekable() || file().reserve(bytes)); }

void OutputFile::finish() {
    if (!file()) return;
    flush();
    check(staged_ ? staged_->finish() : direct_.close());
}

void OutputFile::commit() {
    finish();
    check(!staged_ || staged_->commit());
}

void OutputFile::check(bool succeeded) const {
    if (!succeeded) fail(platform::last_error());
}

void OutputFile::fail(std::string_view cause) const {
    const std::string name = path_ == "-" ? "to standard output" : fmt::format("\"{}\"", text_of(path_));
    throw OutputError(fmt::format("cannot write {}: {}", name, cause));
}

}  // namespace mixdown::audio
