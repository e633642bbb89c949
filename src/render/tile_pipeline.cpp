#include "render/tile_pipeline.h"

#include <system_error>
#include <thread>
#include <vector>

#include "base/assert.h"
#include "platform/threads.h"

namespace mixdown::render {

bool OrderedStage::take_offer() {
    Offer* offer = offer_ != nullptr ? offer_.exchange(nullptr) : nullptr;
    if (offer == nullptr) return false;
    offer->task();
    offer->done = true;
    return true;
}

void TilePipeline::run(int threads, FunctionRef<bool(TileJob&)> job) {
    TilePipeline pipeline;
    std::vector<std::thread> helpers;
    helpers.reserve(threads);
    try {
        for (int worker = 1; worker < threads; ++worker) {
            helpers.emplace_back([&pipeline, worker, job] { pipeline.work(worker, job); });
            platform::start_on_another_core(helpers.back());
        }
    } catch (const std::exception&) {
        // Fewer threads give the same result.
    }
    pipeline.work(0, job);
    for (std::thread& helper : helpers) helper.join();
    if (pipeline.failure_) std::rethrow_exception(pipeline.failure_);
}

void TilePipeline::work(int worker, FunctionRef<bool(TileJob&)> body) noexcept {
    std::unique_lock lock(mutex_);
    ++working_;
    lock.unlock();
    std::exception_ptr failure;
    try {
        TileJob job(*this, worker);
        do {
            sit_out(job.brief_wait_.crowded_until());
            job.number_ = jobs_++;
        } while (body(job));
    } catch (const Abandoned&) {
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    if (!failure_) failure_ = failure;
    ending_ = true;
    changed_.notify_all();
    ended_.notify_all();
}

void TilePipeline::sit_out(platform::BriefWait::Clock::time_point until) {
    if (platform::BriefWait::Clock::now() >= until) return;
    std::unique_lock lock(mutex_);
    if (working_ == 1) return;
    --working_;
    ended_.wait_until(lock, until, [this] { return ending_; });
    ++working_;
}

void TilePipeline::wait(OrderedStage& stage, std::int64_t job, platform::BriefWait& brief) {
    const std::atomic<std::int64_t>& next_job = stage.next_job_;
    const auto has_offer = [&] { return next_job + 1 == job && stage.offer_ != nullptr; };
    while (brief.until([&] { return next_job == job || has_offer(); }) && next_job != job) stage.take_offer();
    if (next_job == job) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, [&] { return next_job == job || failure_; });
    --sleepers_;
    if (failure_) throw Abandoned{};
}

void TilePipeline::wake() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
}

void TileJob::in_order(OrderedStage& stage, FunctionRef<void()> step) {
    pipeline_.wait(stage, number_, brief_wait_);
    stage_ = &stage;
    step();
    stage.next_job_ = number_ + 1;
    pipeline_.wake();
}

void TileJob::run_both(FunctionRef<void()> first, FunctionRef<void()> second) noexcept {
    MIXDOWN_EXPECTS(stage_ != nullptr);
    OrderedStage::Offer offer{second};
    stage_->offer_ = &offer;
    first();
    stage_->take_offer();
    while (!offer.done) std::this_thread::yield();
}

std::span<std::byte> TileJob::scratch(std::size_t bytes) {
    const auto size = static_cast<Frames>(bytes);
    if (scratch_.size() < size) scratch_ = Buffer<std::byte>(size, Buffer<std::byte>::Unfilled{});
    return scratch_.span().first(bytes);
}

}  // namespace mixdown::render
