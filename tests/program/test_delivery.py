"""The file that ships: lossy formats, tags, the ceiling, `expect`, and the recipes of docs/delivery.md."""

import base64
import os
import re
import shlex
import shutil

import mutagen
import mutagen.flac
import numpy as np
import pytest
from studio import RATE, ROOT, level_db, near, noise, silence, sine

TEXT = 'Teil 2; "Mühle" = #1 風 🎧\r\n[CHAPTER]\n-i \\'
HARSH = [{"tone": "pink", "for": 2, "gain": 0.1},
         {"tone": "white", "every": 0.5, "count": 4, "for": 0.005, "gain": 0.9}]
NOISE = [{"play": "noise.wav"}]


def cover(studio, name="cover.png"):
    studio.ffmpeg("-f", "lavfi", "-i", "testsrc=s=16x16", "-frames:v", 1, name)
    return name


def chapters_of(found):
    return [(round(float(chapter["start_time"]), 3), {k.lower(): v for k, v in chapter["tags"].items()}["title"])
            for chapter in found["chapters"]]


def second_reading(path):
    """The title, the comment, the date and the cover, by Mutagen."""
    file = mutagen.File(path)
    if path.suffix in (".mp3", ".wav"):
        return [str(file.tags.getall(frame)[0]) for frame in ("TIT2", "COMM", "TDRC")] + [file["APIC:"].data]
    if path.suffix in (".m4a", ".m4b"):
        return [file[atom][0] for atom in ("©nam", "©cmt", "©day", "covr")]
    art = file.pictures[0] if path.suffix == ".flac" else mutagen.flac.Picture(
        base64.b64decode(file["metadata_block_picture"][0], validate=True))
    return [file[name][0] for name in ("title", "comment", "date")] + [art.data]


def decoded(studio, name, channels):
    return np.frombuffer(studio.ffmpeg("-i", name, "-map", "0:a", "-f", "f32le", "-"), "f4").reshape(-1, channels)


@pytest.mark.parametrize("name, art", [("a.mp3", "c.jpg"), ("a.m4a", "c.png"), ("a.m4b", "c.jpg"), ("a.opus", "c.png"),
                                       ("a.flac", "c.png"), ("a.ogg", "c.jpg"), ("a.wav", "c.png")])
def test_text_and_cover_arrive_unchanged(studio, name, art):
    tags = {"title": TEXT, "artist": "A", "album": 1984, "date": "2026-03-01", "genre": "Podcast", "track": "3/12",
            "comment": TEXT * 50, "copyright": "© C"}
    chapters = [{"at": "line.end - 0.25", "title": TEXT}, {"at": 0, "title": "Start"}]
    scene = studio.scene([{"play": "noise.wav", "id": "line"}], tags=tags | {"cover": cover(studio, art)},
                         chapters=chapters)
    studio.run(scene, "-o", name, "--strict")
    found = studio.probe(name)
    read = {key.lower(): value for owner in (found["format"], found["streams"][0])
            for key, value in owner.get("tags", {}).items()}
    assert read.items() >= {key: str(value) for key, value in tags.items()}.items()
    assert chapters_of(found) == [(0, "Start"), (0.75, TEXT)]
    assert second_reading(studio.folder / name) == [TEXT, TEXT * 50, "2026-03-01", studio.bytes(art)]


@pytest.mark.parametrize("name", ["a.mp3", "a.m4a", "a.opus"])
def test_lossy_files_are_gapless(studio, name):
    length = int(np.random.default_rng(len(name)).integers(20_000, 30_000))
    tone = studio.clip("tone.wav", sine(440, length / RATE))
    studio.run(studio.scene([{"play": "tone.wav"}]), "-o", name)
    stream = studio.probe(name)["streams"][0]
    heard = decoded(studio, name, 2)[:, 0]
    assert (stream["duration_ts"] if name == "a.m4a" else len(heard)) == length
    assert level_db(heard[:length] - tone) < -30


