#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text.h"

namespace mixdown::scene {

/// Named things, numbered in the order of their arrival. The text of their names must outlive the table.
///
/// A scene may have a million ids, so the index is one open-addressed array: a lookup misses the cache once.
template <typename Thing = std::monostate>
class NameTable {
public:
    /// A name that is already there keeps its number and its thing.
    std::uint32_t add(std::string_view name, const Thing& thing = {}) {
        if (2 * rows_.size() >= slots_.size()) grow();
        const std::uint32_t hash = hash_of(name);
        Slot& slot = slots_[place_of(name, hash)];
        if (slot.number == kFree) {
            slot = {hash, size()};
            rows_.emplace_back(name, thing);
        }
        return slot.number;
    }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
        const std::uint32_t number = rows_.empty() ? kFree : slots_[place_of(name, hash_of(name))].number;
        return number == kFree ? std::nullopt : std::optional(number);
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
    [[nodiscard]] std::string_view name(std::uint32_t number) const { return rows_[number].first; }
    const Thing& operator[](std::uint32_t number) const { return rows_[number].second; }
    Thing& operator[](std::uint32_t number) { return rows_[number].second; }

    void offer_to(NearMiss& near) const {
        for (const auto& row : rows_) near.consider(row.first);
    }

private:
    static constexpr std::uint32_t kFree = ~std::uint32_t{0};

    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number = kFree;
    };

    static std::uint32_t hash_of(std::string_view name) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
    }

    /// The name's slot, or the free one that it would take.
    [[nodiscard]] std::size_t place_of(std::string_view wanted, std::uint32_t hash) const {
        for (std::size_t place = hash;; ++place) {
            place &= slots_.size() - 1;
            const Slot slot = slots_[place];
            if (slot.number == kFree || (slot.hash == hash && name(slot.number) == wanted)) return place;
        }
    }

    void grow() {
        std::vector<Slot> old(std::max<std::size_t>(2 * slots_.size(), 16));
        old.swap(slots_);
        for (const Slot slot : old) {
            if (slot.number != kFree) slots_[place_of(name(slot.number), slot.hash)] = slot;
        }
    }

    std::vector<std::pair<std::string_view, Thing>> rows_;
    std::vector<Slot> slots_;  ///< A power of two, and at most half in use.
};

}  // namespace mixdown::scene
