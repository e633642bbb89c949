#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "scene/json/diagnostics.h"

namespace mixdown::scene {

/// Shares what equal events compile to. It is emptied when it is full, which costs only some sharing.
template <typename Thing>
class Cache {
public:
    /// What `make` gives while it meets a fault is passed on, but not kept.
    template <typename Make>
    std::shared_ptr<Thing> get(const std::string& key, const Diagnostics& faults, const Make& make) {
        if (const auto known = things_.find(key); known != things_.end()) return known->second;
        std::string own_key = key;  // `make` may come back here, and the caller may reuse its string.
        const std::uint64_t errors = faults.error_count();
        std::shared_ptr<Thing> thing = make();
        if (things_.size() == kCapacity) things_.clear();
        if (faults.error_count() == errors) things_.emplace(std::move(own_key), thing);
        return thing;
    }

    void clear() { things_.clear(); }

private:
    static constexpr std::size_t kCapacity = 16'384;

    std::unordered_map<std::string, std::shared_ptr<Thing>> things_;
};

}  // namespace mixdown::scene
