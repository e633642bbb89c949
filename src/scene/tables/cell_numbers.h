// Numbers and truth values as spreadsheets write them in any country.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scene/tables/table.h"

namespace mixdown::scene {

/// Without the spaces at its ends, non-breaking ones included.
std::string_view without_padding(std::string_view cell);

/// Whether the cell is a number, perhaps with a unit, whose comma can only be a decimal one.
bool shows_decimal_comma(std::string_view cell);

/// A cell that is a number, perhaps with a unit, with a decimal point and no grouping: "-1.234,5 dB" gives
/// "-1234.5 dB". Any other cell stays as it is. Nothing if its mark may stand for decimals or for thousands.
std::optional<std::string> in_plain_digits(std::string_view cell, DecimalMark mark);

/// true, yes or 1; false, no or 0; in any letter case.
std::optional<bool> truth_of(std::string_view cell);

}  // namespace mixdown::scene
