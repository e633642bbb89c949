#pragma once

#include <optional>

#include "audio/bytes/pipe_reader.h"
#include "live/player.h"

namespace mixdown::live {

/// Sends a Player the events that come as JSON Lines, and closes it after the last. A bad line becomes a warning.
/// While it exists, no one else may call the Control.
class ControlReader {
public:
    /// A regular file is read at once, so its times count from the start. Throws InputError.
    ControlReader(const Path& path, scene::ControlCompiler& control, Player& player, Warnings& warnings);

    /// Throws if its thread has failed.
    void check() const;

private:
    Clock::duration step();
    bool read_more();
    [[nodiscard]] std::string_view unread() const;
    void send_line(std::string_view line);

    audio::PipeReader input_;
    scene::ControlCompiler& control_;
    Player& player_;
    Warnings& warnings_;
    std::int64_t lines_ = 0;
    std::size_t searched_ = 0;  ///< So many of the unread bytes have no line's end.
    bool overlong_ = false;     ///< The start of the present line has been dropped.
    std::optional<PeriodicThread> thread_;
};

}  // namespace mixdown::live
