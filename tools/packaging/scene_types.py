"""usage: scene_types.py typescript|python <scene.schema.json

Prints that language's types for a scene, from its JSON Schema.
"""
import json
import sys
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

Schema = dict[str, Any]

DEFINITIONS = {"time": "SceneTime", "var": "Var", "curve": "Curve", "effect": "Effect"}


class Member(NamedTuple):
    key: str
    kind: str
    required: bool
    description: str


class Types(ABC):
    """An object's type is named after the field that holds it. Equal ones share a name."""

    scalars: dict[str, str]
    heading: str

    def __init__(self) -> None:
        self.names: dict[tuple[Member, ...], str] = {}
        self.declarations: list[str] = []  # Each comes after all that it refers to.

    @abstractmethod
    def literal(self, value: object) -> str: ...

    @abstractmethod
    def union(self, choices: list[str]) -> str: ...

    @abstractmethod
    def array(self, schema: Schema, field: str) -> str: ...

    @abstractmethod
    def mapping(self, values: str) -> str: ...

    @abstractmethod
    def alias(self, name: str, kind: str) -> str: ...

    @abstractmethod
    def record(self, name: str, members: tuple[Member, ...]) -> str: ...

    def module(self, schema: Schema) -> str:
        for key, name in DEFINITIONS.items():
            if key != "var":
                self.declarations.append(self.alias(name, self.of(schema["definitions"][key], key)))
        self.of(schema, "scene")
        return "\n\n".join([self.heading, *self.declarations])

    def of(self, schema: Schema, field: str) -> str:
        return self.union(list(dict.fromkeys(self.choices(schema, field))))

    def choices(self, schema: Schema, field: str) -> list[str]:
        if "$ref" in schema:
            return [DEFINITIONS[schema["$ref"].split("/")[-1]]]
        if "anyOf" in schema:
            return [choice for part in schema["anyOf"] for choice in self.choices(part, field)]
        if "enum" in schema:
            return [self.literal(value) for value in schema["enum"]]
        if "pattern" in schema:
            return []  # Other spellings of a word, which would hide the word's own.
        kinds = schema.get("type", "any")
        if kinds == "array":
            return [self.array(schema, field)]
        if kinds == "object":
            return [self.object_of(schema, field)]
        return [self.scalars.get(kind, self.scalars["any"]) for kind in (kinds if isinstance(kinds, list) else [kinds])]

    def object_of(self, schema: Schema, field: str) -> str:
        others = schema.get("additionalProperties", {})
        if others is not False:
            return self.mapping(self.of(others, field))
        required = schema.get("required", [])
        members = tuple(Member(key, self.of(value["anyOf"][0] if key in required else value, key), key in required,
                               value["description"]) for key, value in schema["properties"].items())
        if "type" in required:
            field = schema["properties"]["type"]["anyOf"][0]["anyOf"][0]["enum"][0] + "_effect"
        if members not in self.names:
            name = {"scene": "Scene", "events": "SceneEvent", "buses": "Bus"}.get(
                field, field.title().replace("_", "") + "Fields")
            namesakes = sum(taken.rstrip("0123456789") == name for taken in self.names.values())
            self.names[members] = name + (str(namesakes + 1) if namesakes else "")
            self.declarations.append(self.record(self.names[members], members))
        return self.names[members]


class TypeScript(Types):
    scalars = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean", "null": "null",
               "any": "unknown"}
    heading = ("// Made from scene.schema.json.\n\n"
               "/** A string with a ${name} in it. */\nexport type Var = `${string}\\${${string}`;")

    def literal(self, value: object) -> str:
        return json.dumps(value)

    def union(self, choices: list[str]) -> str:
        return " | ".join(choices) or "never"

    def array(self, schema: Schema, field: str) -> str:
        items, fewest, most = schema["items"], schema.get("minItems", 0), schema.get("maxItems", 0)
        if isinstance(items, dict) and not most:
            return f"readonly ({self.of(items, field)})[]"
        places = items if isinstance(items, list) else [items] * most
        return "readonly [" + ", ".join(f"({self.of(place, field)})" + "?" * (index >= fewest)
                                        for index, place in enumerate(places)) + "]"

    def mapping(self, values: str) -> str:
        return f"Record<string, {values}>"

    def alias(self, name: str, kind: str) -> str:
        return f"export type {name} = {kind};"

    def record(self, name: str, members: tuple[Member, ...]) -> str:
        lines = [f"  /** {description.replace('*/', '* /')} */\n  {json.dumps(key)}{'' if required else '?'}: {kind};\n"
                 for key, kind, required, description in members]
        return f"export interface {name} {{\n{''.join(lines)}}}"


class Python(Types):
    scalars = {"string": "str", "number": "float", "integer": "int", "boolean": "bool", "null": "None", "any": "object"}
    heading = ('"""The types of a scene, made from its schema."""\n\n'
               "from collections.abc import Mapping, Sequence\n"
               "from typing import Literal, NewType, NoReturn, TypedDict, Union\n\n"
               '# A string with a ${name} in it, where other strings are not taken.\nVar = NewType("Var", str)')

    def literal(self, value: object) -> str:
        return "float" if isinstance(value, float) else f"Literal[{value!r}]"

    def union(self, choices: list[str]) -> str:
        # mypy cannot tell which of two sequences a list is meant to be.
        items = [choice[len("Sequence["):-1] for choice in choices if choice.startswith("Sequence[")]
        choices = [choice for choice in choices if not choice.startswith("Sequence[")]
        choices += [f"Sequence[{self.union(items)}]"] if items else []
        return f"Union[{', '.join(choices)}]" if len(choices) > 1 else choices[0] if choices else "NoReturn"

    def array(self, schema: Schema, field: str) -> str:
        items = schema["items"]
        return f"Sequence[{self.of({'anyOf': items} if isinstance(items, list) else items, field)}]"

    def mapping(self, values: str) -> str:
        return f"Mapping[str, {values}]"

    def alias(self, name: str, kind: str) -> str:
        return f"{name} = {kind}"

    def record(self, name: str, members: tuple[Member, ...]) -> str:
        """Not as a class, since keys such as "for" are Python's own words. Only a subclass can add required keys."""
        optional = "".join(f"    # {description}\n    {json.dumps(key)}: {kind},\n"
                           for key, kind, required, description in members if not required)
        needed = "".join(f"\n    {key}: {kind}" for key, kind, required, _ in members if required)
        base = f"_{name}" if needed else name
        subclass = f"\n\n\nclass {name}({base}):{needed}" if needed else ""
        return f'{base} = TypedDict("{base}", {{\n{optional}}}, total=False){subclass}'


if __name__ == "__main__":
    print((Python() if sys.argv[1] == "python" else TypeScript()).module(json.load(sys.stdin)))
