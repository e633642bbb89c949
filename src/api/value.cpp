#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mixdown/event.h"

namespace mixdown {
namespace {

/// The shortest decimal that reads back the same, so that 0.3F is 30% and 0.1 s is a whole number of frames.
template <typename Number>
std::string number_json(Number number) {
    if (!std::isfinite(number)) throw Error(Error::Cause::input, fmt::format("{} is not a finite number", number));
    return fmt::format("{}", number);
}

/// `items` has a comma before each.
std::string enclosed(char open, std::string_view items, char close) {
    return fmt::format("{}{}{}", open, items.substr(items.empty() ? 0 : 1), close);
}

}  // namespace

Value::Value(float number) : json_(number_json(number)) {}

Value::Value(double number) : json_(number_json(number)) {}

Value::Value(std::string_view text) try : json_(nlohmann::json(text).dump()) {
    for (auto at = json_.find("${"); at != std::string::npos; at = json_.find("${", at + 3)) json_.insert(at, "$");
} catch (const nlohmann::json::type_error&) {
    throw Error(Error::Cause::input, "a name or a text is not UTF-8");
}

Value Value::list(const std::vector<Value>& items) {
    std::string inside;
    for (const Value& item : items) inside += "," + item.json_;
    Value list = nullptr;
    list.json_ = enclosed('[', inside, ']');
    return list;
}

Value Value::object(const Fields& fields) {
    std::string inside;
    for (const auto& [key, value] : fields)
        inside += "," + nlohmann::json(key).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + ":" +
                  value.json_;
    Value object = nullptr;
    object.json_ = enclosed('{', inside, '}');
    return object;
}

}  // namespace mixdown
