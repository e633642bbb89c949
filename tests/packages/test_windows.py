"""The program for Windows, under wine. MIXDOWN_WINDOWS_FFMPEG may name a folder with ffmpeg.exe and ffprobe.exe."""

import json
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from installed import TONE, CommandTests, FfmpegTests, check_licences, unpacked
from studio import Studio, noise

FFMPEG = os.environ.get("MIXDOWN_WINDOWS_FFMPEG")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return unpacked("mixdown-*-windows-x86_64.zip", tmp_path_factory.mktemp("windows"))


@pytest.fixture(scope="module")
def command(home, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("wine")
    # With no sound driver, no test can reach a real device.
    wine = ["env", f"WINEPREFIX={prefix}", "WINEDEBUG=-all", "LC_ALL=C.UTF-8", f"WINEPATH={FFMPEG or prefix}",
            "WINEDLLOVERRIDES=mscoree,mshtml,winepulse.drv,winealsa.drv,wineoss.drv=;winedbg.exe=d"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([*wine, "wineserver", "--persistent"], check=True, **quiet)
    subprocess.run([*wine, "wineboot", "--init"], check=True, **quiet)
    yield [*wine, "wine", home / "mixdown.exe"]
    subprocess.run([*wine, "wineserver", "--kill"], **quiet)


class TestCommand(CommandTests):
    pass


@pytest.mark.skipif(not FFMPEG, reason="there is no ffmpeg.exe")
class TestFfmpeg(FfmpegTests):
    pass


def test_300_renders_that_share_a_streamed_clip_all_end(command, tmp_path):
    studio = Studio(tmp_path, command)
    studio.clip("long.flac", np.tile(noise(1), 120), subtype="PCM_16")
    scene = studio.scene([{"at": 0, "music": "long.flac"}], duration=8)

    def hash_once(_):
        return subprocess.check_output([*command, "hash", scene, "--threads", "4", "--block", "1000"], cwd=tmp_path,
                                       timeout=120)

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(hash_once, range(300)))) == 1


def test_it_takes_windows_paths_of_any_length(command, tmp_path):
    studio = Studio(tmp_path, command)
    deep = "/".join(["a" * 60] * 5)
    samples = studio.clip(f"{deep}/a.wav", noise(0.1))
    studio.scene([{"at": 0, "play": "a.wav"}], f"{deep}/scene.json")
    folder = "Z:" + str(tmp_path / deep).replace("/", "\\")
    studio.run(folder + "\\scene.json", "-o", folder + "\\out.wav", "--format", "f32", "--report", "r.json")
    assert np.array_equal(studio.read(f"{deep}/out.wav")[:, 0], samples)
    assert "\\" not in json.dumps(studio.json("r.json")["inputs"])


def test_a_title_with_a_colon_makes_a_file_of_its_own(command, tmp_path):
    studio = Studio(tmp_path, command)
    studio.write("rows.csv", "title\nA: the start\nWhy?\n")
    studio.run(studio.scene(TONE["events"]), "--each", "rows.csv", "-o", "${title}.wav")
    assert [len(studio.read(name)) for name in ("A_ the start.wav", "Why_.wav")] == [48_000] * 2
    studio.run("scene.json", "-o", "Part 1: the start.wav", status=2)
    assert "a name cannot hold" in studio.messages


@pytest.mark.parametrize("start", ["file:///Z:", "file://localhost/Z%3A", "file://Z:"])
def test_a_timeline_finds_a_file_by_its_drive(command, tmp_path, start):
    studio = Studio(tmp_path, command)
    samples = studio.clip("far away/a.wav", noise(1))
    span = {key: {"OTIO_SCHEMA": "RationalTime.1", "rate": 25, "value": value}
            for key, value in [("start_time", 0), ("duration", 25)]}
    media = {"OTIO_SCHEMA": "ExternalReference.1", "target_url": f"{start}{tmp_path}/far%20away/a.wav"}
    clip = {"OTIO_SCHEMA": "Clip.1", "source_range": {"OTIO_SCHEMA": "TimeRange.1", **span}, "media_reference": media}
    track = {"OTIO_SCHEMA": "Track.1", "kind": "Audio", "children": [clip]}
    timeline = {"OTIO_SCHEMA": "Timeline.1", "tracks": {"OTIO_SCHEMA": "Stack.1", "children": [track]}}
    studio.run(studio.write("edit/cut.otio", json.dumps(timeline)), "-o", "out.wav", "--format", "f32")
    assert np.corrcoef(studio.read("out.wav")[:, 0], samples)[0, 1] > 0.99


def test_it_plays_live_and_takes_control_from_a_pipe(command, tmp_path):
    studio = Studio(tmp_path, command)
    offline = studio.render(TONE["events"], duration=1)
    studio.run("scene.json", "--live", "--device", "null", "-o", "live.wav", "--format", "f32")
    assert np.array_equal(studio.read("live.wav"), offline)
    studio.run(studio.scene([], duration=1), "--live", "--device", "null", "--control", "-", "--record", "r.json",
               stdin=b'{"tone": "sine", "hz": 440, "for": 0.1}\r\n')
    assert studio.json("r.json")["events"][0]["hz"] == 440
    assert "rtaudio" in studio.run("info")


def test_ctrl_c_leaves_nothing_behind(command, tmp_path):
    studio = Studio(tmp_path, command)
    scene = studio.scene([{"at": 0, "tone": "pink", "for": 80_000}])
    before = set(tmp_path.iterdir())
    with subprocess.Popen([*command, scene, "-o", "out.flac", "--stems", "stems"], cwd=tmp_path) as process:
        while not list(tmp_path.glob(".mixdown-*")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    # Wine's server deletes a file that was open only after its process has gone.
    for _ in range(500):
        if set(tmp_path.iterdir()) != before:
            time.sleep(0.01)
    assert process.returncode != 0 and set(tmp_path.iterdir()) == before


def test_it_needs_only_the_libraries_of_windows(home):
    listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", home / "mixdown.exe"], text=True)
    needed = {name.lower() for name in re.findall(r"DLL Name: (\w+)", listing)}
    assert "kernel32" in needed and needed <= {"advapi32", "kernel32", "mfplat", "msvcrt", "ole32", "shell32", "user32"}


def test_it_carries_its_licences(home):
    check_licences(home / "licenses")
