"""Runs one job through the C interface."""

from __future__ import annotations

import ctypes
import json
import os
import queue
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _errors

_Progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_double)

# ctypes lets go of the interpreter's lock for each call.
_library = ctypes.CDLL(str(Path(__file__).with_name("libmixdown-engine.so")))
_library.mixdown_job_new.restype = ctypes.c_void_p
_library.mixdown_job_free.argtypes = [ctypes.c_void_p]
_library.mixdown_job_run.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p, _Progress]
_library.mixdown_job_run.restype = ctypes.c_char_p
_library.mixdown_job_samples.argtypes = [ctypes.c_void_p]
_library.mixdown_job_samples.restype = ctypes.c_void_p

_ERRORS: dict[str, type[_errors.Error]] = {
    "input": _errors.InputError,
    "scene": _errors.SceneError,
    "expectation": _errors.ExpectationError,
    "output": _errors.OutputError,
    "cancelled": _errors.Cancelled,
}


def _plain(value: object) -> object:
    """For json.dumps(): the values that people put in a scene besides JSON's own."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a scene or an option cannot hold {type(value).__name__}")


def _json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except ValueError as error:
        raise _errors.InputError(f"a scene or an option cannot be written as JSON: {error}") from None


def _in_memory(name: str, sound: object) -> tuple[dict[str, object], NDArray[Any]]:
    """A sound as the request lists it, and its memory."""
    if isinstance(sound, (bytes, bytearray, memoryview)):
        content = np.frombuffer(sound, np.uint8)
        return {"name": name, "size": content.nbytes}, content
    if not isinstance(sound, tuple) or len(sound) != 2:
        raise _errors.InputError(f'the sound "{name}" must be the bytes of a file, or a pair of samples and their rate')
    samples, rate = np.asarray(sound[0]), sound[1]
    if samples.dtype == np.int16:
        samples = samples / np.float32(32768)
    if samples.dtype.kind != "f" or samples.ndim not in (1, 2) or samples.shape[1:] not in ((), (1,), (2,)):
        raise _errors.InputError(f'the samples of "{name}" must be floats or int16, shaped (frames,), (frames, 1) or '
                                 f"(frames, 2), not {samples.dtype} shaped {samples.shape}")
    if rate != int(rate) or not 0 < rate < 2**31:
        raise _errors.InputError(f'the rate of "{name}" must be a whole number of hertz, not {rate}')
    floats = np.ascontiguousarray(samples, np.float32)
    channels = samples.shape[1] if samples.ndim == 2 else 1
    return {"name": name, "size": floats.nbytes, "channels": channels, "rate": int(rate)}, floats


def faults_in(listed: Sequence[Mapping[str, Any]]) -> list[_errors.Fault]:
    return [_errors.Fault(**fault) for fault in listed]


class Job:
    """It works on a thread of its own, so that the caller's can take Ctrl-C and run the caller's `progress`."""

    def __init__(self) -> None:
        self._handle = _library.mixdown_job_new()
        if not self._handle:
            raise MemoryError
        weakref.finalize(self, _library.mixdown_job_free, self._handle).atexit = False

    def run(self, command: str, scene: object, options: Mapping[str, Any]) -> Any:
        """Returns the result, or raises the error. `options` have Python's names."""
        own = ("sounds", "progress", "cancel")
        sounds = [_in_memory(name, sound) for name, sound in (options.get("sounds") or {}).items()]
        source: dict[str, object] = {"file": scene} if isinstance(scene, (str, os.PathLike)) else {"json": _json(scene)}
        request: dict[str, object] = {
            "command": command,
            "language": "python",
            **source,
            "options": {name: value for name, value in options.items() if name not in own},
            "sounds": [listed for listed, _ in sounds],
        }
        addresses = (ctypes.c_void_p * len(sounds))(*(memory.ctypes.data for _, memory in sounds))
        answer = json.loads(self._wait(_json(request), addresses, options.get("progress"), options.get("cancel")))
        for fault in faults_in(answer["warnings"]):
            warnings.warn(_errors.SceneWarning(fault), stacklevel=3)
        if "error" in answer:
            error = answer["error"]
            raise _ERRORS[error["kind"]](error["message"], faults_in(error["faults"]))
        return answer["result"]

    def samples(self, frames: int, channels: int) -> NDArray[np.float32]:
        """Not a copy: the array keeps the job alive."""
        if frames == 0:
            return np.zeros((0, channels), np.float32)
        memory = (ctypes.c_float * (frames * channels)).from_address(_library.mixdown_job_samples(self._handle))
        vars(memory)["job"] = self
        return np.ctypeslib.as_array(memory).reshape(frames, channels)

    def _wait(self, request: str, sounds: object, progress: Callable[[str, float], object] | None,
              cancel: threading.Event | None) -> bytes:
        news: queue.SimpleQueue[tuple[str, float] | bytes] = queue.SimpleQueue()
        abandoned = threading.Event()

        def hear(step: bytes, share: float) -> bool:
            if progress:
                news.put((step.decode(), share))
            return not abandoned.is_set() and not (cancel and cancel.is_set())

        def work() -> None:
            news.put(_library.mixdown_job_run(self._handle, request.encode(), sounds, _Progress(hear)))

        worker = threading.Thread(target=work, name="mixdown")
        worker.start()
        try:
            while isinstance(item := news.get(), tuple):
                if progress:
                    progress(*item)
            return item
        finally:
            abandoned.set()
            worker.join()
