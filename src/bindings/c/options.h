// A request's options, which come from a caller who may have misspelt or mistyped them.
#pragma once

#include <nlohmann/json.hpp>

#include "jobs/options/option_reader.h"

namespace mixdown::bindings {

using Json = nlohmann::json;

/// Null counts as absent. Throws InputError.
jobs::Options read_options(Json values, jobs::Commands command, jobs::Interface front_end);

}  // namespace mixdown::bindings
