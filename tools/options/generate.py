#!/usr/bin/python3
"""usage: generate.py LIST_OPTIONS [--check]

Writes what follows from the table of options: the Python signatures, the TypeScript types, the man page's options and
the manual's table. With --check it writes nothing, and fails if any is stale or if the C++ library lacks an option.
"""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LISTING = json.loads(subprocess.check_output([sys.argv[1]]))
Option = dict[str, Any]

# For each type of option: Python's, and TypeScript's.
TYPES = {"flag": ("bool", "boolean"), "whole": ("int", "number"), "path": ("PathName", "string"),
         "text": ("str", "string"), "quantity": ("float | str", "number | string"), "layout": ("Layout", "Layout"),
         "paths": ("Sequence[PathName]", "string[]"), "texts": ("Sequence[str]", "string[]"),
         "vars": ("Mapping[str, Any]", "Record<string, unknown>")}
LAYOUTS = [json.dumps(name) if name == key else f"{key}, {json.dumps(name)}"
           for name, key in sorted(LISTING["layouts"].items(), key=lambda layout: str(layout[1]))]


def offered(interface: str, command: str = "") -> list[Option]:
    return [option for option in LISTING["options"]
            if interface in option["spelled"] and (not command or command in option["commands"])]


def choices(option: Option) -> list[str]:
    return [json.dumps(choice) for choice in option["value"].split("|")] if "|" in option["value"] else []


def replace(text: str, start: str, end: str, made: str) -> str:
    """Whatever lies between `start` and the next `end`."""
    first = text.index(start) + len(start)
    return text[:first] + made + text[text.index(end, first):]


def python_parameter(option: Option) -> str:
    name = option["spelled"]["python"]
    if name == "report":
        return "report: PathName | bool = False"
    if option["type"] == "flag" and name != "samples":
        return f"{name}: bool = False"
    kind = f"Literal[{', '.join(choices(option))}]" if choices(option) else TYPES[option["type"]][0]
    return f"{name}: {kind} | None = None"


def python(text: str) -> str:
    for function, command in [("render", "render"), ("blocks", "hash"), ("hash", "hash"), ("check", "check"),
                              ("plan", "plan"), ("measure", "measure"),
                              ("update_golden", "golden update"), ("check_golden", "golden check")]:
        signature = text[text.index(f"def {function}("):].split(" *,\n")[0] + " *,\n"
        parameters = [python_parameter(option) for option in offered("python", command)
                      if f" {option['name']}:" not in signature]
        if command != "measure":
            parameters += ["sounds: Mapping[str, Sound] | None = None", "progress: Progress | None = None",
                           "cancel: threading.Event | None = None"]
        unbroken = " ".join(parameter.replace(" ", "~") + "," for parameter in parameters)
        lines = textwrap.fill(unbroken, 120, initial_indent=" " * 4, subsequent_indent=" " * 4)
        text = replace(text, signature, ") ->", lines.replace("~", " ") + "\n")
    return replace(text, "\nLayout = ", "\n", f"Literal[{', '.join(LAYOUTS)}]")


def typescript(text: str) -> str:
    made = f"export type Layout = {', '.join(LAYOUTS).replace(',', ' |')};\n"
    for interface, base, command, inherited in [("Check", "", "check", "none"), ("Hash", "Check", "hash", "check"),
                                                ("Render", "Hash", "render", "hash"),
                                                ("Plan", "Check", "plan", "check"),
                                                ("Measure", "", "measure", "none"),
                                                ("Golden", "", "golden check", "none")]:
        made += f"\nexport interface {interface}Options extends {base}Options {{\n"
        for option in offered("javascript", command):
            if inherited in option["commands"]:
                continue
            kind = " | ".join(choices(option)) or TYPES[option["type"]][1]
            kind = "boolean | string" if option["name"] == "report" else kind
            kind = "string | string[]" if option["name"] == "output" else kind
            made += f"  /** {option['help']}. */\n  {option['spelled']['javascript']}?: {kind};\n"
        made += "}\n"
    return replace(text, "// Made by tools/options/generate.py.\n", "// End of what is made.", made)


def flags(option: Option) -> list[str]:
    return list(option["flags"] or [option["spelled"]["command"]])


def meaning(option: Option) -> str:
    return str(option["help"]) + ("; may be repeated" if option["repeats"] else "")


def man_page(text: str) -> str:
    made, group = "", ""
    for option in offered("command"):
        if option["group"] != group:
            group = option["group"]
            made += f".SS {group}\n"
        names = ", ".join(rf"\fB{flag}\fR" for flag in flags(option))
        value = rf" \fI{option['value']}\fR" if option["value"] else ""
        made += f".TP\n{names}{value}\n{meaning(option)}.\n".replace("-", r"\-")
    return replace(text, '.\\" Made by tools/options/generate.py.\n', '.\\" End of what is made.', made)


def manual(text: str) -> str:
    made = "| Option | Commands | Meaning |\n|---|---|---|\n"
    for option in offered("command"):
        usage = f"{', '.join(flags(option))} {option['value']}".strip().replace("|", r"\|")
        commands = ", ".join(option["commands"]).replace("golden update, golden check", "golden")
        made += f"| `{usage}` | {commands} | {meaning(option)} |\n"
    return replace(text, "<!-- Made by tools/options/generate.py. -->\n", "<!-- End of what is made. -->", made)


def missing_from_cpp() -> list[str]:
    headers = "".join((ROOT / "include/mixdown" / name).read_text() for name in ("scene.h", "render.h"))
    boundary = (ROOT / "src/api/boundary.cpp").read_text()
    names = [option["name"] for option in offered("cpp", "render")]
    return [f"the C++ library lacks the option {name}" for name in names
            if not re.search(rf" {name}( = .*)?;", headers) or f'("{name}", ' not in boundary]


def main() -> None:
    faults = missing_from_cpp()
    for name, make in [("src/bindings/python/mixdown/__init__.py", python), ("src/bindings/js/index.d.ts", typescript),
                       ("tools/packaging/mixdown.1.in", man_page), ("docs/cli.md", manual)]:
        old = (ROOT / name).read_text()
        if sys.argv[2:] != ["--check"]:
            (ROOT / name).write_text(make(old))
        elif make(old) != old:
            faults.append(f"{name} is stale: build the target generate_options")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
