// The two ways in which a job fails. Each message names the cause, starts in lower case and has no full stop.
#pragma once

#include <stdexcept>

namespace mixdown {

/// The call, the scene or one of its input files is at fault.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The output or the device failed.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace mixdown
