#pragma once

#include <string>

namespace mixdown::scene {

/// The format's JSON Schema.
std::string json_schema();

}  // namespace mixdown::scene
