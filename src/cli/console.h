// All that the program says. Results go to standard output, and everything else to standard error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "cli/exit_status.h"
#include "render/perform.h"
#include "scene/fault.h"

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
    void warn(const scene::Fault& warning);
    void warn(std::string_view warning) { warn(scene::Fault{.message = std::string(warning)}); }
    void warn(const std::vector<std::string>& warnings, const std::string& scene = "");

    /// The texts of the warnings since the last guard() began.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// Throws InputError if there have been any, and it is strict.
    void enforce_strictness() const;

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
    /// Shows a bar for a long job. Empty where none can be shown.
    [[nodiscard]] render::Progress progress();

private:
    void message(std::string_view kind, const scene::Fault& fault);
    void wipe_status();

    bool terminal_;
    bool status_shown_ = false;
    std::vector<std::string> warnings_;
};

/// With control characters spelt out, so that a name can neither break a line nor drive the terminal.
std::string printable(std::string_view text);

/// Such as "1 scene" and "2 scenes".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace mixdown::cli
