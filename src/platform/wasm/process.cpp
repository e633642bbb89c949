// Node cannot feed a child from a thread that waits. So its input is gathered in a file, it runs to its end when that
// input is closed, and its output is read from another file.
#include "platform/process.h"

#include "base/errors.h"
#include "platform/posix/descriptor.h"
#include "platform/wasm/host.h"

namespace mixdown::platform {

std::optional<Path> path_for_child(const File& file) {
    std::string name(4096, '\0');
    name.resize(mixdown_host_name_of(descriptor(file), name.data(), name.size()));
    return name.empty() ? std::nullopt : std::optional(path_of(name));
}

struct ChildProcess::Running {
    std::string arguments;
    int errors = -1;
    File input = File::scratch();
    File output = File::scratch();
    int status = kHostCannotRun;
};

ChildProcess::ChildProcess(const Invocation& invocation, const File& errors)
    : stand_ins_(invocation.stand_ins), running_(std::make_unique<Running>()) {
    if (!running_->input || !running_->output)
        throw OutputError("cannot run " + invocation.arguments[0] + ": " + last_error());
    for (const std::string& argument : invocation.arguments) running_->arguments += argument + '\0';
    running_->errors = descriptor(errors);
}

ChildProcess::~ChildProcess() = default;

bool ChildProcess::write(std::span<const std::byte> bytes) {
    // It would be no use to run the child on a part of its input.
    if (!running_->input.write(bytes))
        throw OutputError("cannot write a temporary file in \"" + text_of(scratch_folder()) + "\": " + last_error());
    return true;
}

void ChildProcess::close_input() {
    Running& child = *running_;
    child.status = mixdown_host_run(child.arguments.data(), child.arguments.size(), descriptor(child.input),
                                    descriptor(child.output), child.errors);
    child.input.close();
    const std::string program = child.arguments.substr(0, child.arguments.find('\0'));
    if (child.status == kHostIsBrowser) throw InputError("this needs " + program + ", which a browser cannot run");
    if (child.status == kHostCannotRun) throw OutputError("cannot run " + program);
}

std::optional<std::size_t> ChildProcess::read(std::span<std::byte> to) { return running_->output.read(to); }

ExitStatus ChildProcess::wait_for_exit() {
    using enum ExitStatus::Kind;
    const int status = running_->status;
    if (status == kHostLacksProgram) return {not_found};
    return status < 0 ? ExitStatus{killed, -status} : ExitStatus{exited, status};
}

}  // namespace mixdown::platform
