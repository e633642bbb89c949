// Code that is loaded while the program runs.
#pragma once

#include "base/paths.h"

namespace mixdown::platform {

/// The folder of the program, or of the shared library, that this code is part of.
Path own_folder();

/// Loads a module for good and returns its function `name`. Throws OutputError.
void* load_function(const Path& module, const char* name);

/// A function of a library that is loaded already, or null.
void* find_function(const char* name);

}  // namespace mixdown::platform
