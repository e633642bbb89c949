// What --watch says, and how it is ended.
#pragma once

#include <exception>

#include "cli/console.h"
#include "platform/signals.h"

namespace mixdown::cli {

class WatchConsole {
public:
    WatchConsole(Console& console, const Path& scene) : console_(console) {
        console.say("watching " + text_of(scene) + " and all that it reads; Ctrl-C ends");
    }

    [[nodiscard]] bool goes_on() const { return !interrupt_.came(); }

    void show_failure(const std::exception_ptr& failure) {
        console_.guard([&]() -> Exit { std::rethrow_exception(failure); });
        console_.say("waiting for the next save");
    }

private:
    Console& console_;
    platform::FirstInterrupt interrupt_;
};

}  // namespace mixdown::cli
