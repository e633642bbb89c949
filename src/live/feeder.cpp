#include "live/feeder.h"
#include "mixer/audition.h"

#include <algorithm>

namespace mixdown::live {
namespace {

/// The horizon moves by no less than this, which bounds the number of the score's batches.
constexpr Seconds kHorizonStep{0.05};

}  // namespace

Feeder::Feeder(const scene::Score& score, CommandChannel& channel, Loader& loader, Frame from, bool recording,
               bool mixes_twice)
    : setup_(score.setup),
      rate_(score.setup.rate),
      channel_(channel),
      loader_(loader),
      from_(from),
      recording_(recording),
      mixes_twice_(mixes_twice),
      preparers_(score.prepare_ahead({from, kNever}, 1)),
      scored_(score.commands()) {
    feed();
}

void Feeder::schedule(scene::ControlEvent event, std::vector<mixer::Command> first, Frame due) {
    const std::lock_guard lock(mutex_);
    scheduled_.emplace(std::pair(due, events_++), Scheduled{std::move(first), std::move(event)});
    collect();
    feed();
}

void Feeder::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    feed();
}

void Feeder::tend() {
    const std::lock_guard lock(mutex_);
    collect();
    feed();
}

std::vector<Applied> Feeder::applied() {
    const std::lock_guard lock(mutex_);
    collect();
    std::sort(applied_.begin(), applied_.end(), [](const Applied& a, const Applied& b) { return a.turn < b.turn; });
    return applied_;
}

void Feeder::collect() {
    while (channel_.retired.pop()) continue;
    while (const auto batch = channel_.spent.pop()) {
        --batches_out_;
        for (const CommandBatch::Entry& entry : std::span((*batch)->entries).first((*batch)->taken)) {
            if (recording_ && entry.opens_event) applied_.push_back({entry.turn, entry.command.tag, entry.frame});
        }
    }
}

void Feeder::feed() {
    const Frame wanted = channel_.planned + rate_.frames(kLead);
    const bool moves = wanted >= channel_.horizon + rate_.frames(kHorizonStep);
    // The other half of the room is for moving the horizon, without which no batch might ever come back.
    if (!moves && batches_out_ >= CommandChannel::kMostBatches / 2) return;
    const Frame horizon = moves ? wanted : channel_.horizon.load();

    CommandBatch scored{.scored = true};
    add_scored(scored, horizon);
    send(std::move(scored));
    CommandBatch events;
    add_scheduled(events, horizon);
    send(std::move(events));
    channel_.horizon = horizon;
    channel_.complete = closed_ && scheduled_.empty() && scored_->next_frame() == kNever;
}

void Feeder::add_scored(CommandBatch& batch, Frame until) {
    for (Frame due = scored_->next_frame(); due < until; due = scored_->next_frame()) {
        batch.entries.push_back({due, scored_->take(due)});
    }
}

void Feeder::add_scheduled(CommandBatch& batch, Frame until) {
    while (!scheduled_.empty() && scheduled_.begin()->first.first < until) {
        auto node = scheduled_.extract(scheduled_.begin());
        Frame& due = node.key().first;
        auto& [commands, repeats] = node.mapped();
        for (mixer::Command& command : commands) {
            const bool first = &command == commands.data();
            batch.entries.push_back({due, std::move(command), first});
        }
        due = repeats.due();
        if (due == kNever) continue;
        commands = repeats.take();
        scheduled_.insert(std::move(node));
    }
}

void Feeder::send(CommandBatch batch) {
    if (batch.entries.empty()) return;
    for (const CommandBatch::Entry& entry : batch.entries) {
        if (entry.frame + rate_.frames(kLead) >= from_) loader_.expect(entry.command, entry.frame);
        if (mixes_twice_) mixer::prepare_second_mix(entry.command, setup_);
    }
    channel_.sent.push(std::make_unique<CommandBatch>(std::move(batch)));
    ++batches_out_;
}

}  // namespace mixdown::live
