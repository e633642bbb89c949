"""Renders a timeline of clips, tones, noise and music, with the same bits on every machine.

    mix = mixdown.render({"events": [{"at": 0, "tone": "sine", "hz": 440, "for": 1}]})
    mix.samples    # float32, shaped (frames, channels)

A scene is a dict, or the path of a scene or timeline file. The folder `docs` in this package describes the format, and
docs/packages.md these functions. None of them holds the interpreter's lock while it works.
"""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import Job, faults_in
from ._errors import Cancelled, Error, ExpectationError, Fault, InputError, OutputError, SceneError, SceneWarning
from ._measurement import Finding, Measurement
from ._plan import Chapter, Cue, Marker, Part, Plan
from .scene import Bus, Effect, Scene, SceneEvent, Var

__all__ = ["Bus", "Cancelled", "Chapter", "Cue", "Effect", "Error", "ExpectationError", "Fault", "Finding",
           "InputError", "Marker", "Measurement", "Mix", "OutputError", "Part", "Plan", "Scene", "SceneError",
           "SceneEvent", "SceneWarning", "Var", "blocks", "check", "check_golden", "hash", "measure", "plan", "render",
           "update_golden"]

PathName = str | os.PathLike[str]
SceneSource = Mapping[str, Any] | PathName
Sound = bytes | tuple[ArrayLike, int]
Layout = Literal[1, "mono", 2, "stereo", "5.1", "7.1"]
Progress = Callable[[str, float], object]


@dataclass(frozen=True, eq=False)
class Mix:
    """What render() has made, or one of blocks()."""

    rate: int
    channels: int
    first_frame: int
    frames: int
    _samples: NDArray[np.float32] | None = field(repr=False)
    report: dict[str, Any] | None = field(repr=False)

    @property
    def samples(self) -> NDArray[np.float32]:
        """Shaped (frames, channels). They are the very bits that hash() hashes."""
        if self._samples is None:
            raise InputError("a render to files keeps its samples only with samples=True")
        return self._samples


def _options(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name not in ("scene", "file")}


def render(
    scene: SceneSource, output: PathName | Sequence[PathName] | None = None, *,
    format: Literal["s16", "s24", "f32"] | None = None, dither: bool = False, raw: bool = False,
    bitrate: float | str | None = None, language: str | None = None, start: float | str | None = None,
    end: float | str | None = None, stems: PathName | None = None, stems_limited: bool = False,
    report: PathName | bool = False, plot: PathName | None = None, captions: PathName | None = None,
    depfile: PathName | None = None, keep_sound: bool = False, samples: bool | None = None,
    video: PathName | None = None, seed: int | None = None, duration: float | str | None = None,
    channels: Layout | None = None, loudness: float | str | None = None, vars: Mapping[str, Any] | None = None,
    media: Sequence[PathName] | None = None, folder: PathName | None = None, solo: Sequence[str] | None = None,
    mute: Sequence[str] | None = None, threads: int | None = None, block: int | None = None, strict: bool = False,
    sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None, cancel: threading.Event | None = None,
) -> Mix:
    """Mixes the scene to the file `output`, or else to an array. The files appear together, and only if it returns.

    The options are those of `mixdown render`, with `start` and `end` for --from and --to. Besides them:

    folder    Where the paths in a dict count from. By default, the working folder.
    sounds    Names that the scene plays as if they were files. Each is a file's bytes, or (samples, rate).
    samples   Whether to keep the samples. By default they are kept unless `output` or `stems` is given.
    report    True, or a path to write it to as well, fills Mix.report.
    progress  Is called with a pass's name and how far it has got, from 0 to 1. If it raises, the job stops.
    cancel    Setting this event stops the job, which raises Cancelled. Ctrl-C stops it too.
    """
    options = _options(locals())
    job = Job()
    made = job.run("render", scene, options)
    return Mix(made["rate"], made["channels"], made["firstFrame"], made["frames"],
               job.samples(made["frames"], made["channels"]) if made["hasSamples"] else None,
               made["report"] and json.loads(made["report"]))


