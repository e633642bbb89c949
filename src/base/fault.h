#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace mixdown {

/// The four kinds of message.
enum class Severity : std::uint8_t {
    error,    ///< A fault in the call or its inputs. Nothing is written.
    miss,     ///< The mix is not what the scene asked for. The report and the plot are written, and no sound file.
    warning,  ///< A doubt. It fails a strict job.
    note,     ///< Something that was put right or passed over. It fails nothing.
};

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

/// The job has run, and its mix must not ship. what() is the misses' texts, a line each.
class MissError : public std::runtime_error {
public:
    explicit MissError(std::vector<Fault> misses);
    [[nodiscard]] const std::vector<Fault>& misses() const { return misses_; }

private:
    std::vector<Fault> misses_;
};

/// Why a job has ended, for a front end to turn into its own status or exception.
struct Failure {
    enum class Kind : std::uint8_t { miss, scene, input, output };

    Kind kind = Kind::output;
    std::string message;
    std::vector<Fault> faults;  ///< For a miss or a scene.

    /// Of the exception that is being handled.
    static Failure current();
};

}  // namespace mixdown
