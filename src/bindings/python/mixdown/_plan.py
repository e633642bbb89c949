"""The shape of what plan() returns. The manual's "Timing" explains each field."""

from __future__ import annotations

from typing import TypedDict

# "from" is one of Python's own words.
Part = TypedDict("Part", {"from": float, "to": float, "at": float})


class Marker(TypedDict):
    name: str
    start_seconds: float


class Chapter(TypedDict):
    title: str
    start_seconds: float


class _Alignment(TypedDict, total=False):
    offset: float
    drift_ppm: float
    confidence: float


class Cue(_Alignment):
    id: str | None
    source: str
    bus: str
    start: int
    end: int
    start_seconds: float
    end_seconds: float
    video_frame: int | None
    tempo: float
    delay: float
    text: str | None
    parts: list[Part]


class Plan(TypedDict):
    rate: int
    frames: int
    seconds: float
    fps: str | None
    video_frames: int | None
    markers: list[Marker]
    chapters: list[Chapter]
    cues: list[Cue]