def blocks(
    scene: SceneSource, frames: int = 65536, *,
    start: float | str | None = None, end: float | str | None = None, video: PathName | None = None,
    seed: int | None = None, duration: float | str | None = None, channels: Layout | None = None,
    loudness: float | str | None = None, vars: Mapping[str, Any] | None = None, media: Sequence[PathName] | None = None,
    folder: PathName | None = None, threads: int | None = None, block: int | None = None, strict: bool = False,
    sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None, cancel: threading.Event | None = None,
) -> Generator[Mix, None, None]:
    """The mix as it is made, in blocks of `frames` but for the last. render() explains the options.

    Closing or dropping the generator stops the job. A miss is raised at the end at the latest.
    """
    with closing(Job().blocks(scene, _options(locals()))) as made:
        for rate, first_frame, samples in made:
            yield Mix(rate, samples.shape[1], first_frame, len(samples), samples, None)


def hash(
    scene: SceneSource, *,
    start: float | str | None = None, end: float | str | None = None, video: PathName | None = None,
    seed: int | None = None, duration: float | str | None = None, channels: Layout | None = None,
    loudness: float | str | None = None, vars: Mapping[str, Any] | None = None, media: Sequence[PathName] | None = None,
    folder: PathName | None = None, threads: int | None = None, block: int | None = None, strict: bool = False,
    sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None, cancel: threading.Event | None = None,
) -> str:
    """The SHA-256 of the mix's samples, as `mixdown hash` prints it. render() explains the options."""
    return cast(str, Job().run("hash", scene, _options(locals())))


def check(
    scene: SceneSource, *,
    video: PathName | None = None, seed: int | None = None, duration: float | str | None = None,
    channels: Layout | None = None, loudness: float | str | None = None, vars: Mapping[str, Any] | None = None,
    media: Sequence[PathName] | None = None, folder: PathName | None = None, threads: int | None = None,
    strict: bool = False, sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> list[Fault]:
    """Every fault in the scene and its files. It can be rendered if none of them is an error or a miss."""
    return faults_in(Job().run("check", scene, _options(locals())))


def plan(
    scene: SceneSource, *,
    captions: PathName | None = None, video: PathName | None = None, seed: int | None = None,
    duration: float | str | None = None, channels: Layout | None = None, loudness: float | str | None = None,
    vars: Mapping[str, Any] | None = None, media: Sequence[PathName] | None = None, folder: PathName | None = None,
    threads: int | None = None, strict: bool = False, sounds: Mapping[str, Sound] | None = None,
    progress: Progress | None = None, cancel: threading.Event | None = None,
) -> Plan:
    """When everything plays, as `mixdown plan` prints it. It mixes nothing."""
    return cast(Plan, json.loads(Job().run("plan", scene, _options(locals()))))


def measure(
    file: PathName, *,
    standard: str | None = None, expect: PathName | None = None, plot: PathName | None = None,
    threads: int | None = None, strict: bool = False,
) -> Measurement:
    """The levels of one sound or video file, as `mixdown measure --json` has them. A miss is listed, and not raised."""
    return cast(Measurement, json.loads(Job().run("measure", file, _options(locals()))))


def update_golden(
    scene: PathName, goldens: PathName = "golden", *,
    video: PathName | None = None, seed: int | None = None, duration: float | str | None = None,
    channels: Layout | None = None, loudness: float | str | None = None, vars: Mapping[str, Any] | None = None,
    media: Sequence[PathName] | None = None, threads: int | None = None, block: int | None = None, strict: bool = False,
    sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None, cancel: threading.Event | None = None,
) -> Literal["new", "same", "changed"]:
    """Locks the scene's sound in the folder `goldens`, and says how its golden compares with the one before."""
    return cast(Literal["new", "same", "changed"], Job().run("updateGolden", scene, _options(locals())))


def check_golden(
    scene: PathName, goldens: PathName = "golden", *,
    video: PathName | None = None, seed: int | None = None, duration: float | str | None = None,
    channels: Layout | None = None, loudness: float | str | None = None, vars: Mapping[str, Any] | None = None,
    media: Sequence[PathName] | None = None, threads: int | None = None, block: int | None = None, strict: bool = False,
    sounds: Mapping[str, Sound] | None = None, progress: Progress | None = None, cancel: threading.Event | None = None,
) -> list[str]:
    """Lines that explain how the scene differs from its golden. There are none if it matches."""
    return cast("list[str]", Job().run("checkGolden", scene, _options(locals())))
