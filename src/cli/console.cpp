#include "cli/console.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <optional>

#include "audio/output/output_file.h"
#include "platform/terminal.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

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
                           report::clock_text(math::ceil(spent * (1 - share) / share), SampleRate{1}, 0));
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string pass_;
    double share_ = 0;
    Clock::time_point began_;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(400);
};

}  // namespace

Console::Diversion::Diversion(Console& console, std::function<void(const Fault&, const Sink&)> take)
    : console_(console), onward_(std::move(console.sink_)) {
    console.sink_ = [this, take = std::move(take)](const Fault& fault) { take(fault, onward_); };
}

Console::Console() : terminal_(platform::terminal_columns().has_value()) {}

Console::~Console() { wipe_status(); }

void Console::print(std::string_view result) {
    wipe_status();
    audio::OutputFile output("-");
    output.write(result);
    output.commit();
}

void Console::say(std::string_view line) {
    wipe_status();
    if (!quiet) platform::write_message(printable(line) + "\n");
}

/// In the form that compilers use, so that editors and CI can jump to the line.
void Console::write(const Fault& fault) {
    wipe_status();
    const std::string_view kind = name_of(fault.severity);
    const int colour = fault.severity == Severity::note ? 36 : fault.severity == Severity::warning ? 33 : 31;
    std::string place = fault.file.empty() ? "mixdown" : printable(fault.file);
    if (fault.line > 0) place += fmt::format(":{}", fault.line);
    const bool coloured = terminal_ && std::getenv("NO_COLOR") == nullptr;
    const std::string label = coloured ? fmt::format("\033[1;{}m{}:\033[0m", colour, kind) : fmt::format("{}:", kind);
    platform::write_message(fmt::format("{}: {} {}{}{}\n", place, label, printable(fault.pointer),
                                        fault.pointer.empty() ? "" : ": ", printable(fault.message)));
}

void Console::show(const Fault& fault) {
    if (!quiet || (strict && fault.severity == Severity::warning)) message(fault);
}

void Console::error(std::string text) { message({.message = std::move(text), .severity = Severity::error}); }

void Console::list(const std::vector<Fault>& faults, std::string_view where_all_are) {
    for (std::size_t i = 0; i < std::min(faults.size(), most_faults); ++i) message(faults[i]);
    if (faults.size() > most_faults)
        error(fmt::format("and {} more, which {}", faults.size() - most_faults, where_all_are));
}

jobs::Request Console::connect(jobs::Request request) {
    request.on_fault = [this](const Fault& fault) { show(fault); };
    request.progress = progress();
    return request;
}

Exit Console::guard(FunctionRef<Exit()> job) {
    try {
        return job();
    } catch (const std::exception&) {
        const Failure failure = Failure::current();
        const bool missed = failure.kind == Failure::Kind::miss;
        if (failure.faults.empty()) error(failure.message);
        list(failure.faults, missed ? "the report lists" : R"("mixdown check" lists)");
        return missed ? Exit::mismatch : failure.kind == Failure::Kind::output ? Exit::output_failed : Exit::bad_input;
    }
}

void Console::status(std::string_view line) {
    if (!terminal_ || quiet) return;
    platform::write_message(fmt::format("\r{}\033[K", line.substr(0, platform::terminal_columns().value_or(1) - 1)));
    status_shown_ = true;
}

void Console::wipe_status() {
    if (std::exchange(status_shown_, false)) platform::write_message("\r\033[K");
}

render::Progress Console::progress() {
    if (!terminal_ || quiet) return {};
    return [this, bar = ProgressBar()](std::string_view pass, double share) mutable {
        if (const auto line = bar.advance(pass, share)) status(*line);
    };
}

}  // namespace mixdown::cli
