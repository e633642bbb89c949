#include "base/fault.h"
#include "base/text.h"

#include <array>
#include <new>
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
    return std::array{"error", "miss", "warning", "note"}[static_cast<std::size_t>(severity)];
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

MissError::MissError(std::vector<Fault> misses)
    : std::runtime_error(one_line_each(misses)), misses_(std::move(misses)) {}

Failure Failure::current() try { throw; } catch (const MissError& error) {
    return {Kind::miss, error.what(), error.misses()};
} catch (const SceneError& error) {
    return {Kind::scene, error.what(), error.faults()};
} catch (const InputError& error) {
    return {Kind::input, error.what()};
} catch (const std::bad_alloc&) {
    return {Kind::output, "out of memory"};
} catch (const std::exception& error) {
    return {Kind::output, error.what()};
}

}  // namespace mixdown
