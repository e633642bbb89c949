#pragma once

#include "base/function_ref.h"

namespace mixdown {

/// A thread that may be idle, and can take half of some work.
class Partner {
public:
    /// Runs two tasks that share nothing, at once or in turn, and returns when both are done. Neither may throw.
    virtual void run_both(FunctionRef<void()> first, FunctionRef<void()> second) noexcept = 0;

protected:
    ~Partner() = default;
};

}  // namespace mixdown
