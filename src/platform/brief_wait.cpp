#include "platform/brief_wait.h"

#include <thread>
#include <utility>

namespace mixdown::platform {
namespace {

constexpr std::chrono::microseconds kBriefWait{200};
constexpr std::chrono::milliseconds kShortestTimeSlice{1};
/// Times what a yield has lost.
constexpr int kBackOff = 10;

}  // namespace

bool BriefWait::until(FunctionRef<bool()> ready) {
    if (ready()) return true;
    const Clock::time_point began = Clock::now();
    for (Clock::time_point now = began; now >= crowded_until_ && now - began < kBriefWait;) {
        std::this_thread::yield();
        const Clock::time_point before = std::exchange(now, Clock::now());
        if (now - before > kShortestTimeSlice) crowded_until_ = now + kBackOff * (now - before);
        if (ready()) return true;
    }
    return false;
}

}  // namespace mixdown::platform
