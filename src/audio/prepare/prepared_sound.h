// A sound that is made from another by a recipe: lazily, only as far as it is needed, and again if it has been evicted
// since. None of that can change a bit.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "audio/prepare/clip_loudness.h"
#include "audio/prepare/prepared_pool.h"
#include "mixer/clip_view.h"

namespace mixdown::audio {

/// All its channels are made together, once. Any thread may call any function.
class PreparedSound : public std::enable_shared_from_this<PreparedSound> {
public:
    using Lease = std::shared_ptr<const void>;

    PreparedSound(ClipPairs dry, Recipe recipe, std::shared_ptr<PreparedPool> pool);
    PreparedSound(const PreparedSound&) = delete;
    PreparedSound& operator=(const PreparedSound&) = delete;
    ~PreparedSound();

    /// The sound that `clip` is a pair of. Null for any other kind of clip.
    static const PreparedSound* of(const mixer::Clip& clip);
    /// The clips through which the mixer reads it.
    [[nodiscard]] ClipPairs pairs() const;

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] const ClipPairs& dry() const { return dry_; }
    [[nodiscard]] const mixer::ClipFormat& dry_format() const { return dry_.front()->format(); }
    [[nodiscard]] SampleRate rate() const { return dry_.front()->format().rate; }
    [[nodiscard]] Frames frames() const { return frames_; }
    [[nodiscard]] std::int64_t bytes_of(Frames count) const { return count * channels_ * std::int64_t{sizeof(float)}; }
    [[nodiscard]] std::int64_t state_bytes() const { return recipe_.state_bytes(dry_); }
    /// What has to be made, beyond one pass over its file, for `cut` to play: a tail that is measured or reversed, or
    /// the passes of a loop until its effects have settled.
    [[nodiscard]] std::int64_t bytes_before_playing(const mixer::Cut& cut) const;
    /// What the recipe's loudness comes to, for which all of the sound has to be made once.
    [[nodiscard]] Decibels loudness_gain() const;

    /// What its leveler does. Null if it has none.
    [[nodiscard]] std::shared_ptr<const GainRide> ride() const;

    /// Once all its leases have gone, a sound is idle, and the pool may evict it.
    [[nodiscard]] Lease lease() const;

    /// Makes one more block, if that is needed to reach frame `end`. False if it was not, or if the sound has been
    /// played and evicted already.
    bool make_ahead(Frame end) const;
    /// Whether to make more sounds ahead of their turn.
    [[nodiscard]] bool pool_has_room() const { return pool_->store_.has_room(); }

private:
    friend class PreparedPool;
    class Pair;

    static constexpr auto kBlockFrames = static_cast<Frames>(BlockStore::kSamples);

    /// A recipe that is being carried out.
    struct Progress {
        std::unique_ptr<dsp::SoundStream> stream;
        AudioBuffer samples;
        std::optional<ClipLoudness> loudness;
    };

    [[nodiscard]] int pair_channels() const { return std::min(channels_, 2); }
    void copy_block(std::int64_t block, int pair, const AudioBlock& to) const;
    [[nodiscard]] std::int64_t bytes_in_use() const;
    void evict() const;

    // These need the lock.
    void start() const;
    void make_block() const;
    void discard() const;
    [[nodiscard]] bool awaits_loudness() const { return recipe_.loudness && !loudness_gain_ && frames_ > 0; }

    ClipPairs dry_;
    Recipe recipe_;
    int channels_;
    Frames frames_;
    bool seeks_;  ///< Then it stores nothing, and only runs through once for its loudness.
    std::shared_ptr<PreparedPool> pool_;

    mutable std::mutex mutex_;
    mutable RecipeRunner runner_;
    mutable std::vector<std::weak_ptr<const mixer::Clip>> pairs_;
    mutable std::unique_ptr<Progress> progress_;
    mutable std::int64_t made_ = 0;                  ///< Blocks.
    mutable std::vector<BlockStore::Block> stored_;  ///< For each block, one for each channel.
    mutable std::weak_ptr<const void> lease_;
    mutable std::optional<Decibels> loudness_gain_;
    mutable bool evicted_ = false;
    mutable std::atomic<int> readers_waiting_ = 0;

    /// Its place among the pool's idle sounds, under the pool's lock.
    mutable std::optional<std::list<PreparedPool::Idle>::iterator> idle_place_;
};

}  // namespace mixdown::audio
