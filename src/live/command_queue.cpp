#include "live/command_queue.h"

#include <algorithm>
#include <tuple>

namespace mixdown::live {
namespace {

Frame due_frame(const CommandBatch& batch) { return std::max(batch.entries[batch.taken].frame, batch.not_before); }

bool goes_later(const std::unique_ptr<CommandBatch>& a, const std::unique_ptr<CommandBatch>& b) {
    return std::tuple(due_frame(*a), !a->scored, a->arrival) > std::tuple(due_frame(*b), !b->scored, b->arrival);
}

}  // namespace

CommandQueue::CommandQueue(CommandChannel& channel) : channel_(channel) {
    waiting_.reserve(CommandChannel::kMostBatches);
}

void CommandQueue::receive(Frame now) {
    while (auto sent = channel_.sent.pop()) {
        CommandBatch& batch = *waiting_.emplace_back(std::move(*sent));
        if (!batch.scored) batch.not_before = now;
        batch.arrival = arrivals_++;
        std::push_heap(waiting_.begin(), waiting_.end(), goes_later);
    }
}

void CommandQueue::abandon() {
    for (auto& batch : waiting_) channel_.spent.push(std::move(batch));
    waiting_.clear();
}

Frame CommandQueue::next_frame() { return waiting_.empty() ? kNever : due_frame(*waiting_.front()); }

mixer::Command CommandQueue::take(Frame now) {
    std::pop_heap(waiting_.begin(), waiting_.end(), goes_later);
    CommandBatch& batch = *waiting_.back();
    CommandBatch::Entry& entry = batch.entries[batch.taken++];
    entry.frame = now;
    entry.turn = turns_++;
    mixer::Command command = std::move(entry.command);
    if (batch.taken < batch.entries.size()) {
        std::push_heap(waiting_.begin(), waiting_.end(), goes_later);
    } else {
        channel_.spent.push(std::move(waiting_.back()));
        waiting_.pop_back();
    }
    return command;
}

}  // namespace mixdown::live
