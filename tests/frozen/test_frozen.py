"""What each release did, which every later one has to do too. README.md has the rules."""

import json
import subprocess
from pathlib import Path

import pytest
from observe import hash_of, observe
from schema_coverage import unused_features
from studio import PROGRAM

RELEASES = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/SHA256SUMS"))
SPEEDS = [[], ["--threads", "1", "--block", "1000"], ["--threads", "3", "--block", "61"], ["--simd", "scalar"]]
CALLS = [pytest.param(release, call, id=f"{release.name}: {call['name']}")
         for release in RELEASES for call in json.loads((release / "calls.json").read_text())]

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def random_scenes(release):
    return [json.loads(line) for line in (release / "random.jsonl").read_text().splitlines()]


def within(released, present):
    """The part of `present` that has a counterpart in `released`: a later report may have more fields."""
    if isinstance(released, dict) and isinstance(present, dict):
        return {key: within(value, present[key]) for key, value in released.items() if key in present}
    if isinstance(released, list) and isinstance(present, list) and len(released) == len(present):
        return [within(*pair) for pair in zip(released, present)]
    return present


@each_release
def test_nobody_has_updated_it(release):
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=release, check=True)


@each_release
def test_its_goldens_pass(release):
    subprocess.run([*PROGRAM, "golden", "check", "--strict", "scenes"], cwd=release, check=True)


@each_release
def test_its_random_scenes_use_every_key_and_word(release):
    schema = json.loads((release / "scene.schema.json").read_text())
    assert not unused_features(schema, [entry["scene"] for entry in random_scenes(release)])


@each_release
def test_its_random_scenes_keep_their_bits(release):
    changed = [entry["seed"] for entry in random_scenes(release)
               if hash_of(PROGRAM, release, entry["scene"], *SPEEDS[entry["seed"] % len(SPEEDS)]) != entry["sha256"]]
    assert not changed


@pytest.mark.parametrize("release, call", CALLS)
def test_its_calls_give_what_they_gave(release, call, tmp_path):
    seen = observe(PROGRAM, release, tmp_path, call)
    if "report" in seen:
        seen["report"] = within(call["gives"].get("report"), seen["report"])
    assert seen == call["gives"]
