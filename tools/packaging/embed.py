"""usage: embed.py SCRIPT WASM MODULE

Writes a JavaScript module that holds a worker's script as text, and its WebAssembly in base 64.
"""
import base64
import json
import sys
from pathlib import Path

script, wasm, module = map(Path, sys.argv[1:])
module.write_text(f"export const script = {json.dumps(script.read_text())};\n"
                  f'export const wasm = "{base64.b64encode(wasm.read_bytes()).decode()}";\n')
