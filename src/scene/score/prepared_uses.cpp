#include "scene/score/prepared_uses.h"

#include <algorithm>
#include <chrono>
#include <system_error>

#include "platform/threads.h"

namespace mixdown::scene {
namespace {

Frames at_rate(Frames frames, SampleRate from, SampleRate to) {
    return frames >= kNever / to.hz ? kNever : frames * to.hz / from.hz;
}

}  // namespace

void for_each_prepared(const mixer::Action& action,
                       FunctionRef<void(const mixer::ClipView&, const audio::PreparedSound&)> visit) {
    const mixer::ClipSet* clips = mixer::clips_of(action);
    if (clips == nullptr) return;
    for (const mixer::ClipView& view : clips->views) {
        if (const auto* clip = view.streamed() ? audio::PreparedSound::of(view.clip()) : nullptr) visit(view, *clip);
    }
}

void PreparedUses::add(const mixer::Action& action, FrameRange due, std::int64_t times, SampleRate rate) {
    const auto* start = std::get_if<mixer::Start>(&action);
    for_each_prepared(action, [&](const mixer::ClipView& view, const audio::PreparedSound& clip) {
        const auto [place, first] = places_.try_emplace(&clip, uses_.size());
        if (first) uses_.push_back({&clip, 0, {due.begin, due.begin}});
        Use& use = uses_[place->second];
        use.commands += times;
        // Which of several files a start picks, and where a `set` finds its voice, shows only as the score plays.
        if (start == nullptr || start->files() > 1) return;
        const Frames length = std::min(view.frames(), start->length);
        const FrameRange part = view.cut().part;
        use.timeline.end = std::max(use.timeline.end, due.end + length);
        use.reach =
            std::max(use.reach, view.cut().reverse ? part.end : part.begin + at_rate(length, rate, clip.rate()));
    });
}

void PreparedLeases::attach_to(mixer::Command& command) {
    if (uses_.all().empty()) return;
    std::vector<audio::PreparedSound::Lease> leases;
    for_each_prepared(command.action, [&](const mixer::ClipView& /*view*/, const audio::PreparedSound& clip) {
        Held& held = held_[&clip];
        if (!held.lease) held.lease = clip.lease();
        leases.push_back(held.lease);
        if (++held.commands == uses_.of(clip).commands) held_.erase(&clip);
    });
    if (leases.empty()) return;
    leases.push_back(std::move(command.keep));
    command.keep = std::make_shared<decltype(leases)>(std::move(leases));
}

Preparers::Preparers(const PreparedUses& uses, FrameRange range, SampleRate rate, int threads)
    : uses_(uses.all()), range_(range), rate_(rate) {
    try {
        while (std::ssize(threads_) < std::min<std::int64_t>(threads, std::ssize(uses_))) {
            platform::start_on_another_core(threads_.emplace_back([this] { work(); }));
        }
    } catch (const std::system_error&) {
        // A clip that is not made ahead is made when it is read.
    }
}

Preparers::~Preparers() {
    stopping_ = true;
    for (std::thread& thread : threads_) thread.join();
}

void Preparers::work() try {
    for (std::size_t next = next_++; next < uses_.size() && !stopping_; next = next_++) {
        if (!uses_[next].timeline.within(range_).empty()) make(uses_[next]);
    }
} catch (const std::exception&) {
    // The thread that needs the clip will meet the same failure, and report it.
    stopping_ = true;
}

void Preparers::make(const PreparedUses::Use& use) {
    const audio::PreparedSound& clip = *use.clip;
    while (!clip.pool_has_room() && !stopping_) std::this_thread::sleep_for(std::chrono::microseconds(500));
    const Frame heard = at_rate(range_.end - use.timeline.begin, rate_, clip.rate());
    while (!stopping_ && clip.make_ahead(std::min(use.reach, heard))) continue;
}

}  // namespace mixdown::scene
