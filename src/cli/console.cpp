#include "cli/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "audio/output_file.h"
#include "render/ruler.h"

namespace mixdown::cli {
namespace {

void to_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool is_capable_terminal() {
    const char* kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// It appears once the job has proved to be long.
class ProgressBar {
public:
    /// Nothing until the next line is due.
    std::optional<std::string> advance(std::string_view pass, double share) {
        const Clock::time_point now = Clock::now();
        if (pass != pass_ || share < share_) {
            pass_ = pass;
            began_ = now;
        }
        share_ = share;
        if (now < due_) return std::nullopt;
        due_ = now + std::chrono::milliseconds(80);

        constexpr std::size_t kWidth = 36;
        std::string line = fmt::format("{:<9} [{:<{}}] {:3.0f}%", pass,
                                       std::string(static_cast<std::size_t>(share * kWidth), '='), kWidth, 100 * share);
        const double spent = std::chrono::duration<double>(now - began_).count();
        if (spent < 1 || share < 0.001) return line;
        return fmt::format("{}  {} left", line,
                           render::clock_text(math::ceil(spent * (1 - share) / share), SampleRate{1}, 0));
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string pass_;
    double share_ = 0;
    Clock::time_point began_;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(400);
};

}  // namespace

std::string printable(std::string_view text) {
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        shown += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    return shown;
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Console::Console() : terminal_(is_capable_terminal()) {}

Console::~Console() { wipe_status(); }

void Console::print(std::string_view result) {
    wipe_status();
    audio::OutputFile output("-");
    output.write(result);
    output.commit();
}

void Console::say(std::string_view line) {
    wipe_status();
    if (!quiet) to_standard_error(printable(line) + "\n");
}

/// In the form that compilers use, so that editors and CI can jump to the line.
void Console::message(std::string_view kind, const scene::Fault& fault) {
    wipe_status();
    std::string place = fault.file.empty() ? "mixdown" : printable(fault.file);
    if (fault.line > 0) place += fmt::format(":{}", fault.line);
    const bool coloured = terminal_ && std::getenv("NO_COLOR") == nullptr;
    const std::string label =
        coloured ? fmt::format("\033[1;{}m{}:\033[0m", kind == "error" ? 31 : 33, kind) : fmt::format("{}:", kind);
    to_standard_error(fmt::format("{}: {} {}{}{}\n", place, label, printable(fault.pointer),
                                  fault.pointer.empty() ? "" : ": ", printable(fault.message)));
}

void Console::warn(const scene::Fault& warning) {
    warnings_.push_back(warning.text());
    if (!quiet || strict) message("warning", warning);
}

void Console::warn(const std::vector<std::string>& warnings, const std::string& scene) {
    for (const std::string& warning : warnings) warn({.file = scene == "-" ? "" : scene, .message = warning});
}

void Console::enforce_strictness() const {
    if (strict && !warnings_.empty()) throw InputError(counted(std::ssize(warnings_), "warning") + " with --strict");
}

Exit Console::guard(FunctionRef<Exit()> job) {
    warnings_.clear();
    try {
        return job();
    } catch (const scene::SceneError& error) {
        const std::vector<scene::Fault>& faults = error.faults();
        for (std::size_t i = 0; i < std::min(faults.size(), most_faults); ++i) message("error", faults[i]);
        if (faults.size() > most_faults) {
            message("error", {.message = fmt::format("and {} more, which \"mixdown check\" lists",
                                                     faults.size() - most_faults)});
        }
        return Exit::bad_input;
    } catch (const InputError& error) {
        message("error", {.message = error.what()});
        return Exit::bad_input;
    } catch (const std::bad_alloc&) {
        message("error", {.message = "out of memory"});
        return Exit::output_failed;
    } catch (const std::exception& error) {
        message("error", {.message = error.what()});
        return Exit::output_failed;
    }
}

void Console::status(std::string_view line) {
    if (!terminal_ || quiet) return;
    to_standard_error(fmt::format("\r{}\033[K", line.substr(0, terminal_columns() - 1)));
    status_shown_ = true;
}

void Console::wipe_status() {
    if (std::exchange(status_shown_, false)) to_standard_error("\r\033[K");
}

render::Progress Console::progress() {
    if (!terminal_ || quiet) return {};
    return [this, bar = ProgressBar()](std::string_view pass, double share) mutable {
        if (const auto line = bar.advance(pass, share)) status(*line);
    };
}

}  // namespace mixdown::cli
