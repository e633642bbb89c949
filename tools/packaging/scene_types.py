"""usage: scene_types.py <scene.schema.json >scene.d.ts

Writes TypeScript's types for a scene from its JSON Schema.
"""
import json
import sys
from typing import Any

Schema = dict[str, Any]

SCALARS = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean", "null": "null"}
DEFINITIONS = {"time": "SceneTime", "var": "Var", "curve": "Curve", "effect": "Effect"}


class Types:
    """An object's type is named after the field that holds it. Equal ones share a name."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # By their bodies.

    def of(self, schema: Schema, field: str) -> str:
        return " | ".join(dict.fromkeys(self.choices(schema, field))) or "never"

    def choices(self, schema: Schema, field: str) -> list[str]:
        if "$ref" in schema:
            return [DEFINITIONS[schema["$ref"].split("/")[-1]]]
        if "anyOf" in schema:
            return [choice for part in schema["anyOf"] for choice in self.choices(part, field)]
        if "enum" in schema:
            return [json.dumps(value) for value in schema["enum"]]
        if "pattern" in schema:
            return []  # Other spellings of a word, which would hide the word's own.
        kinds = schema.get("type", "unknown")
        if kinds == "array":
            return [self.array(schema, field)]
        if kinds == "object":
            return [self.object(schema, field)]
        return [SCALARS.get(kind, "unknown") for kind in (kinds if isinstance(kinds, list) else [kinds])]

    def array(self, schema: Schema, field: str) -> str:
        items, fewest, most = schema["items"], schema.get("minItems", 0), schema.get("maxItems", 0)
        if isinstance(items, dict) and not most:
            return f"readonly ({self.of(items, field)})[]"
        places = items if isinstance(items, list) else [items] * most
        return "readonly [" + ", ".join(f"({self.of(place, field)})" + "?" * (index >= fewest)
                                        for index, place in enumerate(places)) + "]"

    def object(self, schema: Schema, field: str) -> str:
        others = schema.get("additionalProperties", {})
        if others is not False:
            return f"Record<string, {self.of(others, field)}>"
        members = []
        for key, value in schema["properties"].items():
            required = key in schema.get("required", [])
            kind = self.of(value["anyOf"][0] if required else value, key)
            comment = value["description"].replace("*/", "* /")
            members.append(f"  /** {comment} */\n  {json.dumps(key)}{'' if required else '?'}: {kind};\n")
        return self.name("".join(members), field if "required" not in schema else self.effect_name(schema))

    def effect_name(self, schema: Schema) -> str:
        return self.of(schema["properties"]["type"]["anyOf"][0], "type").strip('"') + "_effect"

    def name(self, body: str, field: str) -> str:
        if body not in self.names:
            name = {"scene": "Scene", "events": "SceneEvent", "buses": "Bus"}.get(
                field, field.title().replace("_", "") + "Fields")
            namesakes = sum(taken.rstrip("0123456789") == name for taken in self.names.values())
            self.names[body] = name + (str(namesakes + 1) if namesakes else "")
        return self.names[body]


def main() -> None:
    schema, types = json.load(sys.stdin), Types()
    print("// Made from scene.schema.json.\n")
    print("/** A string with a ${name} in it. */\nexport type Var = `${string}\\${${string}`;")
    for key, name in DEFINITIONS.items():
        if key != "var":
            print(f"export type {name} = {types.of(schema['definitions'][key], key)};")
    types.of(schema, "scene")
    for body, name in types.names.items():
        print(f"\nexport interface {name} {{\n{body}}}")


if __name__ == "__main__":
    main()
