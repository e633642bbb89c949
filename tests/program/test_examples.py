"""The scenes that the project ships."""

import json

from schema_coverage import read_scene, unused_features
from studio import ROOT


def test_the_goldens_cover_every_key_and_word(studio):
    scenes = [read_scene(path) for path in (ROOT / "scenes").rglob("*.json")]
    # A video needs ffmpeg, which not every platform that checks the goldens has.
    assert unused_features(json.loads(studio.run("schema")), scenes) == {("scene", "version"), ("scene", "video")}
