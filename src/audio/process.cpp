#include "audio/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

#include "audio/interrupts.h"
#include "audio/owned.h"
#include "audio/spool.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

/// A process that ends no later than this object, or than the program.
class Child {
public:
    Child(const Command& command, const Descriptor& output, const Descriptor& errors) {
        Cleared<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, output.number(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, errors.number(), STDERR_FILENO);
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        for (const int number : command.descriptors) posix_spawn_file_actions_adddup2(&files, number, number);

        Cleared<posix_spawnattr_t, posix_spawnattr_destroy> attributes;
        posix_spawnattr_init(&attributes);
        sigset_t none;
        sigemptyset(&none);
        posix_spawnattr_setsigmask(&attributes, &none);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

        std::vector<std::string> words = command.arguments;
        std::vector<char*> arguments(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
        const Uninterrupted until_registered;
        error_ = posix_spawnp(&id_, arguments[0], &files, &attributes, arguments.data(), environ);
        if (error_ == 0) running_.emplace(id_);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        if (!running_) return;
        kill(id_, SIGKILL);
        wait();
    }

    /// Why it did not start, as errno gives it, or 0.
    [[nodiscard]] int error() const { return error_; }

    int wait() {
        int status = 0;
        while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
        running_.reset();
        return status;
    }

private:
    pid_t id_ = 0;
    int error_ = 0;
    std::optional<Leftover> running_;
};

/// Without the "[mov @ 0x55d0c0] " in front, which differs from run to run.
std::string first_complaint(const Descriptor& errors) {
    std::string text(400, '\0');
    text.resize(errors.read(std::as_writable_bytes(std::span(text)), 0).value_or(0));
    text = text.substr(0, text.find('\n'));
    while (text.starts_with('[') && text.find("] ") != std::string::npos) text.erase(0, text.find("] ") + 2);
    return text;
}

}  // namespace

void Command::add_local_input(const std::filesystem::path& path) {
    add({"-protocol_whitelist", "file", "-i", "file:" + path.string()});
}

std::string Command::share(const Descriptor& file) {
    descriptors.push_back(file.number());
    return fmt::format("/dev/fd/{}", file.number());
}

Command ffmpeg_tool(const char* program) { return {{program, "-hide_banner", "-v", "error"}}; }

Outcome run(const Command& command, FunctionRef<void(std::span<const std::byte>)> take) {
    const auto fail = [&] {
        throw OutputError(fmt::format("cannot run {}: {}", command.arguments[0], system_cause()));
    };
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail();
    const Descriptor from_child(ends[0]);
    Descriptor to_parent(ends[1]);
    const Spool errors;
    Child child(command, to_parent, errors.descriptor());
    to_parent.close();
    errno = child.error();
    if (errno == ENOENT || errno == EACCES) return {};
    if (errno != 0) fail();

    std::vector<std::byte> piece(std::size_t{64} << 10);
    for (std::size_t count = piece.size(); count == piece.size();) {
        const std::optional<std::size_t> got = from_child.read(piece);
        if (!got) fail();
        count = got.value_or(0);
        take(std::span(piece).first(count));
    }
    const int status = child.wait();
    Outcome outcome{true, status == 0, first_complaint(errors.descriptor())};
    // POSIX lets a spawn that fails say so by this status alone, and under an emulator it does.
    if (WIFEXITED(status) && WEXITSTATUS(status) == 127 && outcome.complaint.empty()) return {};
    if (status != 0 && outcome.complaint.empty()) {
        outcome.complaint = WIFSIGNALED(status) ? fmt::format("ended by signal {}", WTERMSIG(status))
                                                : fmt::format("exit status {}", WEXITSTATUS(status));
    }
    return outcome;
}

}  // namespace mixdown::audio
