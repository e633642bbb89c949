#include "audio/prepare/prepared_clip.h"
#include "kernels/mix.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace mixdown::audio {
namespace {

/// What the state of a recipe's stages is taken to cost, for a clip that is only partly made.
constexpr std::int64_t kUnfinishedBytes = std::int64_t{4} << 20;

}  // namespace

void PreparedPool::close() {
    {
        const std::lock_guard lock(mutex_);
        most_idle_ = 0;
    }
    evict_excess();
}

void PreparedPool::add_idle(Idle idle) {
    {
        const std::lock_guard lock(mutex_);
        const PreparedClip& clip = *idle.clip;
        if (idle.bytes == 0 || clip.idle_place_) return;
        idle_bytes_ += idle.bytes;
        // One that can never stay must not push the others out first.
        clip.idle_place_ = idle_.insert(idle.bytes > most_idle_ ? idle_.begin() : idle_.end(), std::move(idle));
    }
    evict_excess();
}

void PreparedPool::remove_idle(const PreparedClip& clip) {
    const std::lock_guard lock(mutex_);
    if (!clip.idle_place_) return;
    idle_bytes_ -= (*clip.idle_place_)->bytes;
    idle_.erase(*clip.idle_place_);
    clip.idle_place_.reset();
}

void PreparedPool::evict_excess() {
    // The clips' own locks are taken only after the pool's has been given up.
    std::list<Idle> evicted;
    {
        const std::lock_guard lock(mutex_);
        while (idle_bytes_ > most_idle_) {
            idle_bytes_ -= idle_.front().bytes;
            idle_.front().clip->idle_place_.reset();
            evicted.splice(evicted.end(), idle_, idle_.begin());
        }
    }
    for (const Idle& idle : evicted) idle.clip->evict();
}

PreparedClip::PreparedClip(std::shared_ptr<const mixer::Clip> dry, Recipe recipe, std::shared_ptr<ChunkCache> cache,
                           std::shared_ptr<PreparedPool> pool)
    : PreparedClip(recipe.format(dry->format()), dry, recipe, std::move(cache), std::move(pool)) {}

PreparedClip::PreparedClip(const mixer::ClipFormat& format, std::shared_ptr<const mixer::Clip>& dry, Recipe& recipe,
                           std::shared_ptr<ChunkCache> cache, std::shared_ptr<PreparedPool> pool)
    : ChunkedClip(format.rate, {Encoding::f32, format.channels}, format.frames, std::move(cache)),
      dry_(std::move(dry)),
      recipe_(std::move(recipe)),
      pool_(std::move(pool)) {}

PreparedClip::~PreparedClip() { pool_->store.release(stored_); }

void PreparedClip::expect_from(Frame frame) const {
    const std::lock_guard lock(mutex_);
    const std::int64_t block = frame / chunk_frames() * chunk_frames() / kBlockFrames;
    if (block >= first_kept_) return;
    if (made_ > block) discard();
    first_kept_ = block;
}

PreparedClip::Lease PreparedClip::lease() const {
    struct Holder {
        explicit Holder(std::shared_ptr<const PreparedClip> held) : clip(std::move(held)) {}
        Holder(const Holder&) = delete;
        Holder& operator=(const Holder&) = delete;
        ~Holder() { clip->pool_->add_idle({clip, clip->bytes_in_use()}); }

        std::shared_ptr<const PreparedClip> clip;
        Lease of_dry;
    };

    pool_->remove_idle(*this);
    const PreparedClip* prepared_dry = as_prepared(*dry_);
    Lease of_dry = prepared_dry != nullptr ? prepared_dry->lease() : nullptr;
    const std::lock_guard lock(mutex_);
    if (Lease known = lease_.lock()) return known;
    auto holder = std::make_shared<Holder>(std::static_pointer_cast<const PreparedClip>(shared_from_this()));
    holder->of_dry = std::move(of_dry);
    lease_ = holder;
    return holder;
}

std::int64_t PreparedClip::bytes_in_use() const {
    const std::lock_guard lock(mutex_);
    return std::ssize(stored_) * BlockStore::kBytes + (making_ ? kUnfinishedBytes : 0);
}

void PreparedClip::evict() const {
    const std::lock_guard lock(mutex_);
    if (!lease_.expired()) return;
    discard();
    evicted_ = true;
}

void PreparedClip::discard() const {
    pool_->store.release(std::exchange(stored_, {}));
    making_.reset();
    made_ = 0;
}

Frame PreparedClip::first_expected() const {
    const std::lock_guard lock(mutex_);
    return std::min(first_kept_, format().frames) * kBlockFrames;
}

bool PreparedClip::make_ahead(Frame end) const {
    // A mutex is not fair: without this, a reader could wait until the whole clip was made.
    while (readers_waiting_ > 0) std::this_thread::yield();
    const std::lock_guard lock(mutex_);
    if (evicted_ || (made_ * kBlockFrames >= std::min(end, format().frames) && !awaits_loudness())) return false;
    make_block();
    return true;
}

void PreparedClip::make_block() const try {
    const Frames left = format().frames - made_ * kBlockFrames;
    if (!making_) {
        making_ = std::make_unique<Making>();
        making_->stream = open_recipe(*dry_, recipe_);
        making_->samples = AudioBuffer(making_->stream->channels(), std::min(left, kBlockFrames));
        if (awaits_loudness()) making_->loudness.emplace(format().rate, making_->stream->channels(), tail_start());
    }
    const AudioBlock block = making_->samples.first(std::min(left, kBlockFrames));
    making_->stream->read(block);
    if (making_->loudness) making_->loudness->add(block);
    if (made_++ >= first_kept_) {
        for (const float* plane : block.used().subspan(std::size_t{2} * recipe_.pair, format().channels))
            stored_.push_back(pool_->store.put(std::span(plane, block.frames)));
    }
    if (left > kBlockFrames) return;
    if (making_->loudness) loudness_gain_ = making_->loudness->gain_for(recipe_.loudness.value_or(0));
    making_.reset();
} catch (...) {
    discard();  // A stream cannot go on from where it has failed.
    throw;
}

void PreparedClip::copy_block(std::int64_t block, const AudioBlock& to) const {
    ++readers_waiting_;
    const std::lock_guard lock(mutex_);
    --readers_waiting_;
    if (block < first_kept_) {
        discard();
        first_kept_ = 0;
    }
    while (made_ <= block || awaits_loudness()) make_block();
    for (int channel = 0; channel < to.channels; ++channel) {
        const std::span samples(to.planes[channel], to.frames);
        pool_->store.get(stored_[(block - first_kept_) * to.channels + channel], samples);
        if (loudness_gain_) kernels::scale(samples, static_cast<float>(loudness_gain_->gain()));
    }
}

Decibels PreparedClip::loudness_gain() const {
    const Lease held = lease();
    const std::lock_guard lock(mutex_);
    while (awaits_loudness()) make_block();
    return loudness_gain_.value_or(Decibels{});
}

void PreparedClip::pin_absent(std::int64_t chunk) const {
    const FrameRange frames = frames_of(chunk);
    pin_by_itself(chunk, [&](const SampleMemory& memory) {
        AudioBlock all = AudioBlock::of(memory.floats());
        all.channels = format().channels;
        for_each_piece(frames, kBlockFrames, [&](FrameRange piece) {
            copy_block(piece.begin / kBlockFrames, all.part(piece.begin - frames.begin, piece.size()));
        });
        memory.clear_overruns();
    });
}

}  // namespace mixdown::audio
