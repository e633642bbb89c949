// Which instruction set the kernels use. The choice changes their speed and never a bit of their results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mixdown::kernels {

/// The targets that this CPU can run, the best first and "scalar" last.
std::vector<std::string> targets();

/// Makes the whole process use the target `name`. No kernel may be running. False if it is not among targets().
bool use_target(std::string_view name);

/// Highway's version.
std::string library_version();

}  // namespace mixdown::kernels
