"""For the type checker alone. In the package, tools/packaging/scene_types.py writes this file from the schema."""

from typing import Any, NewType

Scene = dict[str, Any]
SceneEvent = dict[str, Any]
Bus = dict[str, Any]
Effect = dict[str, Any]
Var = NewType("Var", str)
