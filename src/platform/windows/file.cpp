#include "platform/file.h"

#include <algorithm>
#include <array>
#include <thread>

#include "base/text.h"
#include "platform/file_log.h"
#include "platform/windows/system.h"

namespace mixdown::platform {
namespace {

/// One call moves no more, as its count has 32 bits.
constexpr std::size_t kMostBytesAtOnce = std::size_t{1} << 30;

/// As on other systems, an open file stands in nobody's way.
File opened(const Path& path, DWORD access, DWORD disposition, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return noted_file(CreateFileW(system_name(path).c_str(), access, kShared, nullptr, disposition, flags, nullptr));
}

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

OVERLAPPED place_at(std::int64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

/// A console hands its input over a line at a time.
bool has_a_line(HANDLE console) {
    std::array<INPUT_RECORD, 2048> events{};
    DWORD count = 0;
    if (PeekConsoleInputW(console, events.data(), static_cast<DWORD>(events.size()), &count) == 0) return true;
    return count == events.size() || std::any_of(events.begin(), events.begin() + count, [](const INPUT_RECORD& event) {
               const KEY_EVENT_RECORD& key = event.Event.KeyEvent;
               return event.EventType == KEY_EVENT && key.bKeyDown != 0 && key.uChar.UnicodeChar == L'\r';
           });
}

/// Nothing unless it is a pipe that is still open.
std::optional<DWORD> bytes_in_pipe(const File& file) {
    DWORD waiting = 0;
    if (PeekNamedPipe(handle(file), nullptr, 0, nullptr, &waiting, nullptr) == 0) return std::nullopt;
    return waiting;
}

/// Whether a read would return at once, if only to fail.
bool is_readable(const File& file) { return file.is_terminal() ? has_a_line(handle(file)) : bytes_in_pipe(file) != 0U; }

bool write_to_console(const File& console, std::span<const std::byte> bytes) {
    const std::wstring text = wide({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    DWORD count = 0;
    return noted(WriteConsoleW(handle(console), text.data(), static_cast<DWORD>(text.size()), &count, nullptr) != 0);
}

bool write_whole(const File& file, std::span<const std::byte> bytes, std::optional<std::int64_t> offset) {
    while (!bytes.empty()) {
        OVERLAPPED place = place_at(offset.value_or(0));
        DWORD count = 0;
        const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kMostBytesAtOnce));
        if (!noted(WriteFile(handle(file), bytes.data(), wanted, &count, offset ? &place : nullptr) != 0)) return false;
        bytes = bytes.subspan(count);
        if (offset) *offset += count;
    }
    return true;
}

}  // namespace

std::optional<FileStatus> status_of(const Path& path) {
    // Opening a named pipe would use up its server's connection.
    if (const std::string name = lower_case(text_of(path)); name.starts_with("//./pipe/"))
        return FileStatus{FileStatus::Kind::pipe, {0, std::hash<std::string>()(name)}};
    const File file = opened(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    const std::optional<FileStatus> found = file ? file.status() : std::nullopt;
    FileLog::note(path, found);
    return found;
}

bool pattern_matches_a_file(const std::string& /*pattern*/) { return false; }

void remove_file(const Path& path) { DeleteFileW(system_name(path).c_str()); }

Path scratch_folder() {
    if (std::wstring chosen = environment_variable(L"TMPDIR"); !chosen.empty()) return chosen;
    std::wstring usual(MAX_PATH + 1, L'\0');
    usual.resize(GetTempPathW(static_cast<DWORD>(usual.size()), usual.data()));
    return usual;
}

File File::open_to_read(const Path& path) {
    if (FileLog::is_kept()) status_of(path);  // Which notes it.
    return open_to_poll(path);
}

File File::open_to_poll(const Path& path) { return opened(path, GENERIC_READ, OPEN_EXISTING); }
File File::open_to_write(const Path& path) { return opened(path, GENERIC_WRITE, OPEN_EXISTING); }
File File::create(const Path& path) { return opened(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW); }

File File::standard(StandardStream stream) {
    constexpr std::array<DWORD, 3> kNumbers{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(kNumbers[static_cast<std::size_t>(stream)]), GetCurrentProcess(),
                    &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return noted_file(copy);
}

File File::scratch() {
    return opened(unused_name(scratch_folder(), "mixdown-"), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

std::optional<FileStatus> File::status() const {
    using enum FileStatus::Kind;
    const DWORD type = GetFileType(handle(*this));
    if (type == FILE_TYPE_CHAR) return FileStatus{device};
    if (type == FILE_TYPE_PIPE) return FileStatus{pipe};
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!noted(GetFileInformationByHandle(handle(*this), &facts) != 0)) return std::nullopt;
    const FILETIME modified = facts.ftLastWriteTime;
    return FileStatus{(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? folder : regular,
                      {facts.dwVolumeSerialNumber, joined(facts.nFileIndexHigh, facts.nFileIndexLow)},
                      static_cast<std::int64_t>(joined(facts.nFileSizeHigh, facts.nFileSizeLow)),
                      static_cast<std::int64_t>(joined(modified.dwHighDateTime, modified.dwLowDateTime))};
}

bool File::is_terminal() const {
    DWORD mode = 0;
    return GetFileType(handle(*this)) == FILE_TYPE_CHAR && GetConsoleMode(handle(*this), &mode) != 0;
}

std::optional<std::size_t> File::read_some(std::span<std::byte> to, std::optional<std::int64_t> offset) const {
    const auto wanted = static_cast<DWORD>(std::min(to.size(), kMostBytesAtOnce));
    for (;;) {
        OVERLAPPED place = place_at(offset.value_or(0));
        DWORD count = 0;
        if (ReadFile(handle(*this), to.data(), wanted, &count, offset ? &place : nullptr) == 0) break;
        // A pipe passes an empty write on, and that is not its end.
        if (count > 0 || wanted == 0 || !bytes_in_pipe(*this)) return count;
    }
    if (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE) return 0;
    noted(false);
    return std::nullopt;
}

bool File::wait_readable(std::chrono::milliseconds timeout) const {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (!is_readable(*this)) {
        if (std::chrono::steady_clock::now() >= deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

bool File::write(std::span<const std::byte> bytes, std::optional<std::int64_t> offset) const {
    if (!offset) return is_terminal() ? write_to_console(*this, bytes) : write_whole(*this, bytes, offset);
    // Here even a write at an offset moves where the file stands.
    LARGE_INTEGER stood{};
    return noted(SetFilePointerEx(handle(*this), {}, &stood, FILE_CURRENT) != 0) && write_whole(*this, bytes, offset) &&
           noted(SetFilePointerEx(handle(*this), stood, nullptr, FILE_BEGIN) != 0);
}

bool File::write_joined(std::span<const std::byte> first, std::span<const std::byte> second) const {
    return write(first) && write(second);
}

bool File::reserve(std::int64_t /*bytes*/) const { return true; }

bool File::close() {
    if (!*this) return true;
    const bool closed = noted(CloseHandle(handle(*this)) != 0);
    native_ = kNone;
    return closed;
}

}  // namespace mixdown::platform
