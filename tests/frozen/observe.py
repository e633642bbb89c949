"""What a program can rely on in a call: its status, its messages' severities and places, and what it writes."""

import hashlib
import json
import re
import subprocess

MESSAGE = re.compile(r"^[^ ]*?(?::(\d+))?: (error|warning): (/[^ ]*(?=: ))?", re.MULTILINE)


def hash_of(program, folder, scene, *options):
    done = subprocess.run([*program, "hash", "-", "-q", *options], input=json.dumps(scene).encode(),
                          cwd=folder / "scenes", capture_output=True, check=True)
    return done.stdout[:64].decode()


def observe(program, folder, scratch, call):
    """Runs the call in `scratch`, beside its scene as scene.json and the folders of the example scenes."""
    for name in ("sounds", "tables", "edit"):
        (scratch / name).symlink_to(folder / "scenes" / name)
    (scratch / "cut.wav").write_bytes((scratch / "sounds" / "hit.wav").read_bytes()[:9000])
    scene = call.get("scene", {})
    (scratch / "scene.json").write_text(scene if isinstance(scene, str) else json.dumps(scene, indent=1))
    for arguments in call["calls"]:
        done = subprocess.run([*program, *arguments.split()], cwd=scratch, input=b"", capture_output=True)
    seen = {"status": done.returncode, "messages": [list(found) for found in MESSAGE.findall(done.stderr.decode())]}
    if call.get("prints"):
        seen["prints"] = done.stdout.decode()
    if (scratch / "report.json").exists():
        seen["report"] = json.loads((scratch / "report.json").read_text())
        seen["report"]["warnings"] = len(seen["report"]["warnings"])
    written = (path for pattern in ("out.wav", "out.raw", "out.d", "stems/*") for path in scratch.glob(pattern))
    seen["files"] = {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in sorted(written)}
    return seen
