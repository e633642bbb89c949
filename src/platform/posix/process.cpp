#include "platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>

#include "base/errors.h"
#include "base/owned.h"
#include "platform/posix/descriptor.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only some C libraries declare it

namespace mixdown::platform {
namespace {

/// Two connected ends that no child inherits by accident. The caller holds the lock under which children start.
std::array<File, 2> connected_ends(bool as_socket) {
    std::array<int, 2> numbers{};
    if ((as_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, numbers.data()) : pipe(numbers.data())) != 0) return {};
    for (const int number : numbers) fcntl(number, F_SETFD, FD_CLOEXEC);
    return {File(numbers[0]), File(numbers[1])};
}

/// Returns 0, or why the program did not start.
int spawn(const Invocation& invocation, const std::array<const File*, 3>& standard, pid_t& id) {
    Cleared<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> files;
    posix_spawn_file_actions_init(&files.value);
    // Before glibc 2.29, a descriptor that is duplicated onto itself still closes on exec. So each goes by way of a
    // spare.
    int spare = STDERR_FILENO + 1;
    for (const File* file : standard) spare = std::max(spare, descriptor(*file) + 1);
    for (const File::Native native : invocation.shared) spare = std::max(spare, static_cast<int>(native) + 1);
    const auto hand_over = [&](int ours, int its) {
        posix_spawn_file_actions_adddup2(&files.value, ours, spare);
        posix_spawn_file_actions_adddup2(&files.value, spare, its);
    };
    for (int number = 0; number < 3; ++number) hand_over(descriptor(*standard[number]), number);
    for (const File::Native native : invocation.shared) hand_over(static_cast<int>(native), static_cast<int>(native));
    posix_spawn_file_actions_addclose(&files.value, spare);

    Cleared<posix_spawnattr_t, posix_spawnattr_destroy> attributes;
    posix_spawnattr_init(&attributes.value);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes.value, &none);
    posix_spawnattr_setflags(&attributes.value, POSIX_SPAWN_SETSIGMASK);

    std::vector<std::string> words = invocation.arguments;
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    return posix_spawnp(&id, arguments[0], &files.value, &attributes.value, arguments.data(), environ);
}

}  // namespace

std::optional<Path> path_for_child(const File& file) {
#ifdef __APPLE__
    // Here /dev/fd would share one position between all who open it.
    struct stat status {};
    std::array<char, PATH_MAX> name{};
    const bool named = fstat(descriptor(file), &status) == 0 && status.st_nlink > 0;
    return named && fcntl(descriptor(file), F_GETPATH, name.data()) == 0 ? std::optional<Path>(name.data())
                                                                         : std::nullopt;
#else
    // Not /dev/fd, which is only a link to it, and which AWS Lambda lacks.
    const Path path = path_in_proc(file);
    return access(path.c_str(), F_OK) == 0 ? std::optional(path) : std::nullopt;
#endif
}

struct ChildProcess::Running {
    Running(pid_t process, File to, File from)
        : id(process), input(std::move(to)), output(std::move(from)), cleanup(Path(), process) {}

    pid_t id;
    File input;
    File output;
    SignalCleanup cleanup;
};

ChildProcess::ChildProcess(const Invocation& invocation, const File& errors) : stand_ins_(invocation.stand_ins) {
    const SignalGuard until_registered;
    // Unlike a pipe, a socket can be written to without a SIGPIPE, which a library must not raise in its host.
    auto [childs_input, input] = connected_ends(true);
    auto [output, childs_output] = connected_ends(false);
    pid_t id = 0;
    if (input && output) errno = spawn(invocation, {&childs_input, &childs_output, &errors}, id);
    if (errno == ENOENT || errno == EACCES) return;
    if (errno != 0) throw OutputError("cannot run " + invocation.arguments[0] + ": " + last_error());
    running_ = std::make_unique<Running>(id, std::move(input), std::move(output));
}

ChildProcess::~ChildProcess() {
    if (!running_) return;
    kill(running_->id, SIGKILL);
    wait_for_exit();
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
    if (!running_) return false;
    while (!bytes.empty()) {
        const ssize_t count = send(descriptor(running_->input), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes = bytes.subspan(count);
    }
    return true;
}

void ChildProcess::close_input() {
    if (running_) running_->input.close();
}

std::optional<std::size_t> ChildProcess::read(std::span<std::byte> to) {
    return running_ ? running_->output.read(to) : 0;
}

ExitStatus ChildProcess::wait_for_exit() {
    if (!running_) return {ExitStatus::Kind::not_found};
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(running_->id, &status, 0)) < 0 && errno == EINTR) continue;
    running_.reset();
    if (ended < 0) return {ExitStatus::Kind::unknown};
    if (WIFSIGNALED(status)) return {ExitStatus::Kind::killed, WTERMSIG(status)};
    return {ExitStatus::Kind::exited, WEXITSTATUS(status)};
}

}  // namespace mixdown::platform
