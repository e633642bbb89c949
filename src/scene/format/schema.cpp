// The JSON Schema, from the same table that the readers check against.
#include <nlohmann/json.hpp>

#include "base/layout.h"
#include "base/math.h"
#include "scene/format/fields.h"
#include "scene/format/schema.h"

namespace mixdown::scene {
namespace {

using Schema = nlohmann::ordered_json;

Schema typed(const char* type) { return {{"type", type}}; }
Schema any_of(std::vector<Schema> choices) { return {{"anyOf", std::move(choices)}}; }
Schema defined(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Schema map_of(Schema values) {
    return {{"type", "object"}, {"properties", {{"note", true}}}, {"additionalProperties", std::move(values)}};
}

Schema list_of(Schema items, int fewest = 0, int most = 0) {
    Schema list{{"type", "array"}, {"items", std::move(items)}};
    if (fewest > 0) list["minItems"] = fewest;
    if (most > 0) list["maxItems"] = most;
    return list;
}

Schema bounded(const char* type, Range range) {
    const auto number = [](double value) {
        return static_cast<double>(math::floor(value)) == value ? Schema(math::floor(value)) : Schema(value);
    };
    return {{"type", type},
            {range.ends == Range::open_below ? "exclusiveMinimum" : "minimum", number(range.lowest)},
            {range.ends == Range::open_above ? "exclusiveMaximum" : "maximum", number(range.highest)}};
}

Schema number_or_text(Range range) { return any_of({bounded("number", range), typed("string")}); }

/// The enum lets an editor offer the words. The pattern accepts them in any case, and with spaces for underscores.
Schema one_word_of(const std::vector<std::string_view>& words) {
    std::string pattern;
    for (const std::string_view word : words) {
        pattern += pattern.empty() ? "" : "|";
        for (const char letter : word) {
            const bool small = letter >= 'a' && letter <= 'z';
            pattern +=
                small ? std::string{'[', letter, static_cast<char>(letter - 'a' + 'A'), ']'} : std::string{letter};
            pattern += letter == '_' ? "? *" : " *";
        }
    }
    return any_of({{{"enum", words}}, {{"type", "string"}, {"pattern", "^ *(" + pattern + ")$"}}});
}

Schema keyed(const Schema& value) {
    return any_of({value, list_of(list_of(Schema::array({defined("time"), value, defined("curve")}), 2, 3), 1)});
}

Schema schema_of_object(const Form& form, Uses uses);

Schema inner_schema(const Field& field) {
    if (field.inner.form == &effect_form()) return defined("effect");
    return schema_of_object(*field.inner.form, field.inner.uses);
}

Schema value_schema(const Field& field) {
    const Range range = field.range;
    const auto vector = [&] { return list_of(any_of({bounded("number", range), defined("var")}), 3, 3); };
    switch (field.type) {
        case Type::anything: return Schema::object();
        case Type::flag: return typed("boolean");
        case Type::whole: return bounded("integer", range);
        case Type::seed: return {{"type", "integer"}, {"minimum", 0}};
        case Type::number: return bounded("number", range);
        case Type::name: return {{"type", "string"}, {"minLength", 1}};
        case Type::word: return one_word_of(field.words.texts());
        case Type::place: return defined("time");
        case Type::length:
        case Type::frame_rate:
        case Type::pitch:
        case Type::gain: return number_or_text(range);
        case Type::keyed_length:
        case Type::keyed_gain:
        case Type::keyed_pitch: return keyed(number_or_text(range));
        case Type::keyed_number: return keyed(any_of({bounded("number", range), defined("var")}));
        case Type::keyed_cutoff: return keyed(any_of({bounded("number", range), typed("null"), defined("var")}));
        case Type::layout: {
            Schema choices = Schema::array();
            for (const Layout layout : Layout::all()) {
                if (!layout.surround()) choices.push_back(layout.channels());
                choices.push_back(layout.name());
            }
            return {{"enum", choices}};
        }
        case Type::interval: return list_of(any_of({bounded("number", range), defined("var")}), 2, 2);
        case Type::table: return any_of({typed("string"), list_of(any_of({typed("object"), defined("var")}))});
        case Type::spans:
            return any_of({typed("string"), list_of(any_of({list_of(number_or_text(range), 2, 2), defined("var")}))});
        case Type::names: return list_of(typed("string"));
        case Type::vector: return vector();
        case Type::keyed_vector: return keyed(vector());
        case Type::paths: {
            const Schema one =
                field.inner.form != nullptr ? any_of({typed("string"), inner_schema(field)}) : typed("string");
            return any_of({one, list_of(one, 1)});
        }
        case Type::channels: return list_of(bounded("integer", range), 1, 2);
        case Type::object: return inner_schema(field);
        case Type::optional_object: return any_of({inner_schema(field), typed("null")});
        case Type::flag_or_object: return any_of({typed("boolean"), inner_schema(field)});
        case Type::objects: return list_of(any_of({inner_schema(field), defined("var")}));
        case Type::object_or_objects: return any_of({inner_schema(field), list_of(inner_schema(field)), typed("null")});
        case Type::named_objects: return map_of(any_of({inner_schema(field), defined("var")}));
        case Type::named_places: return map_of(defined("time"));
        case Type::named_gains: return any_of({map_of(keyed(number_or_text(range))), typed("null")});
        case Type::named_values: break;
    }
    return typed("object");
}

Schema schema_of_object(const Form& form, Uses uses) {
    Schema properties = Schema::object();
    for (const Field& field : form.fields()) {
        if (form.find(field.key, uses) != &field) continue;
        properties[std::string(spelling(field.key))] = {
            {"description", field.description},
            {"anyOf", Schema::array({value_schema(field), defined("var"), typed("null")})}};
    }
    return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

/// Each type of effect has parameters, and ranges, of its own.
Schema effect_schema() {
    std::vector<Schema> variants;
    for (const Word& type : effect_form().find(Key::type, use::kAny)->words) {
        Schema& variant = variants.emplace_back(schema_of_object(effect_form(), use::variant(type.value)));
        variant["properties"]["type"]["anyOf"][0] = one_word_of({type.text});
        variant["required"] = Schema::array({"type"});
    }
    return any_of(std::move(variants));
}

}  // namespace

std::string json_schema() {
    Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A mixdown scene"}};
    schema.update(schema_of_object(scene_form(), use::kAny));

    Schema& event = schema["properties"]["events"]["anyOf"][0]["items"]["anyOf"][0];
    for (const Key verb : kVerbs) event["oneOf"].push_back({{"required", Schema::array({spelling(verb)})}});

    Schema& definitions = schema["definitions"];
    definitions["time"] = {
        {"description", R"(Seconds, or a sum of terms such as "250ms", "36f", a marker or "ID.end".)"},
        {"type", Schema::array({"number", "string"})}};
    definitions["var"] = {{"description", "A string with a ${name} in it."}, {"type", "string"}, {"pattern", "\\$\\{"}};
    definitions["curve"] = one_word_of(event_form().find(Key::curve, use::kSet)->words.texts());
    definitions["effect"] = effect_schema();
    return schema.dump(2);
}

}  // namespace mixdown::scene
