// The parts of process.h that are the same on every platform.
#include "platform/process.h"

namespace mixdown::platform {

std::string Invocation::share(const File& file) {
    shared.push_back(file.native());
    if (const std::optional<Path> path = path_for_child(file)) return text_of(*path);
    return text_of(stand_ins.emplace_back(std::make_shared<const StandIn>(file))->path());
}

ExitStatus ChildProcess::wait() {
    const ExitStatus status = wait_for_exit();
    for (const std::shared_ptr<const StandIn>& stand_in : stand_ins_) stand_in->hand_back();
    return status;
}

}  // namespace mixdown::platform
