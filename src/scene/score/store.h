#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace mixdown::scene {

/// Owns what commands point to.
class Store {
public:
    template <typename T>
    T* hold(std::shared_ptr<T> thing) {
        T* const address = thing.get();
        const auto recent = held_.end() - std::min(std::ssize(held_), kRecent);
        const auto same = [&](const std::shared_ptr<const void>& held) { return held.get() == address; };
        if (std::none_of(recent, held_.end(), same)) held_.push_back(std::move(thing));
        return address;
    }

    template <typename T>
    T* keep(T value) {
        return hold(std::make_shared<T>(std::move(value)));
    }

private:
    /// How far back it looks for what it holds already. Holding a thing twice costs only memory.
    static constexpr std::ptrdiff_t kRecent = 16;

    std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace mixdown::scene
