#include "platform/staged_file.h"

#include "platform/windows/system.h"

namespace mixdown::platform {

StagedFile::StagedFile(Path target) : target_(std::move(target)) {
    // This also finds a target that a player holds open, before any time is spent.
    if (File::open_to_write(target_) || last_error_is_missing()) take_hidden_name();
}

StagedFile::~StagedFile() {
    file_.close();
    if (hidden_) remove_file(hidden_->path());
}

bool StagedFile::take_hidden_name() {
    const Path name = unused_name(target_.parent_path(), ".mixdown-");
    const SignalGuard until_registered;
    file_ = File::create(name);
    if (file_) hidden_.emplace(name);
    return static_cast<bool>(file_);
}

bool StagedFile::finish() { return file_.close(); }

bool StagedFile::commit() {
    if (!hidden_) return true;
    const std::wstring from = system_name(hidden_->path());
    if (!noted(MoveFileExW(from.c_str(), system_name(target_).c_str(), MOVEFILE_REPLACE_EXISTING) != 0)) return false;
    hidden_.reset();
    return true;
}

}  // namespace mixdown::platform
