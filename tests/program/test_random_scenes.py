"""Seeded random scenes, which between them use every key, keep their bits at any speed, in any range and version."""

import json
import subprocess

import pytest
from random_finishing import FinishingComposer
from random_scenes import Composer
from studio import PROGRAM, ROOT

SPEEDS = [["--threads", "1", "--block", "1000"], ["--threads", "3", "--block", "61"], ["--simd", "scalar"]]


def samples_of(scene, *options):
    done = subprocess.run([*PROGRAM, "-", "-o", "-", "--raw", "--format", "f32", "--from", "0", *options],
                          input=json.dumps(scene).encode(), cwd=ROOT / "scenes", capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("composer", [Composer, FinishingComposer])
def test_a_random_scene_has_one_sound(composer, seed):
    scene = composer(seed).scene()
    whole = samples_of(scene)
    assert samples_of(scene | {"version": 2}, *SPEEDS[seed % len(SPEEDS)]) == whole
    late = samples_of(scene, "--from", f"{len(whole) // 64}smp")
    assert len(late) < len(whole) and whole.endswith(late)
