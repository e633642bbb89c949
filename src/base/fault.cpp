#include "base/fault.h"
#include "base/text.h"

#include <utility>

namespace mixdown {
namespace {

std::string one_line_each(const std::vector<Fault>& faults) {
    std::string lines;
    for (const Fault& fault : faults) lines += (lines.empty() ? "" : "\n") + fault.text();
    return lines;
}

}  // namespace

std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::string Fault::text() const {
    std::string place = file;
    if (line > 0) place += (file.empty() ? "line " : ":") + std::to_string(line);
    if (!place.empty()) place += ": ";
    if (!pointer.empty()) place += pointer + ": ";
    return printable(place + message);
}

SceneError::SceneError(std::vector<Fault> faults) : InputError(one_line_each(faults)), faults_(std::move(faults)) {
    for (Fault& fault : faults_) fault.severity = Severity::error;
}

}  // namespace mixdown
