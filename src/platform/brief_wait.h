// Most waits between threads are shorter than falling asleep and being woken.
#pragma once

#include <chrono>

#include "base/function_ref.h"

namespace mixdown::platform {

/// It serves one thread.
class BriefWait {
public:
    using Clock = std::chrono::steady_clock;

    /// Yields for about that long, and says whether `ready` came true. If not, the caller should sleep.
    bool until(FunctionRef<bool()> ready);
    /// A yield has shown that the thread shares its core. Until this time it yields no more, since each would give a
    /// whole time slice away.
    [[nodiscard]] Clock::time_point crowded_until() const { return crowded_until_; }

private:
    Clock::time_point crowded_until_;
};

}  // namespace mixdown::platform
