// The goldens prove equal bits only for what their scenes use.
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "golden/places.h"
#include "scene/load.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using nlohmann::json;

/// A feature is "OWNER KEY" or "OWNER KEY=WORD". The owner is an effect's type, or else the key that holds the object;
/// voices, buses, the listener and the events that change them count as one, since they share their code.
using Features = std::set<std::string>;

std::string feature_of(const std::string& owner, const std::string& key) { return owner + " " + key; }
std::string feature_of(const std::string& owner, const std::string& key, const json& word) {
    return feature_of(owner, key) + "=" + word.get<std::string>();
}

std::string owner_inside(const std::string& key, const std::string& owner) {
    const std::set<std::string> with_own_keys{"envelope", "loop", "duck", "limiter", "bands"};
    return with_own_keys.contains(key) ? key : owner;
}

void add_offered(const json& schema, std::string owner, const std::string& key, Features& features) {
    if (schema.contains("enum")) {
        for (const json& word : schema["enum"]) features.insert(feature_of(owner, key, word));
    } else if (schema.contains("properties")) {
        const json& properties = schema["properties"];
        owner = properties.contains("type")
                    ? properties.at("/type/anyOf/0/anyOf/0/enum/0"_json_pointer).get<std::string>()
                    : owner_inside(key, owner);
        for (const auto& [name, inner] : properties.items()) {
            const bool of_every_owner = name == "note" || name == "enabled" || name == "priority";
            features.insert(feature_of(of_every_owner ? "scene" : owner, name));
            add_offered(inner, owner, name, features);
        }
        add_offered(schema.at("additionalProperties"), owner, key, features);
    } else if (schema.is_structured()) {
        for (const json& inner : schema) add_offered(inner, owner, key, features);
    }
}

void add_used(const json& value, std::string owner, const std::string& key, Features& features) {
    if (value.is_string()) features.insert(feature_of(owner, key, value));
    if (value.is_array()) {
        for (const json& inner : value) add_used(inner, owner, key, features);
    }
    if (!value.is_object()) return;
    owner = value.value("type", owner_inside(key, owner));
    for (const auto& [name, inner] : value.items()) {
        features.insert(feature_of(owner, name));
        if (name == "enabled" || name == "priority") features.insert(feature_of("scene", name));
        add_used(inner, owner, name, features);
    }
}

}  // namespace

TEST_CASE("The example scenes use every key and every word of the schema") {
    const json schema = json::parse(scene::json_schema());
    Features offered;
    add_offered(schema, "scene", "", offered);
    add_offered(schema.at("definitions").at("effect"), "scene", "", offered);
    for (const char* sample : {"scene steal=quietest", "reverb preset=plate", "bands shape=notch", "duck hold"}) {
        CHECK(offered.contains(sample));
    }

    Features used;
    for (const auto& path : golden::find_scenes({MIXDOWN_SCENES})) {
        add_used(json::parse(std::ifstream(path), nullptr, true, true), "scene", "", used);
    }
    std::erase_if(offered, [&](const std::string& feature) { return used.contains(feature); });
    CAPTURE(offered);
    CHECK(offered.empty());
}

}  // namespace mixdown::test
