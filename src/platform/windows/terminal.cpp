#include "platform/terminal.h"

#include <tuple>

#include "platform/windows/system.h"

namespace mixdown::platform {

void write_message(std::string_view text) {
    std::ignore = File::standard(StandardStream::error).write(std::as_bytes(std::span(text)));
}

std::optional<std::size_t> terminal_columns() {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleMode(console, &mode) == 0 || GetConsoleScreenBufferInfo(console, &screen) == 0 ||
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0) {
        return std::nullopt;
    }
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace mixdown::platform
