"""--watch, with files and on the null device. The tests wait for what it says, and never for a length of time."""

import contextlib
import os
import queue
import re
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import otio
import pytest
from studio import PROGRAM, RATE, measures_cost, same

CLICK = {"play": "click.wav"}
RENDERED = r"out\.wav: \d"
REFUSED = "waiting for the next save"
LIVE = ("--live", "--device", "null")


class Watcher:
    def __init__(self, studio, arguments):
        self.process = subprocess.Popen([*PROGRAM, "scene.json", "--watch", *map(str, arguments)], cwd=studio.folder,
                                        stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for line in self.process.stderr:
            self.lines.put(line)
        self.lines.put(None)

    def until(self, pattern):
        """All that it says, up to the line that matches."""
        said = ""
        while (line := self.lines.get(timeout=120)) is not None:
            said += line
            if re.search(pattern, line):
                return said
        pytest.fail("it has ended: " + said)

    def memory_kib(self):
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1])


@contextlib.contextmanager
def watching(studio, *arguments):
    """Ends it with Ctrl-C, which has to give status 0 and leave no temporary file."""
    watcher = Watcher(studio, arguments or ("-o", "out.wav", "--format", "f32"))
    try:
        yield watcher
        watcher.process.send_signal(signal.SIGINT)
        assert watcher.process.wait(120) == 0
        assert not list(studio.folder.glob(".*"))
    finally:
        watcher.process.kill()


def save(studio, events, name="scene.json", **fields):
    """As an editor does that replaces the file."""
    os.replace(studio.folder / studio.scene(events, "saved", **fields), studio.folder / name)


def save_clip(studio, name, samples):
    studio.clip("saved.wav", samples)
    os.replace(studio.folder / "saved.wav", studio.folder / name)


def test_it_follows_every_file_that_the_scene_reads(studio):
    def peak_after_render():
        watcher.until(RENDERED)
        return studio.read("out.wav").max()

    studio.write("lines.csv", "level\n0.5\n")
    save(studio, [{"each": "lines.csv", "at": 0, "play": "click.wav", "gain": "${level}"}], "part.json")
    save(studio, [], include=["part.json"])
    with watching(studio) as watcher:
        assert peak_after_render() == 0.25
        with open(studio.folder / "lines.csv", "a") as table:
            table.write("0.25\n")
        assert peak_after_render() == 0.375
        save_clip(studio, "click.wav", [0.25])
        assert peak_after_render() == 0.1875
        save(studio, [CLICK], "part.json")
        assert peak_after_render() == 0.25


def test_a_cue_follows_a_new_export_of_the_timeline(studio):
    def export(seconds):
        otio.save(studio, otio.video(otio.gap(24 * seconds), otio.shot("door", 24)), name="saved.otio")
        os.replace(studio.folder / "saved.otio", studio.folder / "cut.otio")

    export(1)
    save(studio, [{**CLICK, "at": "door.start"}], include=["cut.otio"])
    with watching(studio) as watcher:
        watcher.until(RENDERED)
        assert studio.read("out.wav")[:, 0].argmax() == RATE
        export(2)
        watcher.until(RENDERED)
        assert studio.read("out.wav")[:, 0].argmax() == 2 * RATE


def test_after_a_fault_it_waits_for_the_file_that_was_at_fault(studio):
    with watching(studio) as watcher:
        assert "no such file" in watcher.until(REFUSED)
        save(studio, [CLICK])
        watcher.until(RENDERED)
        good = studio.bytes("out.wav")

        save(studio, [], include=["parts/one.json"])
        assert "one.json" in watcher.until(REFUSED)
        studio.write("draft/one.json", "{ half typed")
        os.replace(studio.folder / "draft", studio.folder / "parts")
        assert "one.json:1: error" in watcher.until("one.json:1")
        watcher.until(REFUSED)
        save(studio, [{"play": "new.wav"}], "parts/one.json")
        assert "new.wav" in watcher.until(REFUSED)
        assert studio.bytes("out.wav") == good

        save_clip(studio, "parts/new.wav", [0.125])
        watcher.until(RENDERED)
        assert studio.read("out.wav").max() == 0.125


