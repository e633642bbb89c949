// All that the program says. Results go to standard output, and everything else to standard error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "base/function_ref.h"
#include "base/text.h"
#include "cli/exit_status.h"
#include "jobs/load/request.h"

namespace mixdown::cli {

/// One thread at a time may call it.
class Console {
public:
    using Sink = std::function<void(const Fault&)>;

    /// While it exists, each message goes to `take`, which may pass it on.
    class Diversion {
    public:
        Diversion(Console& console, std::function<void(const Fault&, const Sink& onward)> take);
        Diversion(const Diversion&) = delete;
        Diversion& operator=(const Diversion&) = delete;
        ~Diversion() { console_.sink_ = std::move(onward_); }

    private:
        Console& console_;
        Sink onward_;
    };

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
    /// Any fault, even with --quiet.
    void message(const Fault& fault) { sink_(fault); }

    /// Has `request` report here.
    [[nodiscard]] jobs::Request connect(jobs::Request request);

    /// Runs `job`, and turns what it throws into a message and a status.
    Exit guard(FunctionRef<Exit()> job);
    /// Guards `job` on each scene in turn, and returns the highest status.
    template <typename Scenes, typename Job>
    Exit guard_each(const Scenes& scenes, const Job& job) {
        Exit status = Exit::done;
        for (const auto& scene : scenes) status = std::max(status, guard([&] { return job(scene); }));
        return status;
    }

    /// On a terminal, a line that the next replaces and that any message wipes.
    void status(std::string_view line);

private:
    /// Shows a bar for a long job. Empty where none can be shown.
    [[nodiscard]] render::Progress progress();
    void write(const Fault& fault);
    void error(std::string text);
    void list(const std::vector<Fault>& faults, std::string_view where_all_are);
    void wipe_status();

    Sink sink_ = [this](const Fault& fault) { write(fault); };
    bool terminal_;
    bool status_shown_ = false;
};

}  // namespace mixdown::cli
