#include "audio/interrupts.h"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>

namespace mixdown::audio {
namespace {

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP};

/// A handler may take this lock, because a thread blocks the signals before it does.
std::atomic_flag leftovers_locked;
Leftover* first_leftover = nullptr;
thread_local int uninterrupted_depth = 0;

void lock_leftovers() {
    while (leftovers_locked.test_and_set(std::memory_order_acquire)) poll(nullptr, 0, 1);
}

sigset_t ending_signals() {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : kEndingSignals) sigaddset(&set, number);
    return set;
}

/// It keeps the lock, so that no other thread can make a file before the signal takes effect.
void end_by_signal(int number) {
    lock_leftovers();
    Leftover::remove_all();
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    _exit(128 + number);  // The first process of a container is immune to the default action.
}

}  // namespace

void clean_up_on_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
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

Uninterrupted::Uninterrupted() {
    if (uninterrupted_depth++ > 0) return;
    const sigset_t blocked = ending_signals();
    pthread_sigmask(SIG_BLOCK, &blocked, &previous_mask_);
    lock_leftovers();
}

Uninterrupted::~Uninterrupted() {
    if (--uninterrupted_depth > 0) return;
    leftovers_locked.clear(std::memory_order_release);
    pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

Leftover::Leftover(std::string path, pid_t process) : path_(std::move(path)), process_(process) {
    const Uninterrupted lock;
    next_ = first_leftover;
    first_leftover = this;
}

Leftover::~Leftover() {
    const Uninterrupted lock;
    Leftover** link = &first_leftover;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

void Leftover::remove_all() noexcept {
    for (const Leftover* leftover = first_leftover; leftover != nullptr; leftover = leftover->next_) {
        if (leftover->process_ > 0) {
            kill(leftover->process_, SIGKILL);
        } else if (unlink(leftover->path_.c_str()) != 0) {
            rmdir(leftover->path_.c_str());
        }
    }
}

}  // namespace mixdown::audio