@pytest.mark.parametrize("name", ["a.mp3", "a.m4b", "a.opus"])
def test_chapters_follow_a_range_and_need_not_start_at_zero(studio, name):
    chapters = [{"at": (i + 100) / 400, "title": str(i)} for i in range(300)]
    scene = studio.scene(NOISE, chapters=chapters)
    studio.run(scene, "-o", name, "--strict")
    assert [title for _, title in chapters_of(studio.probe(name)) if title != " "] == [str(i) for i in range(300)]
    assert (0.25, "0") in chapters_of(studio.probe(name))
    studio.run(scene, "-o", name, "--from", 0.501, "--to", 0.504, "--strict")
    assert [title for _, title in chapters_of(studio.probe(name))] == ["100", "101"]


def test_a_chapter_past_the_end_is_named(studio):
    assert "/chapters/0" in studio.warning(NOISE, chapters=[{"at": 1, "title": "Late"}])


def test_the_cover_is_an_input(studio):
    scene = studio.scene(NOISE, tags={"cover": cover(studio)})
    studio.run(scene, "-o", "a.flac", "--depfile", "a.d", "--report", "r.json")
    assert b"cover.png" in studio.bytes("a.d") and studio.json("r.json")["inputs"][-1]["path"] == "cover.png"
    studio.run(scene, "-o", "cover.png", "--raw", status=2)
    assert "would overwrite" in studio.messages
    studio.run("check", studio.scene(NOISE, tags={"cover": "noise.wav"}), status=2)
    assert "/tags/cover" in studio.messages and "JPEG or PNG" in studio.messages


@pytest.mark.parametrize("fields, named", [
    ({"tags": {"title": "a\0b"}}, "NUL"), ({"tags": {"titel": "a"}}, "title"), ({"chapters": [{"at": 0}]}, "title"),
    ({"chapters": [{"at": 0, "title": "a"}, {"at": 0, "title": "b"}]}, "starts here too"),
    ({"expect": {"lufs": [-14, -16]}}, "least"), ({"expect": {"lufs": -16}}, "list"),
    ({"expect": {"complete": ["dialogg"]}}, '"dialog"')])
def test_faults_in_the_keys(studio, fields, named):
    assert named in studio.refusal(NOISE, **fields)


def test_bitrates(studio):
    scene = studio.scene(NOISE, rate=44_100, channels=1)
    for options, expected in ([], "192000"), (["--bitrate", "64k"], "64000"):
        studio.run(scene, "-o", "a.mp3", *options)
        assert studio.probe("a.mp3")["streams"][0]["bit_rate"] == expected
    for name, bitrate in ("b.mp3", "100k"), ("b.mp3", "192"), ("b.opus", "300k"), ("b.m4a", "300k"), ("b.wav", "96k"):
        studio.run(scene, "-o", name, "--bitrate", bitrate, status=2)
        assert "--bitrate" in studio.messages


def test_without_ffmpeg_nothing_is_mixed(studio):
    for tool in "sh", "cat":
        (studio.folder / tool).symlink_to(shutil.which(tool))
    scene = studio.scene([{"tone": "pink", "gain": 0.1}], duration=80_000, master={"loudness": -16})
    path = os.environ | {"PATH": str(studio.folder)}
    studio.run(scene, "-o", "a.m4a", status=2, env=path)
    assert "install" in studio.messages
    (studio.folder / studio.write("ffmpeg", "#!/bin/sh\necho ' A..... flac FLAC'\n")).chmod(0o755)
    studio.run(scene, "-o", "a.m4a", status=2, env=path)
    assert '"aac"' in studio.messages
    studio.write("ffmpeg", "#!/bin/sh\necho ' A..... aac AAC'\n")
    # This one has the encoder, and then stops reading.
    studio.write("a.m4a", "old")
    studio.run(studio.scene([{"play": "level.wav"}]), "-o", "a.m4a", status=3, env=path)
    assert studio.bytes("a.m4a") == b"old"


@pytest.mark.parametrize("name", ["a.m4a", "a.mp3", "a.opus", "a.ogg"])
def test_the_ceiling_holds_as_decoded(studio, name):
    scene = studio.scene(HARSH, master={"loudness": -12, "limiter": {"ceiling_db": -2}})
    studio.run(scene, "-o", name, "--report", "r.json", "--strict")
    report = studio.json("r.json")
    lufs, peak = studio.loudness(name)
    assert report["delivered"]["true_peak_db"] <= -2 and peak <= -1.9
    near([report["delivered"]["lufs"], report["delivered"]["true_peak_db"]], [lufs, peak], 0.3)
    assert studio.run("hash", scene).startswith(report["sha256"])


