#include "audio/prepare/prepared_sound.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "audio/clips/chunked_clip.h"
#include "audio/prepare/speech_loudness.h"
#include "kernels/mix.h"

namespace mixdown::audio {
namespace {

/// What the state of a recipe's stages is taken to cost, for a sound that is only partly made.
constexpr std::int64_t kUnfinishedBytes = std::int64_t{4} << 20;

}  // namespace

class PreparedSound::Pair final : public ChunkedClip {
public:
    Pair(std::shared_ptr<const PreparedSound> sound, int index)
        : ChunkedClip(sound->rate(), {Encoding::f32, sound->pair_channels()}, sound->frames_, sound->pool_->cache_),
          sound_(std::move(sound)),
          index_(index) {}

    [[nodiscard]] const PreparedSound& sound() const { return *sound_; }
    [[nodiscard]] Frame file_frame(Frame frame) const override { return sound_->recipe_.time.file_at(frame); }
    [[nodiscard]] FrameRange file_loop(FrameRange loop) const override { return sound_->recipe_.loop.value_or(loop); }
    [[nodiscard]] Frame tail_start() const override { return sound_->recipe_.tail_start(); }

private:
    void pin_absent(std::int64_t chunk) const override {
        const FrameRange frames = frames_of(chunk);
        pin_by_itself(chunk, [&](const SampleMemory& memory) {
            AudioBlock all = AudioBlock::of(memory.floats());
            all.channels = format().channels;
            for_each_piece(frames, kBlockFrames, [&](FrameRange piece) {
                sound_->copy_block(piece.begin / kBlockFrames, index_,
                                   all.part(piece.begin - frames.begin, piece.size()));
            });
            memory.clear_overruns();
        });
    }

