#include "live/callback_driver.h"

#include <algorithm>
#include <utility>

namespace mixdown::live {

CallbackDriver::CallbackDriver(const mixer::Setup& setup, const mastering::MasteringSettings& mastering,
                               const Extent& extent, const mixer::Audition& audition, CommandChannel& channel,
                               Loader& loader, VoiceMonitor& monitor)
    : extent_(extent),
      lookahead_(setup.lookahead),
      channel_(channel),
      voices_(monitor),
      planner_(setup),
      engine_(setup, audition),
      worker_(engine_, std::max(kLongestTile, lookahead_)),
      mastering_(mastering, setup.rate),
      queue_(channel),
      clips_(queue_),
      commands_(setup, planner_, clips_),
      pins_(loader, setup.rate),
      silence_(setup.layout.channels(), kLeadRoom + kLongestTile),
      position_(extent.range.begin) {
    planner_.reserve();
    worker_.tile.reserve();
}

bool CallbackDriver::approach() noexcept {
    while (mixed_ < position_) {
        if (!step(position_)) return false;
    }
    return true;
}

AudioBlock CallbackDriver::next(Frames most) noexcept {
    while (ready_.frames == 0 && position_ < end()) {
        if (!step(std::min(position_ + most, end()) + mastering_.latency())) return {};
    }
    const AudioBlock block = ready_.part(0, std::clamp<Frames>(end() - position_, 0, std::min(most, ready_.frames)));
    ready_ = ready_.part(block.frames, ready_.frames - block.frames);
    position_ += block.frames;
    return block;
}

void CallbackDriver::end_at(Frame frame) noexcept {
    extent_.length = std::min(extent_.length, std::max(frame, planner_.now()));
}

bool CallbackDriver::step(Frame until) {
    mixer::Tile& tile = worker_.tile;
    if (!tile_waits_) {
        if (!send_back_retired()) return false;
        if (mixed_ >= extent_.length) {
            const AudioBlock zeros = silence_.block().part(kLeadRoom, std::min(until - mixed_, kLongestTile));
            zeros.clear();
            master(zeros);
            return true;
        }
        if (!plan(until)) return false;
        if (tile.frames.empty()) return true;
    }
    tile_waits_ = !pins_.take(tile, [&](const mixer::Clip* clip) { clips_.give_up(clip); });
    if (tile_waits_) return false;
    bool overflows = false;
    engine_.mix(
        worker_, [](std::size_t /*stage*/, FunctionRef<void()> work) { work(); },
        [&](mixer::Overflow overflow) {
            if (!std::exchange(has_overflowed_, true)) channel_.overflow.push(overflow);
            overflows = true;
        });
    LivePins::release(tile);
    send_back_retired();

    const AudioBlock mix = tile.all(mixer::kMaster);
    if (overflows) mix.clear();  // It would reach the speakers at full scale.
    master(mix.part(0, std::min(mix.frames, extent_.length - mixed_)));
    return true;
}

bool CallbackDriver::plan(Frame until) {
    mixer::Tile& tile = worker_.tile;
    const Frame first_needed = extent_.range.begin - mastering_.pre_roll();
    const bool skips = extent_.can_skip && mixed_ < first_needed;
    // `complete` and `horizon` promise that commands have been sent, so they are read before the commands are.
    const bool complete = channel_.complete;
    until = std::min({until, channel_.horizon.load(), extent_.length, skips ? first_needed : mixed_ + kLongestTile});
    if (until <= mixed_ || mixed_ + lookahead_ > channel_.horizon || !clips_.can_advance()) return false;

    queue_.receive(mixed_);
    clips_.advance(until);
    if (skips) {
        planner_.skip(tile, until, commands_);
        mixed_ = planner_.now();
    } else {
        planner_.plan(tile, until, commands_);
    }
    channel_.planned = planner_.now();
    clips_.follow(tile.notices);
    voices_.update(planner_, tile);
    for (const mixer::Notice& notice : tile.notices) {
        if (notice.kind == mixer::Notice::Kind::refused) channel_.crowded = true;
    }
    if (extent_.ends_by_itself && complete && !tile.frames.empty())
        extent_.length = std::min(extent_.length, std::max(commands_.end().value_or(kNever), mixed_));
    return true;
}

/// False if some are left over.
bool CallbackDriver::send_back_retired() {
    std::vector<mixer::KeepAlive>& retired = worker_.tile.retired;
    for (; !retired.empty() && channel_.retired.room() > 0; retired.pop_back()) {
        channel_.retired.push(std::move(retired.back()));
    }
    return retired.empty();
}

void CallbackDriver::master(const AudioBlock& block) {
    const mastering::MasteredPart part = mastering_.process_range(block, mixed_, {position_, kNever});
    ready_ = part.sound;
    channel_.clipped += part.clamped;
    if (part.overs.any()) {
        overs_.add(part.overs);
        channel_.over_peak = overs_.peak;
        channel_.highest_over = overs_.highest;
        channel_.first_over = overs_.first;
    }
    mixed_ += block.frames;
}

}  // namespace mixdown::live
