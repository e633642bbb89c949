#include "platform/staged_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "platform/posix/descriptor.h"

namespace mixdown::platform {
namespace {

/// A file that the system removes even if the process is killed outright. Not every file system has them.
File open_nameless([[maybe_unused]] const Path& folder) {
#ifdef __linux__
    File file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
    if (file && access(path_in_proc(file).c_str(), F_OK) == 0) return file;
#endif
    return {};
}

bool overwrite(const Path& from, const Path& target) {
    const File source = File::open_to_read(from);
    if (!source) return false;
    const std::optional<FileStatus> status = source.status();
    File to = File::open_to_write(target);
    // The room is reserved before the old content is touched.
    return status && to && to.reserve(status->size) && copy_contents(source, to) &&
           ftruncate(descriptor(to), status->size) == 0 && to.close();
}

}  // namespace

StagedFile::StagedFile(Path target) : target_(std::move(target)) {
    struct stat old {};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT) return;
    file_ = open_nameless(target_.parent_path());
    if ((!file_ && !take_hidden_name()) || !exists) return;
    // A file system that has no permissions, or an owner that is not ours to give, is no reason to fail.
    if (fchown(descriptor(file_), old.st_uid, old.st_gid) != 0) old.st_mode &= ~(S_ISUID | S_ISGID);
    fchmod(descriptor(file_), old.st_mode & 07777);
}

StagedFile::~StagedFile() {
    if (hidden_) remove_file(hidden_->path());
}

bool StagedFile::take_hidden_name() {
    if (hidden_) return true;
    const Path name = unused_name(target_.parent_path(), ".mixdown-");
    const SignalGuard until_registered;
    if (!file_) {
        file_ = File(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file_) return false;
    } else if (linkat(AT_FDCWD, path_in_proc(file_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        return false;
    }
    hidden_.emplace(name);
    return true;
}

bool StagedFile::finish() { return !file_ || (take_hidden_name() && file_.close()); }

bool StagedFile::commit() {
    if (!hidden_) return true;
    if (std::rename(hidden_->path().c_str(), target_.c_str()) != 0) {
        return errno == EBUSY && overwrite(hidden_->path(), target_);
    }
    hidden_.reset();
    return true;
}

}  // namespace mixdown::platform