@pytest.mark.parametrize("name, layout, channels", [
    ("a.m4a", "5.1", 6), *((f"a.{kind}", *layout) for kind in ("wav", "flac", "ogg", "opus")
                           for layout in (("5.1", 6), ("7.1", 8)))])
def test_surround_keeps_its_order(studio, name, layout, channels):
    azimuths = [-30, 30, 0, 0, -110, 110] if channels == 6 else [-30, 30, 0, 0, -150, 150, -90, 90]
    pitches = [300, 400, 500, 60, 700, 800, 900, 1000][:channels]
    tones = [{"tone": "sine", "hz": hz, "gain": 0.1 + hz / 5000, "azimuth": at, "bus": "low" if hz == 60 else "music"}
             for hz, at in zip(pitches, azimuths)]
    scene = studio.scene(tones, channels=layout, duration=1.1, buses={"low": {"lfe": 1}})
    studio.run(scene, "-o", name, "--report", "r.json")
    assert studio.probe(name)["streams"][0]["channel_layout"] == layout
    assert list(np.abs(np.fft.rfft(decoded(studio, name, channels)[:RATE], axis=0)).argmax(axis=0)) == pitches
    report = studio.json("r.json")
    near(report.get("delivered", report)["lufs"], report["lufs"], 0.2)
    if name == "a.wav":
        assert studio.bytes(name)[40:44] == (0x3F if channels == 6 else 0x63F).to_bytes(4, "little")


def test_mp3_holds_no_surround(studio):
    studio.run(studio.scene(NOISE, channels="5.1"), "-o", "a.mp3", status=2)
    assert "--channels to 2" in studio.messages


def test_float_stems_are_not_clamped_and_limited_ones_add_up(studio):
    events = [{"play": "noise.wav", "gain": 6}, {"play": "level.wav", "bus": "music", "for": 1}]
    studio.render(events, "--stems", "plain", "--strict", master={"limiter": {}})
    near(studio.read("plain/effects.wav")[:RATE, 0], 6 * studio.noise)
    mix = studio.render(events, "--stems", "limited", "--stems-limited", master={"limiter": {}})
    near(studio.read("limited/effects.wav") + studio.read("limited/music.wav"), mix)


LINES = [{"play": "noise.wav", "bus": "guest", "id": "one"},
         {"at": 0.75, "play": "noise.wav", "bus": "effects", "id": "two"},
         {"at": 2, "play": "click.wav", "bus": "effects", "id": "late"}]
TALK = {"duration": 1.5, "buses": {"guest": {"parent": "effects"}}}


@pytest.mark.parametrize("expect, needs_mixing, said", [
    ({"no_overlap": ["effects"]}, False, r'/events/1: no_overlap: "two" starts at 0:00.750, .* "one" .* 0.250 s'),
    ({"complete": ["effects"]}, False, r'complete: "two" is cut off at 0:01.500, 0.250 s .*\n.*"late" starts at 0:02'),
    ({"duration": ["1600ms", 2]}, False, r"/expect/duration: duration is 0:01.500, .* 0.100 s too short"),
    ({"lufs": [-40, -39]}, True, r"lufs is -\d+\.\d\d LUFS .* from -40 to -39"),
    ({"loudness_range": [0, 9]}, True, r"loudness_range is null"),
    ({"true_peak_db": -20}, True, r"true_peak_db is -\d\.\d\d dBTP at 0:00\.[789]"),
    ({"standard": "acx"}, False, r"/expect/standard: noise_floor_db is -16\.\d\d dB .* at most -60 for acx")])
