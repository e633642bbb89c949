#include "platform/windows/system.h"

#include <array>
#include <system_error>

#include "base/text.h"

namespace mixdown::platform {
namespace {

thread_local DWORD last_cause = ERROR_SUCCESS;

}  // namespace

bool noted(bool succeeded) {
    if (!succeeded) {
        const DWORD cause = GetLastError();
        last_cause = cause;
    }
    return succeeded;
}

File noted_file(HANDLE opened) {
    return noted(opened != INVALID_HANDLE_VALUE && opened != nullptr) ? File(reinterpret_cast<File::Native>(opened))
                                                                      : File();
}

std::string last_error() {
    if (last_error_is_missing()) return "no such file or directory";
    if (last_cause == ERROR_NO_DATA || last_cause == ERROR_BROKEN_PIPE) return "broken pipe";
    std::array<wchar_t, 512> message{};
    const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, last_cause,
                                        0, message.data(), static_cast<DWORD>(message.size()), nullptr);
    std::string text = narrow({message.data(), length});
    text.erase(text.find_last_not_of(". \r\n") + 1);
    return text.empty() ? "error " + std::to_string(last_cause) : lower_case(text.substr(0, 1)) + text.substr(1);
}

bool last_error_is_missing() { return last_cause == ERROR_FILE_NOT_FOUND || last_cause == ERROR_PATH_NOT_FOUND; }

std::wstring wide(std::string_view text) {
    // No character has more units in UTF-16 than bytes in UTF-8, nor more than three bytes for each unit.
    std::wstring units(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `size` is its length
    units.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size));
    return units;
}

std::string narrow(std::wstring_view text) {
    std::string bytes(3 * text.size(), '\0');
    const int size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `size` is its length
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), 3 * size, nullptr, nullptr));
    return bytes;
}

std::wstring system_name(const Path& path) {
    constexpr DWORD kLongestPlainName = MAX_PATH - 12;
    const DWORD room = GetFullPathNameW(path.c_str(), 0, nullptr, nullptr);
    if (room <= kLongestPlainName) return path.native();
    std::wstring full(room, L'\0');
    full.resize(GetFullPathNameW(path.c_str(), room, full.data(), nullptr));
    if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::wstring environment_variable(const wchar_t* name) {
    std::wstring value(GetEnvironmentVariableW(name, nullptr, 0), L'\0');
    value.resize(GetEnvironmentVariableW(name, value.data(), static_cast<DWORD>(value.size())));
    return value;
}

}  // namespace mixdown::platform
