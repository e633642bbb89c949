#include "live/control_reader.h"

#include "scene/text.h"

namespace mixdown::live {
namespace {

constexpr std::size_t kLongestLine = 16 << 20;

}  // namespace

ControlReader::ControlReader(const std::filesystem::path& path, scene::Control& control, Player& player,
                             Warnings& warnings)
    : intake_(path), control_(control), player_(player), warnings_(warnings) {
    if (intake_.stored()) {
        while (step() != Ticker::kOver) continue;
    } else {
        ticker_.emplace([this] { return step(); });
    }
}

void ControlReader::check() const {
    if (ticker_) ticker_->check();
}

Clock::duration ControlReader::step() {
    if (const std::size_t end = unread().find('\n', searched_); end != std::string_view::npos) {
        obey(unread().substr(0, end));
        intake_.consume(end + 1);
        searched_ = 0;
        return Clock::duration::zero();
    }
    if (unread().size() > kLongestLine) {
        overlong_ = true;
        intake_.consume(unread().size());
    }
    searched_ = unread().size();
    if (read_more()) return Clock::duration::zero();
    obey(unread());
    player_.close();
    return Ticker::kOver;
}

bool ControlReader::read_more() try { return intake_.read(); } catch (const InputError& error) {
    warnings_.add(std::string(error.what()) + "; no more events are taken");
    return false;
}

std::string_view ControlReader::unread() const {
    return {reinterpret_cast<const char*>(intake_.unread().data()), intake_.unread().size()};
}

void ControlReader::obey(std::string_view line) {
    ++lines_;
    if (std::exchange(overlong_, false))
        return warnings_.add({intake_.name(), lines_, "", "skipped: the line is longer than 16 MiB"});
    line = scene::trimmed(line);
    if (line.empty() || line.starts_with("//")) return;
    try {
        player_.send(control_.compile(line, player_.now(), intake_.name(), lines_));
    } catch (const scene::SceneError& error) {
        for (scene::Fault fault : error.faults()) {
            fault.message = "skipped: " + fault.message;
            warnings_.add(std::move(fault));
        }
    }
    for (scene::Fault& warning : control_.take_warnings()) warnings_.add(std::move(warning));
}

}  // namespace mixdown::live