def test_a_miss_ships_nothing(studio, expect, needs_mixing, said):
    scene = studio.scene(LINES, expect=expect, **TALK)
    studio.write("out.wav", "old")
    studio.run(scene, "-o", "out.wav", "--stems", "stems", "--report", "r.json", "--plot", "p.svg", status=1)
    assert re.search(said, studio.messages), studio.messages
    assert studio.bytes("out.wav") == b"old" and not studio.exists("stems")
    assert studio.json("r.json")["missed"] and studio.exists("p.svg")
    assert studio.run(scene, "-o", "-", status=1) == ""
    studio.run("check", scene, status=0 if needs_mixing else 1)
    studio.run(scene, "-o", "part.wav", "--to", 1)
    studio.run("hash", scene)


def test_what_holds(studio):
    echo = [{"type": "echo"}]
    events = [{"play": "noise.wav", "bus": "dialog", "effects": echo},
              {"at": 1, "play": "level.wav", "for": 0.5, "bus": "dialog"}]
    expect = {"no_overlap": ["dialog"], "complete": ["dialog"], "duration": [1.5, 1.5],
              "standard": "a85", "lufs": [-31, -29]}
    scene = studio.scene(events, duration=1.5, master={"loudness": -30}, expect=expect)
    studio.run(scene, "-o", "out.wav")
    assert len(studio.run(scene, "-o", "-")) > RATE


def test_levels_are_those_of_the_delivered_file(studio):
    scene = studio.scene([{"play": "noise.wav"}], expect={"rms_db": [-17, -16.5]})
    studio.run(scene, "-o", "a.wav")
    studio.run(scene, "-o", "a.mp3", "--bitrate", "32k", status=1)
    assert not studio.exists("a.mp3")


def speech(seconds, seed):
    """Syllables of a buzz, with pauses, over a room's hiss."""
    time = np.arange(round(seconds * RATE)) / RATE
    buzz = sum(np.sin(2 * np.pi * 130 * n * time) / n for n in range(1, 12))
    voice = 0.05 * buzz * np.sin(np.pi * 4 * time) ** 2 * (time % 2 < 1.5)
    return np.concatenate([silence(0.7), voice, silence(0.7)]) + noise(seconds + 1.4, 0.0003, seed)


RECIPES = re.findall(r"### ([^\n]+)\n(?:(?!\n#).)*?```json\n(.*?)```\s*```sh\n(.*?)```",
                     (ROOT / "docs/delivery.md").read_text().partition("\n## Recipes")[2], re.S)


def test_the_manual_has_four_recipes():
    assert len(RECIPES) == 4


@pytest.mark.parametrize("scene, call", [recipe[1:] for recipe in RECIPES], ids=[recipe[0] for recipe in RECIPES])
def test_the_manuals_recipes(studio, scene, call):
    words = shlex.split(call)[1:]
    studio.write(words[0], scene)
    for seed, name in enumerate(sorted({*re.findall(r'"([\w/-]+\.wav)"', scene)})):
        music = sine(220, 2, 0.2) + sine(330, 2, 0.1)
        recording = noise(3, 0.0003) if "room" in name else speech(3, seed)
        studio.clip(name, music if name.startswith("music/") else recording)
    cover(studio, "cover.jpg")
    studio.ffmpeg("-f", "lavfi", "-i", "testsrc=s=32x32:r=25:d=6", "-c:v", "mpeg4", "cut.mp4")
    studio.run(*words)
    out = words[words.index("-o") + 1]
    if target := re.search(r'"master": \{ "loudness": (-\d+)', scene):
        lufs, peak = studio.loudness(out)
        assert abs(lufs - int(target[1])) < 1 and peak <= -0.9
    found = studio.probe(out)
    assert len(found["chapters"]) == scene.partition('"chapters"')[2].partition("]")[0].count('"at"')
    near(mutagen.File(studio.folder / out).info.length, float(found["format"]["duration"]), 0.1)
    assert ('"tags"' in scene) <= bool(mutagen.File(studio.folder / out).tags)


def test_a_golden_check_fails_on_a_missed_expectation(studio):
    scene = studio.scene([{"play": "noise.wav"}], expect={"lufs": [-30, 0]})
    studio.run("golden", "update", scene)
    studio.run("golden", "check", scene)
    studio.scene([{"play": "noise.wav"}], expect={"lufs": [-30, -29], "duration": [0, 0.5]})
    said = studio.run("golden", "check", scene, status=1)
    assert "lufs" in said and "duration" in said
