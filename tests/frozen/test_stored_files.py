"""Scenes and goldens of earlier releases open whole, and every version of a scene has one sound."""

import json
import shutil
from pathlib import Path

import pytest
from studio import RATE, first_sound, near

HERE = Path(__file__).resolve().parent
ECHO = [{"type": "echo", "time": 0.25, "feedback": 0, "mix": 0.5}]


def unpack(studio, release):
    shutil.copytree(HERE / str(release), studio.folder, dirs_exist_ok=True)


@pytest.mark.parametrize("release, scene", [(1, "coverage/clamp"), (2, "surround"), (2, "rows")])
def test_a_golden_whose_sound_is_unchanged_passes_and_is_updated_to_this_release(studio, release, scene):
    unpack(studio, release)
    golden = f"golden/scenes/{scene}.golden.json"
    assert "changelog" not in studio.run("golden", "check", f"scenes/{scene}.json")
    assert studio.run("golden", "update", f"scenes/{scene}.json").startswith("same")
    assert (studio.json(golden)["golden"], studio.json(golden)["release"]) == (3, 3)
    assert "changelog" not in studio.run("golden", "check", f"scenes/{scene}.json", "--duration", 0.1, status=1)


def test_the_bits_of_release_3_are_frozen(studio):
    unpack(studio, 3)
    assert studio.run("golden", "check", "scenes").split()[::2] == ["ok", "ok"]


def test_a_golden_whose_sound_has_changed_points_to_the_changelog(studio):
    unpack(studio, 1)
    said = studio.run("golden", "check", "scenes/coverage/tones.json", status=1)
    assert "release 1 made this golden" in said and "changelog" in said


def test_version_1_loses_the_overs_that_it_ignored(studio):
    unpack(studio, 1)
    stored = studio.json("scenes/over.json")
    events = [{key: value for key, value in event.items() if key != "over"} for event in stored["events"]]
    plain = studio.write("plain.json", json.dumps(stored | {"version": None, "events": events}))
    assert studio.run("hash", "scenes/over.json", "--strict")[:64] == studio.run("hash", plain)[:64]


@pytest.mark.parametrize("change", [{"effects": ECHO}, {"parent": "dialog"}, {"duck": {}}, {"duck": None}])
def test_over_with_nothing_to_move(studio, change):
    events = [{"play": "click.wav"}, {"at": 0.1, "set": "music", "over": 2} | change]
    assert '"id"' in studio.refusal(events, version=2)
    assert "/events/1/over" in studio.warning(events)
    assert not studio.report(events, "--strict", version=1)["notes"]


@pytest.mark.parametrize("version", [None, 1, 2])
def test_an_over_that_moves_something_is_kept(studio, version):
    events = [{"play": "level.wav"}, {"at": 1, "set": "effects", "effects": [], "gain": 0, "over": 2}]
    near(studio.left(events, "--strict", version=version)[[RATE, 2 * RATE, 3 * RATE]], [0.5, 0.25, 0])


@pytest.mark.parametrize("version, second", [(None, 2), (1, 3), (2, 2)])
def test_version_1_does_not_take_the_pictures_timecode(studio, version, second):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=25:d=4", "-timecode", "00:00:01:00", "tc.mov")
    events = [{"at": "00:00:03:00", "play": "click.wav"}]
    assert first_sound(studio.left(events, "--video", "tc.mov", "--strict", version=version)) == second
