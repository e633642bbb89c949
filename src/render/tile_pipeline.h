// Threads that each carry one tile at a time through all of its steps, so that it stays in one core's cache.
//
// Steps that hold state are stages: the jobs go through each of them one by one, in order. Everything else runs at
// once on as many threads as there are. No result can depend on their number, since no thread keeps a sum of its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <span>

#include "base/buffer.h"
#include "base/function_ref.h"
#include "base/partner.h"
#include "platform/brief_wait.h"

namespace mixdown::render {

/// Every job of a run must go through it once, or none at all. It serves one run.
class alignas(64) OrderedStage {
private:
    friend class TileJob;
    friend class TilePipeline;
    /// Work that the job at this stage holds out to the job that waits behind it.
    struct Offer {
        FunctionRef<void()> task;
        std::atomic<bool> done = false;
    };

    /// False if there was none.
    bool take_offer();

    std::atomic<std::int64_t> next_job_ = 0;
    std::atomic<Offer*> offer_ = nullptr;
};

class TileJob;

class TilePipeline {
public:
    /// Calls `job` again and again on up to `threads` threads, this one among them, each until it returns false.
    /// The first exception stops them all, and is thrown on from here.
    static void run(int threads, FunctionRef<bool(TileJob&)> job);

private:
    friend class TileJob;
    /// Unwinds the other threads once one has failed.
    struct Abandoned {};

    void work(int worker, FunctionRef<bool(TileJob&)> body) noexcept;
    /// A thread that shares its core would hold up every stage, so it leaves the jobs to the others for a while.
    void sit_out(platform::BriefWait::Clock::time_point until);
    void wait(OrderedStage& stage, std::int64_t job, platform::BriefWait& brief);
    void wake();

    std::atomic<std::int64_t> jobs_ = 0;
    std::atomic<int> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::condition_variable ended_;
    int working_ = 0;  ///< The threads that are not sitting out.
    bool ending_ = false;
    std::exception_ptr failure_;
};

class TileJob final : public Partner {
public:
    /// Which thread this is, from 0.
    [[nodiscard]] int worker() const { return worker_; }

    /// Runs `step` after the job before has run its own at this stage, and before the next job does.
    void in_order(OrderedStage& stage, FunctionRef<void()> step);

    /// Within a step, the next job runs `second` if it is waiting and awake.
    void run_both(FunctionRef<void()> first, FunctionRef<void()> second) noexcept override;

    /// The thread's own working memory, valid until the next call.
    [[nodiscard]] std::span<std::byte> scratch(std::size_t bytes);

private:
    friend class TilePipeline;
    TileJob(TilePipeline& pipeline, int worker) : pipeline_(pipeline), worker_(worker) {}

    TilePipeline& pipeline_;
    int worker_;
    std::int64_t number_ = 0;
    OrderedStage* stage_ = nullptr;  ///< The last that it has reached.
    Buffer<std::byte> scratch_;
    platform::BriefWait brief_wait_;
};

}  // namespace mixdown::render
