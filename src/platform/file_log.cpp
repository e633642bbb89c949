#include "platform/file_log.h"

#include <atomic>
#include <mutex>

#include "base/assert.h"

namespace mixdown::platform {
namespace {

std::mutex file_log_mutex;
std::atomic<FileStates*> logged_states = nullptr;

}  // namespace

FileLog::FileLog(FileStates& states) {
    MIXDOWN_EXPECTS(!is_kept());
    logged_states = &states;
}

FileLog::~FileLog() {
    const std::lock_guard lock(file_log_mutex);
    logged_states = nullptr;
}

bool FileLog::is_kept() { return logged_states != nullptr; }

void FileLog::note(const Path& path, const std::optional<FileStatus>& status) {
    if (!is_kept()) return;
    const std::lock_guard lock(file_log_mutex);
    if (FileStates* states = logged_states) states->try_emplace(path, status);
}

}  // namespace mixdown::platform
