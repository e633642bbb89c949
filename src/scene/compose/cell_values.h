// What a table's text becomes in a field of a scene.
#pragma once

#include <string>

#include "scene/format/fields.h"
#include "scene/json/document.h"
#include "scene/tables/table.h"

namespace mixdown::scene {

struct CellValue {
    Kind kind = Kind::string;
    std::string text;
};

// `field` is null outside the format's fields. Both throw InputError for a cell that could be taken in two ways.

/// For a cell that is a field's whole value. It is a number or a truth value only where the field takes one.
CellValue cell_as_value(std::string_view cell, DecimalMark mark, const Field* field);
/// For a cell that is part of a string.
std::string cell_as_text(std::string_view cell, DecimalMark mark, const Field* field);

}  // namespace mixdown::scene
