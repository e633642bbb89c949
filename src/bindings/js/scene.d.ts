// For the type checker alone. In the package, tools/packaging/scene_types.py writes this file from the schema.
export type Scene = object;
export type SceneEvent = object;
export type Bus = object;
export type Effect = object;
