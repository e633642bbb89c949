#include "platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace mixdown::platform {

void write_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::optional<std::size_t> terminal_columns() {
    const char* kind = std::getenv("TERM");
    if (isatty(STDERR_FILENO) != 1 || (kind != nullptr && std::string_view(kind) == "dumb")) return std::nullopt;
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace mixdown::platform
