// What Windows does not allow in a file's name.
#pragma once

#include <string>
#include <string_view>

namespace mixdown {

/// True on Windows, also under Node.
bool has_windows_names();

/// A colon is the worst: it makes no error, but hides the sound in a stream behind an empty file.
inline constexpr std::string_view kReservedOnWindows = R"(<>:"|?*)";

/// With an underscore for each character that this system reserves.
std::string fit_for_file_name(std::string_view text);

}  // namespace mixdown
