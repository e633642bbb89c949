#include "live/mix_ahead.h"

namespace mixdown::live {

MixAhead::MixAhead(std::unique_ptr<Driver> mixer, const mixer::Setup& setup)
    : mixer_(std::move(mixer)),
      lead_(2 * setup.lookahead),
      ring_(setup.rate, setup.layout.channels()),
      position_(mixer_->position()),
      end_(mixer_->end()),
      thread_([this] {
          top_up();
          return kTick;
      }) {}

bool MixAhead::top_up() {
    const std::lock_guard lock(mutex_);
    if (abandoned_ || !mixer_->approach()) return abandoned_;
    while (mixer_->position() < std::min(position_ + lead_, mixer_->end())) {
        const AudioBlock block = mixer_->next(kLongestTile);
        end_ = mixer_->end();
        if (block.frames == 0) return false;
        ring_.push(block);
    }
    return true;
}

AudioBlock MixAhead::next(Frames most) noexcept {
    const AudioBlock block = ring_.take(std::clamp<Frames>(end() - position_, 0, most));
    position_ += block.frames;
    return block;
}

void MixAhead::abandon() {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
    mixer_->abandon();
}

}  // namespace mixdown::live
