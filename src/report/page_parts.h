// What the review page and the page of a comparison share. page/data.d.ts describes the data that they write.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/function_ref.h"
#include "base/paths.h"
#include "base/units.h"

namespace mixdown::report {

/// Of a lane: enough to zoom in, and bounded whatever the length.
inline constexpr Frames kMostPageColumns = 1 << 17;

double hundredths(double value);

/// A byte for each item, in base 64. Empty if all are 0.
std::string packed(std::size_t items, FunctionRef<double(std::size_t)> byte_of);

/// A share of full scale as a byte. The square root keeps the quiet parts' detail.
double companded(double share);

/// In decibels, or null for silence.
nlohmann::json peak_data(double peak);

/// A file that the page plays. Both paths are from the working folder. The file has frame 0 of the full render at
/// `offset`, and should last until `end` of that render.
nlohmann::json file_data(const Path& file, const Path& page, Seconds offset, Seconds end);

/// The markup, the style and the scripts around `data`.
std::string whole_page(const std::string& title, const std::string& headline, const nlohmann::json& data);

}  // namespace mixdown::report
