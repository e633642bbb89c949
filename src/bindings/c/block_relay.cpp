#include "bindings/c/block_relay.h"

#include <algorithm>

namespace mixdown::bindings {

void BlockRelay::hear(render::TileJob& job, Frame first, const AudioBlock& block) {
    job.in_order(stage_, [&] {
        if (block.frames == 0) return;
        const std::size_t had = waiting_.size();
        if (had == 0) first_waiting_ = first;
        waiting_.resize(had + block.frames * encoder_.format().channels);
        encoder_.encode(block, first, std::as_writable_bytes(std::span(waiting_).subspan(had)));
        if (std::this_thread::get_id() == caller_) hand_over(frames_);
    });
}

void BlockRelay::hand_over(Frames fewest) {
    const int channels = encoder_.format().channels;
    std::span<const float> rest = waiting_;
    while (std::ssize(rest) / channels >= fewest) {
        const Frames frames = std::min<Frames>(std::ssize(rest) / channels, frames_);
        take_(rest.first(frames * channels), first_waiting_);
        rest = rest.subspan(frames * channels);
        first_waiting_ += frames;
    }
    waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(rest));
}

}  // namespace mixdown::bindings
