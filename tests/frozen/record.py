#!/usr/bin/python3
"""usage: record.py MIXDOWN FOLDER

Writes what a release does with the random scenes and with FOLDER/calls.json. It is run once, when that release is made.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "program"))
from random_scenes_2 import FinishingComposer  # noqa: E402
from observe import hash_of, observe  # noqa: E402

SCENES = 300


def main(program, folder):
    with open(folder / "random.jsonl", "w") as lines:
        for seed in range(SCENES):
            scene = FinishingComposer(seed).scene()
            try:
                sha256 = hash_of([program], folder, scene)
            except subprocess.CalledProcessError:
                continue  # Such as a cut that lies outside the clip.
            print(json.dumps({"seed": seed, "sha256": sha256, "scene": scene}, separators=(",", ":")), file=lines)

    calls = json.loads((folder / "calls.json").read_text())
    for call in calls:
        with tempfile.TemporaryDirectory() as scratch:
            call["gives"] = observe([program], folder, Path(scratch), call)
    (folder / "calls.json").write_text("[\n" + ",\n".join(json.dumps(call) for call in calls) + "\n]\n")

    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != "SHA256SUMS")
    (folder / "SHA256SUMS").write_text(
        "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder)}\n" for path in files))


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve())
