"""Runs the program in a scratch folder, as a user would, and measures what it writes.

MIXDOWN holds the command. MIXDOWN_SANITIZED=1 says that its time and memory mean nothing.
"""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = shlex.split(os.environ.get("MIXDOWN", str(ROOT / "build" / "mixdown")))
RATE = 48_000

measures_cost = pytest.mark.skipif(os.environ.get("MIXDOWN_SANITIZED") == "1", reason="a sanitizer's cost is its own")


class Studio:
    """The folder starts with level.wav (4 s of 0.5), click.wav (one frame of 0.5) and noise.wav (1 s)."""

    def __init__(self, folder, program=PROGRAM):
        self.program = program
        self.folder = folder
        self.messages = ""
        self.fields = {}  # For every scene.
        self.clip("level.wav", np.full(4 * RATE, 0.5))
        self.clip("click.wav", [0.5])
        self.noise = self.clip("noise.wav", noise(1))

    def clip(self, name, samples, rate=RATE, subtype="FLOAT"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(self.folder / name, samples, rate, subtype)
        return np.asarray(samples, dtype="f4").astype("f8")

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def bytes(self, name):
        return (self.folder / name).read_bytes()

    def json(self, name):
        return json.loads(self.bytes(name))

    def read(self, name):
        return soundfile.read(self.folder / name, always_2d=True)[0]

    def exists(self, name):
        return (self.folder / name).exists()

    def scene(self, events, name="scene.json", **fields):
        return self.write(name, json.dumps({**self.fields, **fields, "events": events}))

    def run(self, *arguments, status=0, stdin=b"", **options):
        """Returns its standard output, and leaves its standard error in `messages`."""
        done = subprocess.run([*self.program, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True,
                              timeout=600, **options)
        self.messages = done.stderr.decode(errors="replace")
        assert done.returncode == status, self.messages
        return done.stdout.decode(errors="replace")

    def render(self, events, *options, **fields):
        self.run(self.scene(events, **fields), "-o", "out.wav", "--format", "f32", *options)
        return self.read("out.wav")

    def left(self, events, *options, **fields):
        return self.render(events, *options, **fields)[:, 0]

    def report(self, events, *options, **fields):
        self.render(events, "--report", "report.json", *options, **fields)
        return self.json("report.json")

    def refusal(self, events, *options, **fields):
        self.run(self.scene(events, **fields), "-o", "refused.wav", *options, status=2)
        assert not self.exists("refused.wav")
        return self.messages

    def warning(self, events, *options, **fields):
        """The one warning of a render."""
        warnings = self.report(events, *options, **fields)["warnings"]
        assert len(warnings) == 1, self.messages
        return warnings[0]

    def same_everywhere(self, events, live=True, **fields):
        """Checks that speed options, a range and --live give the bits of the plain render, which it returns."""
        whole = self.render(events, **fields)
        assert np.abs(whole).max() > 0.001
        for options in (["--threads", 1, "--block", 61], ["--threads", 3, "--block", 4099], ["--simd", "scalar"]):
            same(self.render(events, *options, **fields), whole)
        first, last = len(whole) // 2 + 1, len(whole) * 3 // 4
        same(self.render(events, "--from", f"{first}smp", "--to", f"{last}smp", **fields), whole[first:last])
        if live:
            same(self.render(events, "--live", "--device", "null", **fields), whole)
        return whole

    def cost(self, *arguments):
        """The processor seconds and the peak MiB of a call that has to succeed."""
        subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "cost.txt", *PROGRAM, *map(str, arguments)],
                       cwd=self.folder, check=True, capture_output=True, timeout=600)
        user, system, kib = map(float, self.bytes("cost.txt").split())
        return user + system, kib / 1024

    def ffmpeg(self, *arguments):
        return subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], cwd=self.folder,
                              stdout=subprocess.PIPE, check=True).stdout

    def probe(self, name, *more):
        command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_chapters"]
        return json.loads(subprocess.check_output([*command, *more, name], cwd=self.folder))

    def loudness(self, name="out.wav"):
        """LUFS and dBTP, by ffmpeg's meter."""
        said = subprocess.run(["ffmpeg", "-nostdin", "-i", name, "-vn", "-af", "ebur128=peak=true", "-f", "null", "-"],
                              cwd=self.folder, capture_output=True, text=True, check=True).stderr
        return [float(re.findall(rf" {label}: +(\S+) ", said)[-1]) for label in ("I", "Peak")]


def frames(seconds, rate=RATE):
    return round(seconds * rate)


def sine(hz, seconds, gain=0.5, rate=RATE):
    return gain * np.sin(2 * np.pi * hz / rate * np.arange(frames(seconds, rate)))


def noise(seconds, gain=0.25, seed=1, channels=None, rate=RATE):
    shape = frames(seconds, rate) if channels is None else (frames(seconds, rate), channels)
    return np.random.default_rng(seed).uniform(-gain, gain, shape)


def silence(seconds, rate=RATE):
    return np.zeros(frames(seconds, rate))


def between(samples, start, end):
    return samples[frames(start):frames(end)]


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples)) + 1e-40)


def pitch_hz(samples, rate=RATE):
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 1 << 20)).argmax() * rate / (1 << 20)


def first_sound(samples, level=0.1):
    """In seconds."""
    return np.flatnonzero(np.abs(samples) > level)[0] / RATE


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def near(actual, expected, within=2e-6):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within)


def same(actual, expected):
    np.testing.assert_array_equal(actual, expected)
