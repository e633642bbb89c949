#pragma once

namespace mixdown::cli {

/// Where several apply, the highest is given.
enum class Exit {
    done = 0,
    mismatch = 1,       ///< A miss, or a golden or a diff that does not match.
    bad_input = 2,      ///< The call, the scene or one of its files is at fault.
    output_failed = 3,  ///< The output or the device failed.
};

}  // namespace mixdown::cli
