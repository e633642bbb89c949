#include "platform/signals.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace mixdown::platform {
namespace {

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP};

/// A handler may take this lock, because a thread blocks the signals before it does.
std::atomic_flag cleanups_locked;
thread_local int guard_depth = 0;
thread_local sigset_t mask_before_guard;

std::atomic<bool> interrupted;
struct sigaction usual_interrupt;

void lock_cleanups() {
    while (cleanups_locked.test_and_set(std::memory_order_acquire)) poll(nullptr, 0, 1);
}

sigset_t ending_signals() {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : kEndingSignals) sigaddset(&set, number);
    return set;
}

/// It keeps the lock, so that no other thread can make a file before the signal takes effect.
void end_by_signal(int number) {
    lock_cleanups();
    SignalCleanup::run_all();
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    _exit(128 + number);  // The first process of a container is immune to the default action.
}

/// The stand-ins are open the wrong way round, so that using them fails just as using a closed stream does.
void fill_closed_standard_streams() {
    for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(number, F_GETFD) < 0) open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void raise_open_file_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 8192));
    setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

std::vector<std::string> program_arguments(int count, char** arguments) { return {arguments + 1, arguments + count}; }

void prepare_program() {
    fill_closed_standard_streams();
    raise_open_file_limit();
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
    for (const int number : kEndingSignals) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;
        action.sa_handler = end_by_signal;
        action.sa_mask = ending_signals();
        action.sa_flags = 0;
        sigaction(number, &action, nullptr);
    }
}

SignalGuard::SignalGuard() {
    if (guard_depth++ > 0) return;
    const sigset_t blocked = ending_signals();
    pthread_sigmask(SIG_BLOCK, &blocked, &mask_before_guard);
    lock_cleanups();
}

SignalGuard::~SignalGuard() {
    if (--guard_depth > 0) return;
    cleanups_locked.clear(std::memory_order_release);
    pthread_sigmask(SIG_SETMASK, &mask_before_guard, nullptr);
}

void SignalCleanup::run_all() noexcept {
    for (const SignalCleanup* cleanup = newest; cleanup != nullptr; cleanup = cleanup->older_) {
        if (cleanup->process_ > 0) {
            kill(static_cast<pid_t>(cleanup->process_), SIGKILL);
        } else if (unlink(cleanup->path_.c_str()) != 0) {
            rmdir(cleanup->path_.c_str());
        }
    }
}

FirstInterrupt::FirstInterrupt() {
    interrupted = false;
    sigaction(SIGINT, nullptr, &usual_interrupt);
    if (usual_interrupt.sa_handler == SIG_IGN) return;
    struct sigaction action {};
    action.sa_handler = [](int) {
        sigaction(SIGINT, &usual_interrupt, nullptr);
        interrupted = true;
    };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
}

FirstInterrupt::~FirstInterrupt() { sigaction(SIGINT, &usual_interrupt, nullptr); }

bool FirstInterrupt::came() const { return interrupted; }

}  // namespace mixdown::platform
