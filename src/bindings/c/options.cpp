#include "bindings/c/options.h"

#include <fmt/core.h>

namespace mixdown::bindings {
namespace {

using Type = jobs::Option::Type;

std::string text_in(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// As --var would give it, so that a golden reads the same whoever has made it.
std::string var_text(const Json& value) {
    return value.is_string() && Json::accept(value.get_ref<const std::string&>()) ? value.dump() : text_in(value);
}

/// The texts that the command line would give for `value`.
std::vector<std::string> texts_for(const jobs::Option& option, const Json& value) {
    const auto expect = [&](bool fits, std::string_view wanted, const Json& found) {
        if (fits) return;
        throw InputError(fmt::format("{} takes {}, not {}", option.spelled(jobs::Interface::command_line), wanted,
                                     found.is_primitive() ? found.dump() : std::string("an ") + found.type_name()));
    };
    std::vector<std::string> texts;
    switch (option.type) {
        case Type::flag: expect(value.is_boolean(), "true or false", value); break;
        case Type::whole: expect(value.is_number(), "a whole number", value); break;
        case Type::path: expect(value.is_string(), "a path", value); break;
        case Type::text: expect(value.is_string(), "text", value); break;
        case Type::quantity:
        case Type::layout: expect(value.is_string() || value.is_number(), "a number or text", value); break;
        case Type::vars:
            expect(value.is_object(), "names with their values", value);
            for (const auto& [name, var] : value.items()) {
                expect(name.find('=') == std::string::npos, "names with no equals sign", name);
                texts.push_back(name + '=' + var_text(var));
            }
            return texts;
        case Type::paths:
        case Type::texts:
            if (option.name == "output" && !value.is_array()) {
                expect(value.is_string(), "a path, or a list of them", value);
                break;
            }
            expect(value.is_array(), "a list", value);
            for (const Json& item : value) {
                expect(item.is_string(), "a list of text", item);
                texts.push_back(item);
            }
            return texts;
    }
    return {text_in(value)};
}

}  // namespace

jobs::Options read_options(Json values, jobs::Commands command, jobs::Interface front_end) {
    // A script gets the report back whether it gives a path or only `true`.
    const Json report = command == jobs::command::kRender ? values.value("report", Json()) : Json();
    if (report.is_boolean()) values.erase("report");

    jobs::OptionReader reader(command, front_end);
    for (const auto& [name, value] : values.items()) {
        const jobs::Option& option = reader.find(name);
        if (value.is_null()) continue;
        for (std::string& text : texts_for(option, value)) reader.give(option, std::move(text));
    }
    jobs::Options options = std::move(reader).finish();
    jobs::RenderOutputs& outputs = options.outputs;
    outputs.report_json = !report.is_null() && report != false;
    if (values.value("samples", Json()).is_null()) outputs.samples = outputs.mixes.empty() && outputs.stems.empty();
    return options;
}

}  // namespace mixdown::bindings
