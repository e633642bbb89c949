// Walks the published schema, and holds the loader to it: the table is shared, but a reader could still skip a field.
#include <nlohmann/json.hpp>
#include <set>

#include "desk.h"
#include "scene/format/schema.h"
#include "scene/json/keys.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using Json = nlohmann::json;

/// A kind of object in the schema, and the scenes in which one can stand, at "@".
struct Habitat {
    std::string pointer;
    std::vector<std::string> scenes;
};

std::vector<Habitat> habitats(const Json& schema) {
    const std::string top = "/properties/";
    const std::string first = "/anyOf/0";
    const std::string event = top + "events" + first + "/items" + first;
    const std::string bus = top + "buses" + first + "/additionalProperties" + first;
    const auto inside = [&](const std::string& object, const std::string& key) { return object + top + key + first; };
    const auto as_event = [](const std::string& members) {
        return R"("events": [{"play": "two.wav", "id": "clip"}, {"tone": "saw", "id": "tone"}, {@)" + members + "}]";
    };
    const auto as_set = [&](const std::string& type) {
        return R"("master": {"effects": [{"id": "fx", "type": ")" + type + R"("}]}, )" + as_event(R"(, "set": "fx")");
    };
    std::vector<Habitat> all{
        {"", {"@"}},
        {event,
         {as_event(""), as_event(R"(, "music": "two.wav")"), as_event(R"(, "tone": "saw")"),
          as_event(R"(, "stream": "-")"), as_event(R"(, "set": "clip")"), as_event(R"(, "set": "tone")"),
          as_event(R"(, "set": "music")"), as_event(R"(, "set": "listener")"), as_event(R"(, "stop": "music")"),
          as_event(R"(, "pause": "music")"), as_set("reverb"), as_set("flanger"), as_set("distortion"),
          as_set("gate")}},
        {top + "sounds" + first + "/additionalProperties" + first,
         {R"("sounds": {"s": {@}})", R"("sounds": {"s": {@, "file": "two.wav"}})",
          R"("sounds": {"s": {@, "tone": "saw"}})"}},
        {bus, {R"("buses": {"b": {@}})"}},
        {top + "master" + first, {R"("master": {@})"}},
        {top + "listener" + first, {R"("listener": {@})"}},
        {inside(top + "master" + first, "limiter") + first, {R"("master": {"limiter": {@}})"}},
        {inside(bus, "duck") + first,
         {R"("buses": {"b": {"duck": {@}}})", R"("buses": {"b": {"duck": {@, "mode": "peak"}}})"}},
        {inside(bus, "queue") + "/anyOf/1", {R"("buses": {"b": {"queue": {@}}})"}},
        {inside(bus, "defaults"), {R"("buses": {"b": {"defaults": {@}}})"}},
        {inside(event, "trim") + "/anyOf/1", {R"("events": [{"play": "two.wav", "trim": {@}}])"}},
        {top + "include" + first + first + "/anyOf/1", {R"("include": {@})", R"("include": {@, "file": "cut.otio"})"}},
        {top + "shots" + first + "/additionalProperties" + first, {R"("shots": {"s": {@}})"}},
        {top + "tags" + first, {R"("tags": {@})"}},
        {top + "chapters" + first + "/items" + first, {R"("chapters": [{@}])"}},
        {top + "expect" + first, {R"("expect": {@})"}},
        {inside(event, "envelope") + first, {R"("events": [{"tone": "saw", "envelope": {@}}])"}},
        {inside(event, "loop") + "/anyOf/1", {R"("events": [{"play": "two.wav", "loop": {@}}])"}},
    };
    const Json& effects = schema["definitions"]["effect"]["anyOf"];
    for (std::size_t index = 0; index < effects.size(); ++index) {
        const std::string pointer = "/definitions/effect/anyOf/" + std::to_string(index);
        const Json& type = effects[index].at(Json::json_pointer("/properties/type/anyOf/0/anyOf/0/enum/0"));
        const std::string before = R"("events": [{"play": "two.wav", "effects": [{)";
        all.push_back({pointer, {before + "@}]}]", before + R"(@, "type": )" + type.dump() + "}]}]"}});
        if (type == "convolution")
            all.back().scenes.push_back(before + R"(@, "type": "convolution", "file": "two.wav"}]}])");
        if (type == "eq")
            all.push_back(
                {inside(pointer, "bands") + "/items" + first, {before + R"("type": "eq", "bands": [{@}]}]}])"}});
    }
    return all;
}

/// What the loader says about the member `key` itself, in each scene where it fits.
std::vector<std::string> verdicts(Desk& desk, const Habitat& habitat, const std::string& key,
                                  const std::string& value) {
    std::vector<std::string> found;
    for (std::string scene : habitat.scenes) {
        scene.replace(scene.find('@'), 1, Json(key).dump() + ": " + value);
        const std::string faults = desk.faults(scene);
        bool fits = true;
        for (const char* misfit : {"does not apply", "unknown key", "is repeated", "one verb", "needs a verb",
                                   "that can move", R"(needs a "type")", R"(needs a "file")"}) {
            fits = fits && faults.find(misfit) == std::string::npos;
        }
        if (fits) found.push_back(faults.find('/' + key) == std::string::npos ? "" : faults);
    }
    return found;
}

}  // namespace

TEST_CASE("the loader reads every field of the schema, to the same bounds") {
    const Json schema = Json::parse(scene::json_schema());
    Desk desk;
    desk.overrides.read_streams = false;
    std::set<std::string> described;
    for (const Habitat& habitat : habitats(schema)) {
        for (const auto& property : schema.at(Json::json_pointer(habitat.pointer + "/properties")).items()) {
            const std::string& key = property.key();
            INFO(habitat.pointer << '/' << key);
            if (!property.value().value("description", "").empty()) described.insert(key);
            if (key == "note") continue;

            // No field takes this, so silence means that nothing reads the field.
            const std::vector<std::string> on_nonsense = verdicts(desk, habitat, key, "[[[[]]]]");
            CHECK_FALSE(on_nonsense.empty());
            CHECK(std::count(on_nonsense.begin(), on_nonsense.end(), "") == 0);

            const Json* number = &property.value();
            while (number->contains("anyOf")) number = &number->at("anyOf").at(0);
            if (!number->contains("maximum")) continue;
            const double most = number->at("maximum");
            for (const std::string& verdict : verdicts(desk, habitat, key, Json(most).dump()))
                CHECK_THAT(verdict, !mentions("out of range"));
            for (const std::string& verdict : verdicts(desk, habitat, key, Json(most + 1 + std::abs(most)).dump())) {
                CHECK_THAT(verdict, mentions("out of range") || mentions("the limit"));
            }
        }
    }
    for (std::size_t index = 0; index < scene::kKeyCount; ++index) {
        const auto key = static_cast<scene::Key>(index);
        const std::string text(scene::spelling(key));
        if (text.empty()) continue;
        CAPTURE(text);
        CHECK(described.erase(text) == 1);
        CHECK(scene::key_spelled(text) == key);
    }
    CHECK(described.empty());
}

}  // namespace mixdown::test
