// The parts of signals.h that are the same on every platform that has signals.
#include "platform/signals.h"

#include <utility>

namespace mixdown::platform {

SignalCleanup::SignalCleanup(Path path, ProcessId process) : path_(std::move(path)), process_(process) {
    const SignalGuard lock;
    older_ = std::exchange(newest, this);
    if (older_ != nullptr) older_->newer_ = this;
}

SignalCleanup::~SignalCleanup() {
    const SignalGuard lock;
    (newer_ != nullptr ? newer_->older_ : newest) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
}

}  // namespace mixdown::platform
