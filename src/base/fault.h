#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace mixdown {

enum class Severity : std::uint8_t {
    error,
    warning,
    note,  ///< It does not fail a strict job.
};

/// "error", "warning" or "note".
std::string_view name_of(Severity severity);

/// A message about a scene, and the place that it is about.
struct Fault {
    std::string file;
    std::int64_t line = 0;  ///< From 1; 0 if there is none.
    std::string pointer;    ///< A JSON pointer; empty for the whole scene.
    std::string message;
    Severity severity = Severity::warning;
    bool about_the_mix = false;         ///< It arose while the scene was mixed, and not while it was read.
    std::optional<std::int64_t> frame;  ///< The moment of the mix that it is about, if it names one.

    /// "FILE:LINE: POINTER: MESSAGE", less the parts that it lacks.
    [[nodiscard]] std::string text() const;
    /// As the report and the library list it: a message about the mix stands without the scene's name.
    [[nodiscard]] std::string listed_text() const { return about_the_mix ? message : text(); }
};

/// Every fault that was found, in file order. what() is their texts, a line each.
class SceneError : public InputError {
public:
    explicit SceneError(std::vector<Fault> faults);
    [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

private:
    std::vector<Fault> faults_;
};

}  // namespace mixdown
