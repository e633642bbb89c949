// The highest momentary or short-term loudness (EBU Tech 3341).
#pragma once

#include <array>
#include <deque>

#include "base/units.h"

namespace mixdown::mastering {

/// A window that slides by a tenth of the meter's step, since one that moved by 100 ms could miss a burst by 0.5 LU.
class LoudestWindow {
public:
    static constexpr std::size_t kTicks = 10;
    /// A step's energy up to the end of each of its ticks.
    using Step = std::array<double, kTicks>;

    explicit LoudestWindow(std::size_t steps) : steps_(steps) {}

    void add(const Step& step);

    /// 0 until a whole window has been seen.
    [[nodiscard]] double energy() const { return energy_; }
    [[nodiscard]] std::int64_t first_tick() const { return first_tick_; }
    [[nodiscard]] std::size_t steps() const { return steps_; }

private:
    std::size_t steps_;
    std::deque<Step> recent_;
    std::int64_t left_behind_ = 0;  ///< Ticks before the first of those.
    double energy_ = 0;
    std::int64_t first_tick_ = 0;
};

}  // namespace mixdown::mastering
