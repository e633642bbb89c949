"""Runs the manual's examples, straight from its pages, and holds its keys to the schema."""

import json
import os
import re
import shlex
import shutil
import subprocess

import mutagen
import numpy as np
import pytest
import soundfile
from schema_coverage import parse_scene
from studio import PROGRAM, ROOT, noise

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, section=None):
    """Each block's language and text, and the name under which the sentence before it has it saved."""
    source = page.read_text().split(f"\n## {section}\n")[1].split("\n## ")[0] if section else page.read_text()
    for before, language, text in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", source, re.S):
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


SCENES = [pytest.param(text, id=f"{page.name}-{number}") for page in PAGES if page.name not in ("recipes.md", "live.md")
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


def keys_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
    if isinstance(schema, (dict, list)):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from keys_in(inner)


def test_every_key_of_the_schema_is_in_the_manual(studio):
    quoted = " ".join(code for page in PAGES for code in re.findall(r"`([^`]+)`", prose_of(page)))
    assert set(keys_in(json.loads(studio.run("schema")))) - set(re.findall(r"[$\w]+", quoted)) == set()


def test_every_key_in_the_manuals_tables_is_in_the_schema(studio):
    """A table of a scene's keys has one of these headings over its first column."""
    tables = [rows for page in PAGES
              for rows in re.findall(r"^\| (?:Key|Parameter|Level|Verb)\b.*\n((?:\|.*\n)+)", prose_of(page), re.M)]
    cells = [row.split("|")[1] for rows in tables for row in rows.splitlines()]
    listed = {key for cell in cells for key in re.findall(r'`"?([$\w]+)[^`]*`', cell)}
    assert len(listed) > 100 and listed - set(keys_in(json.loads(studio.run("schema")))) == set()


def run_examples(studio, page, section=None):
    """Saves the page's files and runs its commands, in order. Returns the languages of those that ran."""
    if not studio.exists("scenes"):
        (studio.folder / "scenes").symlink_to(ROOT / "scenes")
    studio.write("bin/mixdown", f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n')
    (studio.folder / "bin/mixdown").chmod(0o755)
    environment = os.environ | {"PATH": f"{studio.folder}/bin:{os.environ['PATH']}", "HOME": str(studio.folder)}
    commands = {"sh": ["bash", "-euo", "pipefail"], "make": ["make", "-B", "-f"]}

    ran = set()
    for language, text, saved in blocks(page, section):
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


@pytest.mark.parametrize("page, made", [("timing", "talk.vtt"), ("measuring", "sheet.html"), ("cli", "start.json"),
                                        ("many", "out/fr-clean.mp3"), ("surround", "cinema-stereo.wav")])
def test_a_pages_commands_run(studio, page, made):
    run_examples(studio, ROOT / "docs" / f"{page}.md")
    assert studio.exists(made)


RECIPES = ROOT / "docs" / "recipes.md"
SOUNDS = ROOT / "scenes" / "sounds"


def bring(studio, name, source):
    """One of the example sounds, as the user's file."""
    studio.clip(name, *soundfile.read(SOUNDS / source), subtype="PCM_16")


def chapters_in(studio, name):
    return [chapter["tags"]["title"] for chapter in studio.probe(name)["chapters"]]


def test_the_podcast_recipe_and_its_makefile(studio):
    for name in ("ana.flac", "ben.flac", "cleo.flac"):
        bring(studio, name, f"room/{name}")
    studio.write("cuts.csv", "start,end\n3.9,5.2\n")
    studio.write("talk.srt", (ROOT / "scenes/tables/interview.srt").read_text())
    run_examples(studio, RECIPES, "A podcast from three tracks")
    assert chapters_in(studio, "episode.mp3") == ["Welcome", "The interview"]
    assert studio.bytes("episode.vtt").count(b"-->") == 2 and abs(studio.loudness("episode.mp3")[0] + 16) < 1
    assert run_examples(studio, RECIPES, "Make or Ninja") == {"make"} and b"cuts.csv" in studio.bytes("episode.flac.d")


def test_the_audiobook_recipe(studio):
    names = ["Chapter 2", "Chapter 10"]
    for seed, (name, line) in enumerate(zip(names, ["world", "timeline"])):
        speech, rate = soundfile.read(SOUNDS / "en" / f"{line}.flac")
        reading = np.concatenate([np.zeros(6 * rate), *[speech, np.zeros(rate // 2)] * 4, np.zeros(6 * rate)])
        hiss = np.random.default_rng(seed).normal(0, 0.001, len(reading))
        studio.clip(f"chapters/{name}.wav", 0.3 * reading + hiss, rate)
    run_examples(studio, RECIPES, "An audiobook")
    assert len(json.loads(studio.run("measure", "acx", "--standard", "acx", "--json"))) == 2
    assert mutagen.File(studio.folder / "acx/Chapter 10.mp3")["TRCK"] == "2"
    assert chapters_in(studio, "book.m4b") == names


def test_the_dub_recipe(studio):
    languages = ["eng", "fra", "deu"]
    for language, takes in zip(languages, ["en", "fr", "en"]):
        studio.write(f"{language}.srt", (ROOT / "scenes/tables/tight.srt").read_text())
        bring(studio, f"{language}/1.wav", f"{takes}/world.flac")
        bring(studio, f"{language}/2.wav", f"{takes}/timeline.flac")
    bring(studio, "me.wav", "calm.ogg")
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=24:d=6", "film.mp4")
    run_examples(studio, RECIPES, "A dub in three languages")
    tracks = [stream for stream in studio.probe("dubbed.mp4")["streams"] if stream["codec_type"] == "audio"]
    assert [track["tags"]["language"] for track in tracks] == languages
    assert all(studio.bytes(f"captions/{language}.srt").count(b"-->") == 2 for language in languages)


def test_the_trailer_recipe(studio):
    shutil.copy(SOUNDS / "theme.ogg", studio.folder)
    for name, source in [("opening.wav", "en/world.flac"), ("title.wav", "en/title.flac"), ("hit.wav", "hit.wav")]:
        bring(studio, name, source)
    run_examples(studio, RECIPES, "A trailer in three lengths, with stems")
    for seconds, layout, channels in [(60, "5.1", 6), (60, "stereo", 2), (30, "stereo", 2), (15, "stereo", 2)]:
        name = f"{seconds}-{layout}"
        mix = studio.read(f"trailer/{name}.wav")
        stems = sum(studio.read(f"trailer/{name}/{bus}.wav") for bus in ("dialog", "music", "effects"))
        assert mix.shape == (seconds * 48_000, channels) and np.abs(mix - stems).max() < 1e-5


# The npm package takes a build of its own, which tests/packages tests. Here its functions call the program.
PACKAGE = """import { execFileSync } from "node:child_process";
export const plan = async (scene) => JSON.parse(execFileSync("mixdown", ["plan", scene]));
export const render = async (scene, options) =>
  execFileSync("mixdown", [scene, ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value])]);
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_explainer_recipe(studio):
    studio.write("package.json", "{}")  # Or Node takes the checkout's own, if the folder lies within it.
    studio.write("node_modules/mixdown/package.json", '{"type": "module", "exports": "./index.js"}')
    studio.write("node_modules/mixdown/index.js", PACKAGE)
    (studio.folder / studio.write("bin/npx", '#!/bin/sh\n[ "$1" = --no ] && shift && exec "$@"\n')).chmod(0o755)
    bring(studio, "opening.wav", "en/world.flac")
    bring(studio, "title.wav", "en/title.flac")
    run_examples(studio, RECIPES, "An explainer from Node")
    assert studio.bytes("explainer.vtt").count(b"-->") == 2 and studio.exists("golden/explainer.golden.json")


def test_the_checking_recipe(studio):
    (studio.folder / "masters").mkdir()
    studio.run(SOUNDS / "interview.flac", "-o", "masters/talk.wav", "-o", "masters/talk.flac", "--loudness", -23)
    run_examples(studio, RECIPES, "Checking someone else's files")
    assert b"talk.wav" in studio.bytes("sheet.html") and b"talk.flac" in studio.bytes("sheet.html")
