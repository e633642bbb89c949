#include "scene/fault.h"

#include <utility>

namespace mixdown::scene {
namespace {

std::string one_line_each(const std::vector<Fault>& faults) {
    std::string lines;
    for (const Fault& fault : faults) lines += (lines.empty() ? "" : "\n") + fault.text();
    return lines;
}

/// Names come from the scene, and must not break the line or steer a terminal.
std::string printable(const std::string& text) {
    constexpr std::string_view kHex = "0123456789abcdef";
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        shown += code >= ' ' && code != 0x7f ? std::string{letter}
                                             : std::string{'\\', 'x', kHex[code / 16], kHex[code % 16]};
    }
    return shown;
}

}  // namespace

std::string Fault::text() const {
    std::string place = file;
    if (line > 0) place += (file.empty() ? "line " : ":") + std::to_string(line);
    if (!place.empty()) place += ": ";
    if (!pointer.empty()) place += pointer + ": ";
    return printable(place + message);
}

SceneError::SceneError(std::vector<Fault> faults) : InputError(one_line_each(faults)), faults_(std::move(faults)) {}

}  // namespace mixdown::scene
