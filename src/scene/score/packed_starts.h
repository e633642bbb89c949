#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "mixer/commands.h"

namespace mixdown::scene {

/// Holds each start as the words in which it differs from the first. A scene may have millions, and most of their
/// fields are alike.
class PackedStarts {
public:
    struct Handle {
        std::uint32_t first_word = 0;
        std::uint32_t differing = 0;  ///< A bit for each word.
    };

    Handle add(const mixer::Start& start) {
        Words words;
        std::memcpy(words.data(), &start, sizeof start);
        if (!std::exchange(has_model_, true)) model_ = words;
        Handle handle{static_cast<std::uint32_t>(differences_.size())};
        for (std::size_t word = 0; word < words.size(); ++word) {
            if (words[word] == model_[word]) continue;
            handle.differing |= 1U << word;
            differences_.push_back(words[word]);
        }
        return handle;
    }

    mixer::Start operator[](Handle handle) const {
        Words words = model_;
        for (; handle.differing != 0; handle.differing &= handle.differing - 1) {
            words[std::countr_zero(handle.differing)] = differences_[handle.first_word++];
        }
        return std::bit_cast<mixer::Start>(words);
    }

    /// Pages that are never used cost nothing, and growing would need the old and the new memory at once.
    void reserve(std::size_t starts) { differences_.reserve(starts * 6); }

private:
    using Words = std::array<std::uint64_t, sizeof(mixer::Start) / sizeof(std::uint64_t)>;
    static_assert(std::is_trivially_copyable_v<mixer::Start> && sizeof(Words) == sizeof(mixer::Start));
    static_assert(std::tuple_size_v<Words> <= 32);

    Words model_{};
    bool has_model_ = false;
    std::vector<std::uint64_t> differences_;
};

}  // namespace mixdown::scene
