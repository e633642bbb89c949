#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/errors.h"

namespace mixdown::scene {

/// Something wrong with a scene, or worth a warning.
struct Fault {
    std::string file;
    std::int64_t line = 0;  ///< From 1; 0 if there is none.
    std::string pointer;    ///< A JSON pointer; empty for the whole scene.
    std::string message;

    /// "FILE:LINE: POINTER: MESSAGE", less the parts that it lacks.
    [[nodiscard]] std::string text() const;
};

/// Every fault that was found, in file order. what() is their texts, a line each.
class SceneError : public InputError {
public:
    explicit SceneError(std::vector<Fault> faults);
    [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

private:
    std::vector<Fault> faults_;
};

}  // namespace mixdown::scene
