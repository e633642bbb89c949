"""Which keys and words of a schema some scenes leave unused.

A feature is an owner, a key and perhaps a word. The owner is an effect's type, or the key that holds an object with
keys of its own. Voices, buses and the events that change them count as one owner, since they share their code.
"""

import json
import re

OWNERS = {"envelope", "loop", "duck", "limiter", "bands", "trim", "tags", "chapters", "expect", "include", "queue"}
OF_EVERY_OWNER = {"note", "enabled", "priority", "id"}


def feature(owner, key):
    return ("scene" if key in OF_EVERY_OWNER else owner, key)


def offered(schema, owner="scene", key=""):
    if isinstance(schema, dict) and "enum" in schema:
        yield from ((owner, key, word) for word in schema["enum"])
    elif isinstance(schema, dict) and "properties" in schema:
        properties = schema["properties"]
        if "type" in properties:
            owner = next(offered(properties["type"]))[2]
        elif key in OWNERS:
            owner = key
        for name, inner in properties.items():
            yield feature(owner, name)
            yield from offered(inner, owner, name)
        yield from offered(schema["additionalProperties"], owner, key)
    elif isinstance(schema, (dict, list)):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from offered(inner, owner, key)


def used(value, owner="scene", key=""):
    if isinstance(value, dict):
        owner = value.get("type", key if key in OWNERS else owner)
        for name, inner in value.items():
            yield feature(owner, name)
            yield from used(inner, owner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from used(inner, owner, key)
    else:
        yield owner, key, value


def unused_features(schema, scenes):
    features = {*offered(schema), *offered(schema["definitions"]["effect"])}
    assert {("scene", "steal", "quietest"), ("reverb", "preset", "plate"), ("duck", "hold")} <= features
    return features - {*used(scenes)}


def parse_scene(text):
    """JSON with comments."""
    string_or_comment = r'("(?:\\.|[^"\\])*")|//.*|(?s:/\*.*?\*/)'
    return json.loads(re.sub(string_or_comment, lambda found: found[1] or "", text))


def read_scene(path):
    return parse_scene(path.read_text())
