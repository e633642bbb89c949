// The draws of an event that has a `seed` of its own.
#pragma once

#include <cstdint>

#include "base/random.h"
#include "mixer/commands.h"

namespace mixdown::scene {

/// The key of a pinned start.
constexpr RandomKey pinned_key(std::uint64_t seed) { return RandomKey{seed}.with(std::uint64_t{0}); }

/// For each repeat of a pinned start in turn, the seed with which an event on its own would draw the same. A record
/// writes repeats out one by one, so all that sets them apart has to be in that seed.
class RepeatSeeds {
public:
    RepeatSeeds(std::uint64_t seed, std::uint32_t files) : seed_(seed), files_(files) {}

    std::uint64_t next() {
        RandomKey seed = repeat_ == 0 ? RandomKey{seed_} : RandomKey{seed_}.with(repeat_);
        // The mixer keeps a sound's triggers off the last file. A pinned event minds only its own repeats.
        while (repeat_ > 0 && files_ > 1 && file_of(seed.bits) == last_file_) seed = seed.with("again");
        last_file_ = file_of(seed.bits);
        ++repeat_;
        return seed.bits;
    }

private:
    [[nodiscard]] std::uint32_t file_of(std::uint64_t seed) const {
        return mixer::pinned_file(pinned_key(seed), files_);
    }

    std::uint64_t seed_;
    std::uint32_t files_;
    std::uint32_t last_file_ = 0;
    std::uint64_t repeat_ = 0;
};

}  // namespace mixdown::scene
