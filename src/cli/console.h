// All that the program says. Results go to standard output, and everything else to standard error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "base/function_ref.h"
#include "base/text.h"
#include "cli/exit_status.h"
#include "facade/request.h"

namespace mixdown::cli {

/// One thread at a time may call it.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    bool quiet = false;   ///< Only errors are shown.
    bool strict = false;  ///< A warning is an error.
    std::size_t most_faults = 20;

    /// Throws OutputError.
    void print(std::string_view result);
    void say(std::string_view line);
    /// A warning or a note.
    void show(const Fault& fault);

    /// Has `request` report here, and follow --strict.
    [[nodiscard]] facade::Request connect(facade::Request request);

    /// Runs `job`, and turns what it throws into a message and a status.
    Exit guard(FunctionRef<Exit()> job);
    /// Guards `job` on each scene in turn, and returns the highest status.
    template <typename Scenes, typename Job, typename Options>
    Exit guard_each(const Scenes& scenes, const Job& job, const Options& options) {
        Exit status = Exit::done;
        for (const auto& scene : scenes) status = std::max(status, guard([&] { return job(scene, options, *this); }));
        return status;
    }

    /// On a terminal, a line that the next replaces and that any message wipes.
    void status(std::string_view line);

private:
    /// Shows a bar for a long job. Empty where none can be shown.
    [[nodiscard]] render::Progress progress();
    void message(const Fault& fault);
    void error(std::string text);
    void list(const std::vector<Fault>& faults, std::string_view where_all_are);
    void wipe_status();

    bool terminal_;
    bool status_shown_ = false;
};

}  // namespace mixdown::cli
