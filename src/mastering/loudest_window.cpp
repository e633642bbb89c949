#include "mastering/loudest_window.h"

namespace mixdown::mastering {

void LoudestWindow::add(const Step& step) {
    double whole = 0;
    for (const Step& past : recent_) whole += past.back();
    if (recent_.size() + 1 == steps_) energy_ = whole + step.back();
    if (recent_.size() == steps_) {
        for (std::size_t tick = 0; tick < kTicks; ++tick) {
            const double window = whole - recent_.front()[tick] + step[tick];
            if (window <= energy_) continue;
            energy_ = window;
            first_tick_ = left_behind_ + static_cast<std::int64_t>(tick) + 1;
        }
        recent_.pop_front();
        left_behind_ += kTicks;
    }
    recent_.push_back(step);
}

}  // namespace mixdown::mastering
