#!/usr/bin/python3
"""Times the paths that the seven jobs don't cover, in nanoseconds for each frame of each voice or bus.

Each figure is the least processor time of several whole runs on one thread, less that of a run of one frame.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from workloads import RATE, clip

SECONDS = 10
VOICES = 32

Fields = dict[str, object]


def zigzag(low: object, high: object, seconds: float) -> list[list[object]]:
    """Keys that never rest."""
    return [[i * seconds, high if i % 2 else low] for i in range(int(SECONDS / seconds) + 1)]


def voices(fields: Fields) -> Fields:
    source = {} if "tone" in fields or "play" in fields else {"play": "mono.wav"}
    loop = {} if "tone" in fields else {"loop": True}
    return {"events": [{"at": f"{37 * i}smp", "gain": 0.01} | source | loop | fields for i in range(VOICES)]}


def buses(fields: Fields, event: Fields | None = None) -> Fields:
    event = event or {"play": "stereo.wav", "loop": True}
    return {"buses": {f"bus{i}": fields for i in range(VOICES)},
            "events": [{"bus": f"bus{i}", "gain": 0.01} | event for i in range(VOICES)]}


GLIDE = zigzag(0.8, 1.25, 1)
ORBIT = zigzag([-20, 0, 3], [20, 0, 3], 2)
NOTES = {"for": 0.06, "every": 0.1, "count": 10 * SECONDS}
ENVELOPE = {"attack": 0.02, "decay": 0.04, "sustain": 0.5, "release": 0.04, "shape": "exponential"}
ONE_HIT = {"play": "stereo.wav", "to": 0.01}

PATHS: dict[str, Fields] = {
    "plain mono clip": voices({}),
    "moving gain": voices({"gain": zigzag(0, 0.01, 0.5)}),
    "moving pan": voices({"pan": zigzag(-1, 1, 0.5)}),
    "envelopes": voices(NOTES | {"envelope": ENVELOPE}),
    "linear, glide": voices({"resample": "linear", "pitch": GLIDE}),
    "cubic, steady": voices({"resample": "cubic", "pitch": 1.1}),
    "cubic, glide": voices({"resample": "cubic", "pitch": GLIDE}),
    "cubic, two octaves up": voices({"resample": "cubic", "pitch": 4.1}),
    "sinc, steady": voices({"pitch": 0.9}),
    "sinc, glide": voices({"pitch": GLIDE}),
    "sinc, stereo": voices({"play": "stereo.wav", "pitch": 0.9}),
    "44.1 kHz stereo": voices({"play": "cd.wav"}),
    "moving source": voices({"position": ORBIT, "doppler": False}),
    "moving source, cubic Doppler": voices({"position": ORBIT, "resample": "cubic"}),
    "sine": voices({"tone": "sine"}),
    "sine, glide": voices({"tone": "sine", "pitch": GLIDE}),
    "saw": voices({"tone": "saw"}),
    "square": voices({"tone": "square"}),
    "white noise": voices({"tone": "white"}),
    "pink noise": voices({"tone": "pink"}),
    "bus": buses({}),
    "bus, held filter": buses({"lowpass": 1000}),
    "bus, swept filter": buses({"lowpass": zigzag(200, 8000, 1)}),
    "bus, reverb": buses({"effects": [{"type": "reverb"}]}),
    "bus, reverb's tail": buses({"effects": [{"type": "reverb", "decay": 6}]}, ONE_HIT),
    "bus, echo's tail": buses({"effects": [{"type": "echo", "time": 0.01, "feedback": 0.99}]}, ONE_HIT),
    "bus, filter's tail": buses({"lowpass": 30}, ONE_HIT | {"every": 0.5, "count": 2 * SECONDS}),
}


def processor_seconds(command: list[str], runs: int) -> float:
    def once() -> float:
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        return float(usage.ru_utime + usage.ru_stime)

    return min(once() for _ in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mixdown", default="build/mixdown")
    parser.add_argument("--simd", nargs="*", help="by default, all that this CPU runs")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    targets = args.simd or json.loads(subprocess.check_output([args.mixdown, "info", "--json"]))["simd"]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clip(folder / "mono.wav", 2)
        clip(folder / "stereo.wav", 2, channels=2)
        clip(folder / "cd.wav", 2, 44_100, 2)
        scene = folder / "scene.json"
        print(f"| Path | {' | '.join(targets)} |\n|---|{'---:|' * len(targets)}")
        for path, fields in PATHS.items():
            scene.write_text(json.dumps(fields))
            cells = []
            for target in targets:
                command = [args.mixdown, "render", str(scene), "-o", os.devnull, "--format", "f32", "--quiet",
                           "--threads", "1", "--simd", target, "--duration"]
                whole, start_up = (processor_seconds([*command, time], args.runs) for time in (f"{SECONDS}s", "1smp"))
                cells.append(f"{(whole - start_up) / (SECONDS * RATE * VOICES) * 1e9:.2f}")
            print(f"| {path} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
