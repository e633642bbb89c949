#!/usr/bin/python3
"""Times `measure` and the lossy encoders beside ffmpeg, on ten minutes of stereo music: whole processes, taken in turn,
each at its fastest run. mixdown's time includes reading the encoded file back."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from compare import run

MUSIC = Path(__file__).resolve().parents[2] / "scenes" / "sounds"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mixdown", required=True, help="the mixdown program")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        episode = str(folder / "episode.wav")
        events = [{"play": str(MUSIC / track), "loop": True, "gain": 0.4} for track in ("calm.ogg", "chase.ogg")]
        subprocess.run([args.mixdown, "-", "-q", "-o", episode], check=True,
                       input=json.dumps({"duration": 600, "events": events}).encode())
        ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", episode]
        jobs = {"measure": ([args.mixdown, "measure", episode], [*ffmpeg, *"-af ebur128=peak=true -f null -".split()])}
        for kind, bitrate in (("mp3", "192k"), ("opus", "128k")):
            out = str(folder / f"episode.{kind}")
            jobs[kind] = ([args.mixdown, episode, "-o", out, "--bitrate", bitrate], [*ffmpeg, "-b:a", bitrate, out])
        for job, commands in jobs.items():
            rounds = [[run(command, folder) for command in commands] for _ in range(args.runs)]
            ours, theirs = (min(timings) for timings in zip(*rounds))
            print(f"{job:8} mixdown {ours[0]:6.2f} s {ours[2]:4.0f} MiB   ffmpeg {theirs[0]:6.2f} s   "
                  f"{theirs[0] / ours[0]:5.2f}x", flush=True)


if __name__ == "__main__":
    main()
