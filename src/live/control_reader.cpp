#include "live/control_reader.h"

#include "base/text.h"

namespace mixdown::live {
namespace {

constexpr std::size_t kLongestLine = 16 << 20;

}  // namespace

ControlReader::ControlReader(const Path& path, scene::ControlCompiler& control, Player& player, Warnings& warnings)
    : input_(path, kTick), control_(control), player_(player), warnings_(warnings) {
    if (input_.stored()) {
        while (step() != PeriodicThread::kOver) continue;
    } else {
        thread_.emplace([this] { return step(); });
    }
}

void ControlReader::check() const {
    if (thread_) thread_->check();
}

Clock::duration ControlReader::step() {
    if (const std::size_t end = unread().find('\n', searched_); end != std::string_view::npos) {
        send_line(unread().substr(0, end));
        input_.consume(end + 1);
        searched_ = 0;
        return Clock::duration::zero();
    }
    if (unread().size() > kLongestLine) {
        overlong_ = true;
        input_.consume(unread().size());
    }
    searched_ = unread().size();
    if (read_more()) return Clock::duration::zero();
    send_line(unread());
    player_.close();
    return PeriodicThread::kOver;
}

bool ControlReader::read_more() try { return input_.read(); } catch (const InputError& error) {
    warnings_.add(std::string(error.what()) + "; no more events are taken");
    return false;
}

std::string_view ControlReader::unread() const {
    return {reinterpret_cast<const char*>(input_.unread().data()), input_.unread().size()};
}

void ControlReader::send_line(std::string_view line) {
    ++lines_;
    if (std::exchange(overlong_, false))
        return warnings_.add({input_.name(), lines_, "", "skipped: the line is longer than 16 MiB"});
    line = trimmed(line);
    if (line.empty() || line.starts_with("//")) return;
    try {
        player_.send(control_.compile(line, player_.now(), input_.name(), lines_));
    } catch (const SceneError& error) {
        for (Fault fault : error.faults()) {
            fault.message = "skipped: " + fault.message;
            fault.severity = Severity::warning;
            warnings_.add(std::move(fault));
        }
    }
    for (Fault& warning : control_.take_warnings()) warnings_.add(std::move(warning));
}

}  // namespace mixdown::live
