#include "platform/stand_in.h"

#include "base/errors.h"

namespace mixdown::platform {
namespace {

[[noreturn]] void throw_copy_failure(const std::string& cause) {
    throw OutputError("cannot write a temporary file in \"" + text_of(scratch_folder()) + "\": " + cause);
}

}  // namespace

StandIn::StandIn(const File& original)
    : original_(original), name_(unused_name(scratch_folder(), "mixdown-")), copy_(File::create(path())) {
    if (copy_ && copy_contents(original_, copy_)) return;
    const std::string cause = last_error();
    if (copy_) remove_file(path());
    throw_copy_failure(cause);
}

StandIn::~StandIn() {
    copy_.close();
    remove_file(path());
}

void StandIn::hand_back() const {
    const std::optional<FileStatus> status = original_.status();
    if (!status || (status->size == 0 && !copy_contents(copy_, original_))) throw_copy_failure(last_error());
}

}  // namespace mixdown::platform
