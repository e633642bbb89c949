"""Runs the manual's examples, straight from its pages."""

import json
import os
import re
import shlex
import subprocess

import pytest
from schema_coverage import parse_scene
from studio import PROGRAM, ROOT, noise

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each block's language and text, and the name under which the sentence before it has it saved."""
    for before, language, text in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", page.read_text(), re.S):
        saved = re.search(r"[Ss]ave this as `(.+?)`", before)
        yield language, text, saved and saved[1]


def scene_in(text):
    """A whole scene as it is, and a few members of one as a scene that has them."""
    value = parse_scene("{" + text + "}" if text.startswith('"') else text)
    if value.keys() & {"events", "buses", "master"}:
        return value
    if "chapters" in value or "expect" in value:
        return {"duration": 120 if "chapters" in value else 30} | value
    if isinstance(value.get("music"), dict):
        return {"buses": value}
    if value.keys() & {"play", "tone", "stream"}:
        return {"events": [value]}
    if "type" in value:
        return {"buses": {"music": {"effects": [value]}}}
    if "effects" in value or "duck" in value:
        return {"buses": {"music": value}}
    return {"events": [{"tone": "sine", "for": 1} | value], "markers": {"logo": 3}}


SCENES = [pytest.param(text, id=f"{page.name}-{number}") for page in PAGES if page.name not in ("goldens.md", "live.md")
          for number, (language, text, _) in enumerate(blocks(page)) if language.startswith("json")]


@pytest.mark.parametrize("text", SCENES)
def test_every_scene_is_sound(studio, text):
    scene = scene_in(text)
    (studio.folder / "scenes").symlink_to(ROOT / "scenes")
    (studio.folder / "sounds").symlink_to(ROOT / "scenes" / "sounds")
    studio.clip("speech.wav", noise(4))
    named = text.replace("${n}", "1") + text.replace("${n}", "2")
    for name in re.findall(r'"([^"$*]+\.(?:wav|flac|ogg|mp3))"', named):
        if not studio.exists(name):
            studio.write(name, studio.bytes("speech.wav"))
    if "cover.jpg" in text:
        studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32", "-frames:v", 1, "cover.jpg")
    if "interview.mov" in text:
        studio.ffmpeg("-i", "noise.wav", "-map", 0, "-map", 0, "-c:a", "pcm_s16le", "interview.mov")
    from_a_picture = ["--duration", 30] if '"end - ' in text and "duration" not in scene else []
    studio.run("check", studio.write("scene.json", json.dumps(scene)), *from_a_picture)
    assert "warning" not in studio.messages or '"fit"' in studio.messages


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def run_examples(studio, page):
    """Saves the page's files and runs its commands, in order. Returns the languages of those that ran."""
    (studio.folder / "scenes").symlink_to(ROOT / "scenes")
    studio.write("bin/mixdown", f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n')
    (studio.folder / "bin/mixdown").chmod(0o755)
    environment = os.environ | {"PATH": f"{studio.folder}/bin:{os.environ['PATH']}", "HOME": str(studio.folder)}
    commands = {"sh": ["bash", "-euo", "pipefail"], "make": ["make", "-B", "-f"], "ninja": ["ninja", "-f"]}

    ran = set()
    for language, text, saved in blocks(page):
        name = studio.write(saved or "example", text)
        if language in commands:
            done = subprocess.run([*commands[language], name], cwd=studio.folder, env=environment, capture_output=True)
            assert done.returncode == 0 and b"null" not in done.stdout, (text, done.stderr.decode())
            ran.add(language)
    return ran


def test_the_tutorial_runs(studio):
    run_examples(studio, ROOT / "docs" / "tutorial.md")
    assert studio.exists("spot.mp3") and studio.exists("golden/spot.golden.json")
    assert "failure" not in studio.bytes("goldens.xml").decode().replace('failures="0"', "")


def test_the_readmes_job_runs(studio):
    run_examples(studio, ROOT / "README.md")
    lufs, peak = studio.loudness("episode.mp3")
    assert abs(lufs + 16) < 1 and peak <= -0.9


@pytest.mark.parametrize("page, made", [("timing", "advert-60.wav"), ("measuring", "sheet.html"),
                                        ("cli", "start.json")])
def test_a_pages_commands_run(studio, page, made):
    run_examples(studio, ROOT / "docs" / f"{page}.md")
    assert studio.exists(made)


def test_the_recipes_run(studio):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=24:d=30", "-timecode", "01:00:00:00", "picture.mp4")
    assert run_examples(studio, ROOT / "docs" / "recipes.md") == {"sh", "make", "ninja"}
    assert len(list((studio.folder / "versions").iterdir())) == 4
    assert studio.read("cinema-5.1.wav").shape[1] == 6 and studio.read("cinema-stereo.wav").shape[1] == 2
