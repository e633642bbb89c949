#include "scene/compose/cell_values.h"

#include <fmt/core.h>

#include "base/text.h"
#include "scene/tables/cell_numbers.h"

namespace mixdown::scene {
namespace {

bool takes_text(const Field* field) {
    constexpr std::array kTextual{Type::anything, Type::name, Type::word, Type::names, Type::paths, Type::table};
    return field == nullptr || std::ranges::find(kTextual, field->type) != kTextual.end();
}

/// As JSON spells it, with no plus sign and no zeros in front.
std::string json_number(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.remove_prefix(1);
    return fmt::format("{}{}{}{}", negative ? "-" : "", text.starts_with('.') ? "0" : "", text,
                       text.ends_with('.') ? "0" : "");
}

}  // namespace

std::string cell_as_text(std::string_view cell, DecimalMark mark, const Field* field) {
    if (takes_text(field)) return std::string(cell);
    if (std::optional<std::string> plain = in_plain_digits(cell, mark)) return std::move(*plain);
    throw InputError(fmt::format(
        "{} may have decimals or thousands; write it with no grouping, or with a fourth decimal", in_quotes(cell)));
}

CellValue cell_as_value(std::string_view cell, DecimalMark mark, const Field* field) {
    if (field != nullptr && cell.empty()) {
        // Their defaults would play a line at the wrong time, or one that was meant to be left out.
        const bool needed = field->type == Type::place || field->type == Type::named_places ||
                            field->key == Key::condition || is_verb(field->key);
        if (needed) throw InputError("the cell is empty");
        return {Kind::null, "null"};
    }
    if (takes_text(field)) return {Kind::string, std::string(cell)};
    if (field->type == Type::flag || field->type == Type::flag_or_object) {
        const std::optional<bool> truth = truth_of(cell);
        if (!truth) throw InputError(in_quotes(cell) + " is none of true, false, yes, no, 1 and 0");
        return {Kind::boolean, *truth ? "true" : "false"};
    }
    std::string text = cell_as_text(cell, mark, field);
    return to_number(text) ? CellValue{Kind::number, json_number(text)} : CellValue{Kind::string, std::move(text)};
}

}  // namespace mixdown::scene
