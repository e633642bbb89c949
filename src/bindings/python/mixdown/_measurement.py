"""The shape of what measure() returns. docs/measuring.md explains the fields."""

from __future__ import annotations

from typing import Literal, TypedDict


class Finding(TypedDict):
    kind: Literal["clipping", "dc_offset", "dropout", "dead_channel", "out_of_phase"]
    start_seconds: float
    message: str


class Measurement(TypedDict):
    file: str
    track: int
    rate: int
    channels: int
    frames: int
    lufs: float | None
    loudness_range: float | None
    true_peak_db: float | None
    rms_db: float | None
    noise_floor_db: float | None
    max_short_term: float | None
    max_momentary: float | None
    mono_loss: float | None
    head: float | None
    tail: float | None
    missed: list[str]
    findings: list[Finding]
