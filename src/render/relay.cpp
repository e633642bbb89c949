#include "render/relay.h"

#include <pthread.h>
#include <sched.h>

#include <system_error>
#include <thread>
#include <vector>

namespace mixdown::render {
namespace {

/// Linux may queue a new thread behind its busy parent and leave it there for 10 to 20 ms, a third of a short render.
/// This moves it to another core now, and then lets it run anywhere again. A refusal costs only that time.
void move_off_this_core(std::jthread& thread) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

void Relay::run(int threads, FunctionRef<bool(Lap&)> lap) {
    Relay relay;
    {
        std::vector<std::jthread> helpers;
        helpers.reserve(threads);
        try {
            for (int worker = 1; worker < threads; ++worker) {
                helpers.emplace_back([&relay, worker, lap] { relay.work(worker, lap); });
                move_off_this_core(helpers.back());
            }
        } catch (const std::system_error&) {
            // Fewer threads give the same result.
        }
        relay.work(0, lap);
    }
    if (relay.failure_) std::rethrow_exception(relay.failure_);
}

void Relay::work(int worker, FunctionRef<bool(Lap&)> body) noexcept {
    try {
        Lap lap(*this, worker);
        do {
            lap.number_ = laps_++;
        } while (body(lap));
    } catch (const Abandoned&) {
    } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
        changed_.notify_all();
    }
}

void Relay::wait(const std::atomic<std::int64_t>& next_lap, std::int64_t lap) {
    // Most waits are shorter than falling asleep and being woken.
    constexpr int kYields = 200;
    for (int i = 0; i < kYields; ++i) {
        if (next_lap == lap) return;
        std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, [&] { return next_lap == lap || failure_; });
    --sleepers_;
    if (failure_) throw Abandoned{};
}

void Relay::wake() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
}

void Lap::in_order(Station& station, FunctionRef<void()> step) {
    relay_.wait(station.next_lap_, number_);
    step();
    station.next_lap_ = number_ + 1;
    relay_.wake();
}

std::span<std::byte> Lap::scratch(std::size_t bytes) {
    const auto size = static_cast<Frames>(bytes);
    if (scratch_.size() < size) scratch_ = Buffer<std::byte>(size, Buffer<std::byte>::Unfilled{});
    return scratch_.span().first(bytes);
}

}  // namespace mixdown::render
