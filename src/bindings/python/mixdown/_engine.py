"""Runs one job through the C interface."""

from __future__ import annotations

import ctypes
import json
import os
import queue
import threading
import warnings
import weakref
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _errors

_Progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_double)
_TakeBlock = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_double)

# How many blocks may wait for their reader before the render does.
_MOST_UNREAD = 4

# ctypes lets go of the interpreter's lock for each call.
_library = ctypes.CDLL(str(Path(__file__).with_name("libmixdown-engine.so")))
_library.mixdown_job_new.restype = ctypes.c_void_p
_library.mixdown_job_free.argtypes = [ctypes.c_void_p]
_library.mixdown_job_run.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p, _Progress, _TakeBlock]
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


class Block(NamedTuple):
    rate: int
    first_frame: int
    samples: NDArray[np.float32]


def _floats_at(address: int, frames: int, channels: int, owner: object = None) -> NDArray[np.float32]:
    """Not a copy: the array keeps `owner` alive."""
    memory = (ctypes.c_float * (frames * channels)).from_address(address)
    vars(memory)["owner"] = owner
    return np.ctypeslib.as_array(memory).reshape(frames, channels)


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


def _request(command: str, scene: object, options: Mapping[str, Any], sounds: list[dict[str, object]]) -> bytes:
    own = ("frames", "sounds", "progress", "cancel")
    source: dict[str, object] = {"file": scene} if isinstance(scene, (str, os.PathLike)) else {"json": _json(scene)}
    return _json({
        "command": command,
        "language": "python",
        **source,
        "options": {name: value for name, value in options.items() if name not in own},
        "sounds": sounds,
        "frames": options.get("frames"),
    }).encode()


def faults_in(listed: Sequence[Mapping[str, Any]]) -> list[_errors.Fault]:
    return [_errors.Fault(**fault) for fault in listed]


class Job:
    """It works on a thread of its own, so that the caller's can take Ctrl-C and run the caller's `progress`."""

    def __init__(self) -> None:
        self._handle = _library.mixdown_job_new()
        if not self._handle:
            raise MemoryError
        weakref.finalize(self, _library.mixdown_job_free, self._handle).atexit = False
        self._answer = b""

    def run(self, command: str, scene: object, options: Mapping[str, Any]) -> Any:
        """Returns the result, or raises the error. `options` have Python's names."""
        list(self._work(command, scene, options))
        return self._result()

    def blocks(self, scene: object, options: Mapping[str, Any]) -> Generator[Block, None, None]:
        yield from self._work("blocks", scene, options)
        self._result()

    def samples(self, frames: int, channels: int) -> NDArray[np.float32]:
        if frames == 0:
            return np.zeros((0, channels), np.float32)
        return _floats_at(_library.mixdown_job_samples(self._handle), frames, channels, self)

    def _result(self) -> Any:
        answer = json.loads(self._answer)
        for fault in faults_in(answer["warnings"]):
            warnings.warn(_errors.SceneWarning(fault), stacklevel=4)
        if "error" in answer:
            error = answer["error"]
            raise _ERRORS[error["kind"]](error["message"], faults_in(error["faults"]))
        return answer["result"]

    def _work(self, command: str, scene: object, options: Mapping[str, Any]) -> Generator[Block, None, None]:
        sounds = [_in_memory(name, sound) for name, sound in (options.get("sounds") or {}).items()]
        request = _request(command, scene, options, [listed for listed, _ in sounds])
        progress: Callable[[str, float], object] | None = options.get("progress")
        cancel: threading.Event | None = options.get("cancel")
        news: queue.SimpleQueue[Callable[[], object] | Block | bytes] = queue.SimpleQueue()
        room, abandoned = threading.Semaphore(_MOST_UNREAD), threading.Event()
        reader = threading.current_thread()

        def goes_on() -> bool:
            # Python waits for this thread before it ends, and only then would it close a generator.
            is_read = reader.is_alive() or threading.main_thread().is_alive()
            return is_read and not abandoned.is_set() and not (cancel and cancel.is_set())

        def hear(step: bytes, share: float) -> bool:
            if progress:
                news.put(partial(progress, step.decode(), share))
            return goes_on()

        def take(address: int, frames: int, channels: int, rate: int, first_frame: float) -> bool:
            news.put(Block(rate, int(first_frame), _floats_at(address, frames, channels).copy()))
            while not room.acquire(timeout=0.05) and goes_on():
                pass
            return goes_on()

        def work() -> None:
            addresses = (ctypes.c_void_p * len(sounds))(*(memory.ctypes.data for _, memory in sounds))
            news.put(_library.mixdown_job_run(self._handle, request, addresses, _Progress(hear), _TakeBlock(take)))

        worker = threading.Thread(target=work, name="mixdown")
        worker.start()
        try:
            while not isinstance(item := news.get(), bytes):
                if isinstance(item, Block):
                    room.release()
                    yield item
                    reader = threading.current_thread()
                else:
                    item()
            self._answer = item
        finally:
            abandoned.set()
            if worker is not threading.current_thread():  # The collector may close a generator on any thread.
                worker.join()
