#include "audio/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

namespace fs = std::filesystem;

/// Linux caches a write in pages as large as its size and its offset allow. Whole, aligned stretches of this size
/// take a third of the time of 64 KiB blocks that stand behind a header, and still fit in the processor's cache.
constexpr std::size_t kStretchBytes = std::size_t{256} << 10;

/// Where `path` leads, even if nothing is there yet.
fs::path follow_links(const fs::path& path) {
    constexpr int kMostLinks = 40;
    std::error_code error;
    fs::path place = fs::absolute(path, error);
    for (int links = 0; links < kMostLinks && fs::is_symlink(place, error); ++links) {
        place = place.parent_path() / fs::read_symlink(place, error);
    }
    return place;
}

bool same_inode(const struct stat& a, const struct stat& b) { return a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

/// As for /dev/stdout, when the shell has sent that to a file.
bool is_standard_output(const struct stat& status) {
    struct stat out {};
    return fstat(STDOUT_FILENO, &out) == 0 && same_inode(status, out);
}

std::string path_in_proc(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

/// A file that the system removes even if the process is killed outright. Not every file system has them.
Descriptor open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
    if (file && access(path_in_proc(file).c_str(), F_OK) == 0) return file;
#endif
    return {};
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    struct stat old {};
    const bool exists = path != "-" && stat(path.c_str(), &old) == 0;
    if (path == "-" || (exists && is_standard_output(old))) {
        file_ = Descriptor::copy_of(STDOUT_FILENO);
    } else if (exists && !S_ISREG(old.st_mode)) {
        file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT && path.has_filename()) {
        target_ = follow_links(path);
        open_temporary();
        // A file system that has no permissions, or an owner that is not ours to give, is no reason to fail.
        if (exists && fchown(file_.number(), old.st_uid, old.st_gid) != 0) old.st_mode &= ~(S_ISUID | S_ISGID);
        if (exists) fchmod(file_.number(), old.st_mode & 07777);
    }
    if (!file_) fail(system_cause());
}

OutputFile::OutputFile(const Spool& spool)
    : path_(Spool::folder()), file_(Descriptor::copy_of(spool.descriptor().number())) {
    if (!file_) fail(system_cause());
}

OutputFile::~OutputFile() {
    if (temporary_) unlink(temporary_->path().c_str());
}

void OutputFile::open_temporary() {
    file_ = open_nameless(target_.parent_path());
    if (!file_) name_temporary();
}

/// Gives the open file a hidden name beside the target, or makes one with such a name.
void OutputFile::name_temporary() {
    const Uninterrupted until_registered;
    static std::int64_t serial = 0;
    while (!temporary_) {
        const fs::path name = target_.parent_path() / fmt::format(".mixdown-{}-{}.tmp", getpid(), serial++);
        bool made = false;
        if (file_) {
            made = linkat(AT_FDCWD, path_in_proc(file_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        } else {
            file_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
            made = static_cast<bool>(file_);
        }
        if (made) {
            temporary_.emplace(name.string());
        } else if (errno != EEXIST) {
            fail(system_cause());
        }
    }
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!seekable()) {
        if (!file_.write(bytes)) fail(system_cause());
        return;
    }
    const std::size_t whole = (gathered_.size() + bytes.size()) / kStretchBytes * kStretchBytes;
    if (whole > 0) {
        const auto completing = bytes.first(whole - gathered_.size());
        if (!file_.write_joined(gathered_, completing)) fail(system_cause());
        gathered_.clear();
        bytes = bytes.subspan(completing.size());
    }
    gathered_.reserve(kStretchBytes);
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
}

void OutputFile::flush() {
    if (!file_.write(gathered_)) fail(system_cause());
    gathered_.clear();
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
    flush();
    if (!file_.write(bytes, offset)) fail(system_cause());
}

void OutputFile::reserve(std::int64_t bytes) {
    if (seekable() && !file_.reserve(bytes)) fail(system_cause());
}

void OutputFile::finish() {
    if (!file_) return;
    flush();
    if (seekable()) name_temporary();
    if (!file_.close()) fail(system_cause());
}

void OutputFile::commit() {
    finish();
    if (!temporary_) return;
    if (std::rename(temporary_->path().c_str(), target_.c_str()) != 0) fail(system_cause());
    temporary_.reset();
}

void OutputFile::fail(std::string_view cause) const {
    const std::string name = path_ == "-" ? "to standard output" : fmt::format("\"{}\"", path_.string());
    throw OutputError(fmt::format("cannot write {}: {}", name, cause));
}

bool same_file(const fs::path& a, const fs::path& b) {
    if (a == "-" || b == "-") return false;
    struct stat first {};
    struct stat second {};
    const bool first_exists = stat(a.c_str(), &first) == 0;
    if (first_exists != (stat(b.c_str(), &second) == 0)) return false;
    if (first_exists) return same_inode(first, second) && !S_ISCHR(first.st_mode);
    std::error_code error;
    const fs::path place = fs::weakly_canonical(follow_links(a), error);
    return !error && place == fs::weakly_canonical(follow_links(b), error);
}

}  // namespace mixdown::audio
