// Prints the table of options as JSON, for generate.py.
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "jobs/options/option.h"

int main() try {
    using namespace mixdown::jobs;
    constexpr std::array kTypes{"flag", "whole", "path", "text", "quantity", "layout", "paths", "texts", "vars"};
    constexpr std::array kCommands{"render", "check", "hash", "golden update", "golden check",
                                   "import", "diff",  "info", "plan",          "measure"};
    constexpr std::array kInterfaces{"command", "cpp", "python", "javascript"};

    nlohmann::json listing;
    for (const mixdown::Layout layout : mixdown::Layout::all()) listing["layouts"][layout.name()] = layout.key();
    for (const Option& option : option_table()) {
        nlohmann::json row{{"name", option.name},   {"type", kTypes.at(static_cast<std::size_t>(option.type))},
                           {"group", option.group}, {"value", option.value_name},
                           {"help", option.help},   {"repeats", option.repeats()}};
        for (std::size_t bit = 0; bit < kCommands.size(); ++bit) {
            if ((option.commands >> bit & 1) != 0) row["commands"].push_back(kCommands[bit]);
        }
        for (std::size_t index = 0; index < kInterfaces.size(); ++index) {
            const auto front_end = static_cast<Interface>(index);
            if (option.is_offered(front_end)) row["spelled"][kInterfaces[index]] = option.spelled(front_end);
        }
        row["flags"] = mixdown::words_of(option.flags);
        listing["options"].push_back(row);
    }
    std::cout << listing << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
