#pragma once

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
        if (held_.empty() || held_.back().get() != address) held_.push_back(std::move(thing));
        return address;
    }

    template <typename T>
    T* keep(T value) {
        return hold(std::make_shared<T>(std::move(value)));
    }

private:
    std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace mixdown::scene
