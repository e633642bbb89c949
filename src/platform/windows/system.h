// What the files of the Windows platform share.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>

#include "platform/file.h"

namespace mixdown::platform {

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline HANDLE handle(const File& file) { return reinterpret_cast<HANDLE>(file.native()); }

/// Keeps the cause of a failure for last_error(), since any later call may overwrite the system's own.
bool noted(bool succeeded);
/// The same for a call that gives a handle.
File noted_file(HANDLE opened);

/// From and to UTF-8.
std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// The path in a form that may be longer than 260 characters.
std::wstring system_name(const Path& path);

/// Empty if it is not set.
std::wstring environment_variable(const wchar_t* name);

}  // namespace mixdown::platform
