#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "platform/process.h"
#include "platform/signals.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using platform::ExitStatus;
using platform::File;

/// Runs `body` in a process of its own, since it changes the state of the whole process.
template <typename Body>
bool holds_in_a_child(const Body& body) {
    const pid_t child = fork();
    if (child == 0) _exit(body() ? 0 : 1);
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

ExitStatus status_of_exit_7() {
    return platform::ChildProcess({.arguments = {"sh", "-c", "exit 7"}}, File::scratch()).wait();
}

}  // namespace

TEST_CASE("no file takes the place of a closed standard stream, and using the stream still fails") {
    CHECK(holds_in_a_child([] {
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(stream);
        platform::prepare_program();
        std::array<std::byte, 1> byte{};
        return File::scratch().native() > STDERR_FILENO &&
               !File::standard(platform::StandardStream::input).read(byte) &&
               !File::standard(platform::StandardStream::output).write(byte);
    }));
}

TEST_CASE("a program that starts with SIGCHLD ignored still learns its children's statuses") {
    CHECK(holds_in_a_child([] {
        std::signal(SIGCHLD, SIG_IGN);
        platform::prepare_program();
        const ExitStatus status = status_of_exit_7();
        return status.kind == ExitStatus::Kind::exited && status.number == 7;
    }));
}

TEST_CASE("in a host that ignores SIGCHLD, a child's status is unknown and not a success") {
    CHECK(holds_in_a_child([] {
        std::signal(SIGCHLD, SIG_IGN);
        return status_of_exit_7().kind == ExitStatus::Kind::unknown;
    }));
}

}  // namespace mixdown::test
