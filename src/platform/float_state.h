#pragma once

#include <cfenv>

namespace mixdown::platform {

/// While it exists, this thread, and any that it starts, rounds to nearest and keeps denormals, whatever the host
/// program has set. Our bits depend on both.
class DefaultFloatState {
public:
    DefaultFloatState() noexcept {
        std::fegetenv(&hosts_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultFloatState(const DefaultFloatState&) = delete;
    DefaultFloatState& operator=(const DefaultFloatState&) = delete;
    ~DefaultFloatState() { std::fesetenv(&hosts_); }

private:
    std::fenv_t hosts_{};
};

}  // namespace mixdown::platform
