"""What mixdown has to say about a scene, and the exceptions that carry it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Fault:
    """One message about a scene, and the place that it is about."""

    severity: Literal["error", "miss", "warning", "note"]
    file: str | None  # None for a scene that is a dict.
    line: int | None
    pointer: str  # A JSON pointer, such as "/events/3/gain". It is empty for the whole scene.
    message: str
    text: str  # The place and the message on one line.

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """The base of mixdown's exceptions."""

    def __init__(self, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = list(faults)


class InputError(Error, ValueError):
    """The call or one of its inputs is at fault."""


class SceneError(InputError):
    """The scene has errors. `faults` lists them all."""


class ExpectationError(Error):
    """The mix is not what its scene asked for. `faults` lists the misses. No sound file has been written."""


class OutputError(Error):
    """An output could not be written."""


class Cancelled(Error):
    """The job was stopped by its `cancel` event. It has left no file behind."""


class SceneWarning(UserWarning):
    """What the command line would print as a warning."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