def test_a_clip_that_has_not_changed_is_not_read_again(studio):
    save(studio, [CLICK])
    with watching(studio) as watcher:
        watcher.until(RENDERED)
        # Other samples, in a file that looks untouched. It is stopped meanwhile, so that it cannot see the change.
        watcher.process.send_signal(signal.SIGSTOP)
        os.waitpid(watcher.process.pid, os.WUNTRACED)
        before = os.stat(studio.folder / "click.wav")
        studio.clip("click.wav", [0.75])
        os.utime(studio.folder / "click.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
        watcher.process.send_signal(signal.SIGCONT)
        save(studio, [{**CLICK, "gain": 0.5}])
        watcher.until(RENDERED)
        assert studio.read("out.wav").max() == 0.25


def test_each_version_has_the_bits_of_a_fresh_render(studio):
    line = {"play": "noise.wav", "tempo": 1.2, "loudness": -20}
    versions = [[{**line, "from": 0.5}], [line, CLICK], [{**line, "for": 0.2}], [{**line, "tempo": 0.9}], [line]]
    with watching(studio) as watcher:
        watcher.until(REFUSED)
        for events in versions:
            save(studio, events)
            watcher.until(RENDERED)
            studio.run("scene.json", "-o", "fresh.wav", "--format", "f32")
            same(studio.read("out.wav"), studio.read("fresh.wav"))


def test_a_save_or_ctrl_c_ends_a_long_render(studio):
    endless = [{"tone": "saw", "hz": 100 + i, "gain": 0.001} for i in range(500)]
    save(studio, endless, duration="20:00:00")
    with watching(studio, "--report", "report.json") as watcher:
        watcher.until("watching")
        save(studio, [CLICK])
        watcher.until(r"scene\.json: 0:00")
        save(studio, [*endless, {**CLICK, "at": "21:00:00"}], duration="20:00:00")
        watcher.until("never heard")
    assert studio.json("report.json")["frames"] == 1


@measures_cost
def test_memory_stays_flat(studio):
    """Each save brings half a megabyte that is held in memory, so a leak would grow by 30 MB in the second half."""
    save(studio, [{"play": "take.wav", "for": 0.01}, {"play": "noise.wav", "effects": [{"type": "tremolo"}]}])
    readings = []
    with watching(studio) as watcher:
        watcher.until(REFUSED)
        for number in range(1, 121):
            save_clip(studio, "take.wav", np.full(125_000, number / 1000))
            watcher.until(RENDERED)
            readings.append(watcher.memory_kib())
    assert max(readings[60:]) < max(readings[:60]) + 8192


def test_the_page_follows_a_new_picture(studio):
    def recut(seconds):
        studio.ffmpeg("-f", "lavfi", "-i", f"color=s=16x16:r=25:d={seconds}", "saved.mp4")
        os.replace(studio.folder / "saved.mp4", studio.folder / "cut.mp4")

    recut(1)
    save(studio, [CLICK])
    with watching(studio, "-o", "out.wav", "--video", "cut.mp4", "--plot", "review.html") as watcher:
        watcher.until(r"out\.wav: 0:01\.000")
        recut(2)
        watcher.until(r"out\.wav: 0:02\.000")
    assert f'"end":{2 * RATE}' in studio.bytes("review.html").decode()


def test_calls_that_cannot_be_watched(studio):
    studio.scene([CLICK])
    for arguments, words in ((["-", "-o", "out.wav"], "a scene that is a file"),
                             (["scene.json", "-o", "-"], "standard output"),
                             (["scene.json"], "nothing to write"),
                             (["scene.json", *LIVE, "--control", "-"], "--control"),
                             (["scene.json", "-o", "out.wav", "--each", "rows.csv"], "--each")):
        studio.run(*arguments, "--watch", status=2)
        assert words in studio.messages


@pytest.mark.parametrize("master", [{}, {"highpass": 40, "limiter": {}}], ids=["skips", "remembers"])
def test_live_goes_on_from_the_very_frame(studio, master):
    def version(gain):
        return [{"tone": "sine", "hz": 440.5, "gain": gain}]

    def playing_from():
        minutes, seconds = re.search(r"from (\d+):([\d.]+)", watcher.until("playing from")).groups()
        return 60 * int(minutes) + float(seconds)

    fields = {"duration": 600, "master": master}
    save(studio, version(0.5), **fields)
    with watching(studio, *LIVE, "-o", "played.wav", "--format", "f32") as watcher:
        assert playing_from() == 0
        save(studio, [{"play": "none.wav"}])
        watcher.until(REFUSED)
        save(studio, version(0.5), **fields, rate=44100)
        assert "cannot change while -o" in watcher.until(REFUSED)
        save(studio, version(0.25), **fields)
        join = playing_from()
        time.sleep(0.05)

    played = studio.read("played.wav")
    loud, quiet = (studio.render(version(gain), "--to", f"{len(played)}smp", **fields) for gain in (0.5, 0.25))
    first = np.flatnonzero(played[:, 0] != loud[:, 0])[0]
    assert abs(first / RATE - join) < 0.002
    # The limiter has nothing to look ahead to, once Ctrl-C has ended the mix.
    same(played[first:-RATE // 20], quiet[first:-RATE // 20])


def test_live_starts_again_after_the_end_and_follows_a_new_rate(studio):
    tone = {"tone": "sine", "gain": 0.1}
    save(studio, [tone], duration=0.3)
    with watching(studio, *LIVE, "--from", 0.25) as watcher:
        watcher.until("played to the end")
        save(studio, [tone], duration=600)
        assert "from 0:00.250" in watcher.until("playing from")
        save(studio, [{"stream": "noise.wav"}])
        assert "live stream" in watcher.until(REFUSED)
        save(studio, [tone], duration=600, rate=22050, channels="5.1")
        assert "from 0:00.250" not in watcher.until("playing from")
        save(studio, [tone], duration=0.26, rate=22050, channels="5.1")
        assert "from 0:00.250" in watcher.until("playing from")