    std::shared_ptr<const PreparedSound> sound_;
    int index_;
};

PreparedSound::PreparedSound(ClipPairs dry, Recipe recipe, std::shared_ptr<PreparedPool> pool)
    : dry_(std::move(dry)),
      recipe_(std::move(recipe)),
      channels_(recipe_.channels(dry_)),
      frames_(recipe_.frames()),
      seeks_(recipe_.seeks(dry_)),
      pool_(std::move(pool)),
      runner_(dry_, recipe_),
      pairs_(dry_.size()) {}

PreparedSound::~PreparedSound() { pool_->store_.release(stored_); }

const PreparedSound* PreparedSound::of(const mixer::Clip& clip) {
    const auto* pair = dynamic_cast<const Pair*>(&clip);
    return pair != nullptr ? &pair->sound() : nullptr;
}

ClipPairs PreparedSound::pairs() const {
    ClipPairs clips;
    const std::lock_guard lock(mutex_);
    for (std::weak_ptr<const mixer::Clip>& known : pairs_) {
        std::shared_ptr<const mixer::Clip> clip = known.lock();
        if (!clip) known = clip = std::make_shared<const Pair>(shared_from_this(), static_cast<int>(clips.size()));
        clips.push_back(std::move(clip));
    }
    return clips;
}

PreparedSound::Lease PreparedSound::lease() const {
    struct Holder {
        explicit Holder(std::shared_ptr<const PreparedSound> held) : clip(std::move(held)) {}
        Holder(const Holder&) = delete;
        Holder& operator=(const Holder&) = delete;
        ~Holder() { clip->pool_->add_idle({clip, clip->bytes_in_use()}); }

        std::shared_ptr<const PreparedSound> clip;
    };

    pool_->remove_idle(*this);
    const std::lock_guard lock(mutex_);
    if (Lease known = lease_.lock()) return known;
    auto holder = std::make_shared<Holder>(shared_from_this());
    lease_ = holder;
    return holder;
}

std::int64_t PreparedSound::bytes_before_playing(const mixer::Cut& cut) const {
    Frames made = recipe_.loudness ? recipe_.measured_frames(rate()) : 0;
    if (cut.reverse || cut.loop) made = frames_;
    const Frames of_file =
        recipe_.time.played_at(std::min(dry_.front()->format().frames, recipe_.time.spliced_frames()));
    return bytes_of(std::max<Frames>(made - of_file, 0));
}

std::int64_t PreparedSound::bytes_in_use() const {
    const std::lock_guard lock(mutex_);
    return std::ssize(stored_) * BlockStore::kBytes + (progress_ ? kUnfinishedBytes + state_bytes() : 0);
}

void PreparedSound::evict() const {
    const std::lock_guard lock(mutex_);
    if (!lease_.expired()) return;
    discard();
    evicted_ = true;
}

void PreparedSound::discard() const {
    pool_->store_.release(std::exchange(stored_, {}));
    progress_.reset();
    made_ = 0;
}

bool PreparedSound::make_ahead(Frame end) const {
    // A mutex is not fair: without this, a reader could wait until the whole sound was made.
    while (readers_waiting_ > 0) std::this_thread::yield();
    const std::lock_guard lock(mutex_);
    if (evicted_ || ((seeks_ || made_ * kBlockFrames >= std::min(end, frames_)) && !awaits_loudness())) return false;
    make_block();
    return true;
}

void PreparedSound::start() const {
    progress_ = std::make_unique<Progress>();
    progress_->stream = runner_.open();
    progress_->samples = AudioBuffer(channels_, std::min(frames_, kBlockFrames));
    if (!awaits_loudness()) return;
    std::variant<ClipLoudness, Decibels> plan = plan_loudness(dry_, recipe_, runner_);
    if (auto* meter = std::get_if<ClipLoudness>(&plan)) {
        progress_->loudness.emplace(std::move(*meter));
    } else {
        loudness_gain_ = std::get<Decibels>(plan);
    }
}

void PreparedSound::make_block() const try {
    if (!progress_) start();
    const Frames left = frames_ - made_ * kBlockFrames;
    const AudioBlock block = progress_->samples.first(std::min(left, kBlockFrames));
    progress_->stream->read(block);
    if (progress_->loudness) progress_->loudness->add(block);
    for (const float* plane : block.used()) {
        if (!seeks_) stored_.push_back(pool_->store_.put(std::span(plane, block.frames)));
    }
    ++made_;
    if (progress_->loudness && made_ * kBlockFrames >= recipe_.measured_frames(rate())) {
        loudness_gain_ = progress_->loudness->gain();
        progress_->loudness.reset();
    }
    if (left <= kBlockFrames || (seeks_ && !awaits_loudness())) progress_.reset();
} catch (...) {
    discard();  // A stream cannot go on from where it has failed.
    throw;
}

void PreparedSound::copy_block(std::int64_t block, int pair, const AudioBlock& to) const {
    ++readers_waiting_;
    std::unique_lock lock(mutex_);
    --readers_waiting_;
    while ((!seeks_ && made_ <= block) || awaits_loudness()) make_block();
    const std::optional<Decibels> gain = loudness_gain_;
    if (seeks_) {
        const std::unique_ptr<dsp::SoundStream> stream = runner_.open(block * kBlockFrames);
        lock.unlock();
        stream->read(to);
    }
    for (int channel = 0; channel < to.channels; ++channel) {
        const std::span samples(to.planes[channel], to.frames);
        if (!seeks_) pool_->store_.get(stored_[block * channels_ + std::int64_t{2} * pair + channel], samples);
        if (gain) kernels::scale(samples, static_cast<float>(gain->gain()));
    }
}

std::shared_ptr<const GainRide> PreparedSound::ride() const {
    const std::lock_guard lock(mutex_);
    return runner_.first_ride();
}

Decibels PreparedSound::loudness_gain() const {
    const Lease held = lease();
    const std::lock_guard lock(mutex_);
    while (awaits_loudness()) make_block();
    return loudness_gain_.value_or(Decibels{});
}

}  // namespace mixdown::audio
