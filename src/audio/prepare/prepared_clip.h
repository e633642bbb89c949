// A clip that is made from another by a recipe: when it is first needed, only as far as it is needed, and again if it
// has been evicted since. None of that can change a bit.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "audio/clips/chunked_clip.h"
#include "audio/prepare/block_store.h"
#include "audio/prepare/clip_loudness.h"
#include "audio/prepare/recipe.h"

namespace mixdown::audio {

class PreparedClip;

/// What the prepared clips of one library share. Any thread may call any function.
class PreparedPool {
public:
    PreparedPool(std::int64_t memory_bytes, std::int64_t idle_bytes) : store(memory_bytes), most_idle_(idle_bytes) {}

    /// Evicts the idle clips, and from now on each as soon as it is idle. They would keep the pool alive.
    void close();

    BlockStore store;

private:
    friend class PreparedClip;

    struct Idle {
        std::shared_ptr<const PreparedClip> clip;
        std::int64_t bytes = 0;
    };

    void add_idle(Idle idle);
    void remove_idle(const PreparedClip& clip);
    void evict_excess();

    std::mutex mutex_;
    std::list<Idle> idle_;  ///< The one that has waited longest is first.
    std::int64_t idle_bytes_ = 0;
    std::int64_t most_idle_;
};

class PreparedClip final : public ChunkedClip {
public:
    using Lease = std::shared_ptr<const void>;

    PreparedClip(std::shared_ptr<const mixer::Clip> dry, Recipe recipe, std::shared_ptr<ChunkCache> cache,
                 std::shared_ptr<PreparedPool> pool);
    ~PreparedClip() override;

    [[nodiscard]] const mixer::Clip& dry() const { return *dry_; }
    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] Frame file_frame(Frame frame) const override { return dry_->file_frame(recipe_.dry_frame(frame)); }

    [[nodiscard]] FrameRange file_loop(FrameRange loop) const override {
        return dry_->file_loop(recipe_.seam ? recipe_.excerpt.loop : loop);
    }

    [[nodiscard]] Frame tail_start() const override { return recipe_.tail_start(); }

    /// What the recipe's loudness comes to, for which all of the clip has to be made once.
    [[nodiscard]] Decibels loudness_gain() const;

    /// Says that a voice plays it from `frame` on. What lies before the earliest such frame is not kept.
    void expect_from(Frame frame) const;

    /// Once all its leases have gone, a clip is idle, and the pool may evict it.
    [[nodiscard]] Lease lease() const;

    [[nodiscard]] Frame first_expected() const;

    /// Makes one more block, if that is needed to reach frame `end`. False if it was not, or if the clip has been
    /// played and evicted already.
    bool make_ahead(Frame end) const;

    /// Whether to make more clips ahead of their turn.
    [[nodiscard]] bool pool_has_room() const { return pool_->store.has_room(); }

private:
    friend class PreparedPool;

    static constexpr auto kBlockFrames = static_cast<Frames>(BlockStore::kSamples);

    PreparedClip(const mixer::ClipFormat& format, std::shared_ptr<const mixer::Clip>& dry, Recipe& recipe,
                 std::shared_ptr<ChunkCache> cache, std::shared_ptr<PreparedPool> pool);

    void pin_absent(std::int64_t chunk) const override;
    void copy_block(std::int64_t block, const AudioBlock& to) const;
    [[nodiscard]] std::int64_t bytes_in_use() const;
    void evict() const;

    // These need the lock.
    void make_block() const;
    void discard() const;
    [[nodiscard]] bool awaits_loudness() const { return recipe_.loudness && !loudness_gain_ && format().frames > 0; }

    /// A recipe that is being carried out.
    struct Making {
        std::unique_ptr<dsp::SoundStream> stream;
        AudioBuffer samples;
        std::optional<ClipLoudness> loudness;
    };

    std::shared_ptr<const mixer::Clip> dry_;
    Recipe recipe_;
    std::shared_ptr<PreparedPool> pool_;

    mutable std::mutex mutex_;
    mutable std::unique_ptr<Making> making_;
    mutable std::int64_t first_kept_ = kNever;       ///< The number of a block.
    mutable std::int64_t made_ = 0;                  ///< Blocks, kept or not.
    mutable std::vector<BlockStore::Block> stored_;  ///< For each kept block, one for each channel.
    mutable std::weak_ptr<const void> lease_;
    mutable std::optional<Decibels> loudness_gain_;
    mutable bool evicted_ = false;
    mutable std::atomic<int> readers_waiting_ = 0;

    /// Its place among the pool's idle clips, under the pool's lock.
    mutable std::optional<std::list<PreparedPool::Idle>::iterator> idle_place_;
};

/// Null for any other kind of clip.
inline const PreparedClip* as_prepared(const mixer::Clip& clip) { return dynamic_cast<const PreparedClip*>(&clip); }

}  // namespace mixdown::audio
