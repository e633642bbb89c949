#include "audio/prepare/prepared_pool.h"

#include <fmt/format.h>

#include "audio/prepare/prepared_sound.h"

namespace mixdown::audio {

std::shared_ptr<const PreparedSound> PreparedPool::prepare(const ClipPairs& dry, Recipe recipe, std::string_view hint) {
    const std::size_t hash =
        std::hash<std::string>()(fmt::format("{} {} {} {} {}", fmt::ptr(dry.front().get()), recipe.time.file_at(0),
                                             recipe.frames(), recipe.loudness.value_or(LoudnessTarget{}).lufs, hint));
    const std::lock_guard lock(sharing_mutex_);
    for (auto [entry, end] = shared_.equal_range(hash); entry != end; ++entry) {
        auto known = entry->second.lock();
        if (known && known->dry_ == dry && known->recipe() == recipe) return known;
    }
    // Sweeping at each doubling keeps the list in proportion to the sounds that are alive.
    if (shared_.size() >= next_sweep_) {
        std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
        next_sweep_ = 2 * shared_.size() + 64;
    }
    auto sound = std::make_shared<const PreparedSound>(dry, std::move(recipe), shared_from_this());
    shared_.emplace(hash, sound);
    return sound;
}

void PreparedPool::close() {
    {
        const std::lock_guard lock(idle_mutex_);
        max_idle_bytes_ = 0;
    }
    evict_excess();
}

void PreparedPool::add_idle(Idle idle) {
    {
        const std::lock_guard lock(idle_mutex_);
        const PreparedSound& sound = *idle.sound;
        if (idle.bytes == 0 || sound.idle_place_) return;
        idle_bytes_ += idle.bytes;
        // One that can never stay must not push the others out first.
        sound.idle_place_ = idle_.insert(idle.bytes > max_idle_bytes_ ? idle_.begin() : idle_.end(), std::move(idle));
    }
    evict_excess();
}

void PreparedPool::remove_idle(const PreparedSound& sound) {
    const std::lock_guard lock(idle_mutex_);
    if (!sound.idle_place_) return;
    idle_bytes_ -= (*sound.idle_place_)->bytes;
    idle_.erase(*sound.idle_place_);
    sound.idle_place_.reset();
}

void PreparedPool::evict_excess() {
    // The sounds' own locks are taken only after the pool's has been given up.
    std::list<Idle> evicted;
    {
        const std::lock_guard lock(idle_mutex_);
        while (idle_bytes_ > max_idle_bytes_) {
            idle_bytes_ -= idle_.front().bytes;
            idle_.front().sound->idle_place_.reset();
            evicted.splice(evicted.end(), idle_, idle_.begin());
        }
    }
    for (const Idle& idle : evicted) idle.sound->evict();
}

}  // namespace mixdown::audio
