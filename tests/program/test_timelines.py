"""Editors' timelines: given alone, included, and imported."""

import json
import random
import re
from fractions import Fraction

import numpy as np
import pytest
from otio import (audio, channels, clip, dissolve, fairlight, gap, marker, premiere, save, shot, span, stack, time,
                  timeline, video, volume, warp)
from studio import RATE, measures_cost, near, noise, pitch_hz, same, sine

FRAME = RATE // 24
NTSC = 30000 / 1001


def play(studio, *tracks, strict=True, **more):
    """Renders the timeline, and sees that it has the same bits when it is imported and when it is included.

    It returns the mix with hard edges, for which formulas are simplest.
    """
    name = save(studio, *tracks, **more)
    studio.run("import", name, "-o", "imported.json")
    studio.run("imported.json", "-o", "imported.wav", "--format", "f32")
    included = studio.render([], include=name)
    studio.run(name, "-o", "out.wav", "--format", "f32", *["--strict"] * strict)
    same(studio.read("imported.wav"), studio.read("out.wav"))
    same(included, studio.read("out.wav"))
    return studio.render([], include=name, declick=0)


def imported(studio, *tracks, **more):
    return json.loads(studio.run("import", save(studio, *tracks, **more)))


def refused(studio, *tracks, **more):
    studio.run("check", save(studio, *tracks, **more), status=2)
    return studio.messages


def over(count, points):
    """Straight lines through (video frame, value), for each sample of `count` video frames."""
    return np.interp(np.arange(count * FRAME) / FRAME, *zip(*points))


def quarter_sine(share):
    return np.sin(np.pi / 2 * share)


def test_clips_lie_where_the_editor_put_them(studio):
    first = clip("noise.wav", 6, start=864003, available=(864000, 24))
    off = clip("missing.wav", 2, enabled=False)
    whole = clip("noise.wav", 0, available=(100, 24), source_range=None)
    out = play(studio, audio(gap(2), first, off, whole), audio(clip("missing.wav", 40), enabled=False))[:, 0]
    expected = np.zeros(40 * FRAME)
    expected[2 * FRAME:8 * FRAME] = studio.noise[3 * FRAME:9 * FRAME]
    expected[10 * FRAME:34 * FRAME] = studio.noise
    same(out, expected)
    same(play(studio, audio(clip("noise.wav", 0, source_range=None)))[:, 0], studio.noise)


def test_a_range_may_overrun_its_file(studio):
    out = play(studio, audio(clip("noise.wav", 30, start=97, available=(100, 24))))[:, 0]
    same(out, np.concatenate([np.zeros(3 * FRAME), studio.noise, np.zeros(3 * FRAME)]))
    assert not play(studio, audio(clip("noise.wav", 3, start=50, name="late")), strict=False).any()
    assert '"late" is silent' in studio.messages
    play(studio, audio(clip("noise.wav", 48, available=(0, 96), name="relinked")), strict=False)
    assert '"relinked" ends early' in studio.messages


@pytest.mark.parametrize("fps", [NTSC, 29.97, 23.976, 59.94])
def test_cuts_that_take_nothing_out_are_not_heard(studio, fps):
    edges = [1, 2, 4, 5, 6, 9, 13, 14, 16, 19]
    pieces = [clip("noise.wav", end - start, start, fps) for start, end in zip(edges, edges[1:])]
    same(play(studio, audio(gap(2, fps), *pieces)), play(studio, audio(gap(2, fps), clip("noise.wav", 18, 1, fps))))


@pytest.mark.parametrize("rate", [48000, 44100])
def test_clips_meet_with_no_hole_and_no_overlap(studio, rate):
    draw = random.Random(rate)
    studio.clip("steady.wav", np.full(rate, 0.5), rate)
    pieces = [clip("steady.wav", draw.choice([1, 2, 3, 1.37]), draw.randrange(20), NTSC) for _ in range(60)]
    out = studio.left([], include=save(studio, audio(*pieces)), rate=rate, declick=0)
    assert (out == 0.5).all()


def test_nested_stacks_shift_crop_and_fade(studio):
    inner = audio(gap(2), clip("noise.wav", 20, effects=[volume(volume=-6)]))
    picture = video(shot("inside", 22))
    compound = stack(picture, inner, source_range=span(5, 10), effects=[volume(volume=-4, faderOut=4)])
    out = play(studio, video(stack(picture, inner)), audio(gap(1), compound, stack(source_range=span(0, 3))))[:, 0]
    expected = np.zeros(22 * FRAME)
    expected[FRAME:11 * FRAME] = studio.noise[3 * FRAME:13 * FRAME] * 10 ** -0.5 * over(10, [(6, 1), (10, 0)])
    near(out, expected)
    trimmed = play(studio, audio(clip("noise.wav", 24), source_range=span(4, 6)))[:, 0]
    same(trimmed, studio.noise[4 * FRAME:10 * FRAME])


@pytest.mark.parametrize("curve, shape", [(None, quarter_sine), ("Cross Fade +3DB", quarter_sine),
                                          ("Cross Fade 0DB", lambda share: share)])
def test_crossfades_use_the_handles(studio, curve, shape):
    out = play(studio, audio(clip("level.wav", 10), dissolve(2, 4, curve), clip("noise.wav", 10, start=5)))[:, 0]
    share = over(20, [(8, 0), (14, 1)])
    incoming = np.concatenate([np.zeros(5 * FRAME), studio.noise[:15 * FRAME]])
    near(out, 0.5 * shape(1 - share) + incoming * shape(share))


def test_a_transition_beside_a_gap_or_an_end_is_a_fade(studio):
    out = play(studio, audio(dissolve(0, 3), clip("level.wav", 10, 10), dissolve(2, 2), gap(5)))[:, 0]
    near(out, 0.5 * quarter_sine(over(15, [(0, 0), (3, 1), (8, 1), (12, 0)])))


def test_fades_that_a_voice_cannot_have_become_keys(studio):
    faded = clip("level.wav", 12, effects=[volume(faderIn=4, volume={-4: -16, 8: -4, 10: 0})])
    out = play(studio, audio(faded, dissolve(1, 1), gap(2)))[:, 0]
    keys = 10 ** (over(14, [(-4, -16), (8, -4), (10, 0)]) / 20)
    near(out, 0.5 * keys * over(14, [(0, 0), (4, 1)]) * quarter_sine(over(14, [(11, 1), (13, 0)])), 1e-4)

    # The file ends in the middle of the crossfade, and the curve keeps its course until then.
    studio.clip("short.wav", np.full(10 * FRAME, 0.5))
    out = play(studio, audio(clip("short.wav", 9), dissolve(3, 3), gap(3)))[:, 0]
    near(out, 0.5 * quarter_sine(over(12, [(6, 1), (12, 0)])) * (np.arange(12 * FRAME) < 10 * FRAME), 2e-4)


def test_keys_count_from_the_clip_and_go_in_order_of_number(studio):
    keyed = clip("level.wav", 24, start=30, effects=[volume(volume={9: -3, 10: -20, 100: -2})])
    out = play(studio, audio(gap(5), keyed))[5 * FRAME:, 0]
    near(out, 0.5 * 10 ** (over(24, [(9, -3), (10, -20), (100, -2)]) / 20), 5e-6)


def test_pans(studio):
    def sides(pan):
        return 0.5 * 2 ** 0.5 * np.stack([quarter_sine((1 - pan) / 2), quarter_sine((1 + pan) / 2)], -1)

    near(play(studio, audio(clip("level.wav", 1, effects=[fairlight("Clip Pan", pan=-50)])))[9], sides(-0.5))
    near(play(studio, audio(clip("level.wav", 1), effects=[premiere("PanProcessor", {0: 0.75})]))[9], sides(0.5))
    moving = clip("level.wav", 8, start=10, effects=[premiere("PanProcessor", {0: {12: 0, 16: 1}})])
    near(play(studio, audio(moving)), sides(over(8, [(2, -1), (6, 1)])), 1e-5)


@pytest.mark.parametrize("effects, hz, said", [
    ([warp(0.5)], 500, ""), ([warp(2), fairlight("Clip Pitch", semiTones=-12)], 250, ""), ([warp(5)], 2500, "pitch"),
    ([warp(-1)], 500, "backward"), ([fairlight("Clip Pitch", semiTones=24)], 2000, "semitones")])
def test_speed_and_pitch_keep_the_length(studio, effects, hz, said):
    studio.clip("tone.wav", sine(500, 3))
    retimed = clip("tone.wav", 12, 2, name="take", effects=[*effects, volume(faderOut=4)])
    out = play(studio, audio(retimed, gap(2)), strict=not said)[:, 0]
    assert said in studio.messages and ('"take"' in studio.messages) == bool(said)
    assert abs(pitch_hz(out[FRAME:8 * FRAME]) - hz) < 2
    assert out[12 * FRAME - 50:12 * FRAME].any() and not out[12 * FRAME:].any()
    near(np.abs(out[10 * FRAME - 100:10 * FRAME + 100]).max(), 0.25, 0.04)


def test_channels(studio):
    studio.clip("poly.wav", np.tile([0.125, 0.25, 0.375, 0.5], (FRAME, 1)))
    studio.ffmpeg("-i", "poly.wav", "-filter_complex", "pan=mono|c0=c0[a];[0]pan=1c|c0=c2[b]", "-map", "[a]", "-map",
                  "[b]", "-c:a", "pcm_s16le", "streams.mov")
    assigned = {"PremierePro_OTIO": {"AudioChannels": {"SecondaryAssignments": [{"SecondaryChannelIndex": 1}]}}}
    picks = [("poly.wav", channels((0, 2))), ("poly.wav", channels((0, 3), (0, 0))), ("poly.wav", assigned),
             ("poly.wav", channels((0, -1), (0, 1))), ("streams.mov", channels((0, 0), (1, 0)))]
    out = play(studio, audio(*(clip(url, 1, metadata=metadata) for url, metadata in picks)))
    near(out[FRAME // 2::FRAME], [[0.375, 0.375], [0.5, 0.125], [0.25, 0.25], [0, 0.25], [0.125, 0.375]])
    play(studio, audio(clip("level.wav", 1, metadata=channels((0, 0), (0, 1)))), strict=False)
    assert "takes channel 1" in studio.messages


@pytest.mark.parametrize("more, said", [
    ({"effects": [premiere("Internal Volume Stereo", {0: {}, 1: 0.5})]}, "a level from Premiere"),
    ({"effects": [premiere("AE.Reverb", {})]}, "Lautstärke"),
    ({"effects": [fairlight("Clip Equaliser"), fairlight("Equaliser Band")]}, "Clip Equaliser"),
    ({"effects": [fairlight("Clip Pitch", cents=20)]}, "cents"),
    ({"effects": [{"OTIO_SCHEMA": "TimeEffect.1"}]}, "TimeEffect.1"),
    ({"effects": [{"OTIO_SCHEMA": "Wobble.7"}]}, "Wobble.7"),
    ({"effects": [{"OTIO_SCHEMA": "FreezeFrame.1"}]}, "freeze frame"),
    ({"effects": [warp(100)]}, "speed of 100"),
    ({"effects": [warp(2), volume(volume={0: -20})]}, "retimed"),
    ({"media_references": {"DEFAULT_MEDIA": {"OTIO_SCHEMA": "GeneratorReference.1"}}}, "GeneratorReference.1")])
def test_what_is_not_carried_over_is_named(studio, more, said):
    events = imported(studio, audio(clip("level.wav", 4, name="door slam", **more)))["events"]
    (warning,) = studio.messages.splitlines()
    assert re.match(r'cut.otio:\d+: warning: /tracks/children/0/children/0.*"door slam"', warning) and said in warning
    assert not any("gain" in event for event in events)
    studio.run("import", "cut.otio", "-o", "strict.json", "--strict", status=2)
    assert not studio.exists("strict.json")


def test_what_changes_nothing_is_not_mentioned(studio):
    idle = [fairlight("Clip Equaliser", False), fairlight("Equaliser Band"), volume(enabled=False, volume=-9),
            premiere("Internal Volume Mono", {0: False, 1: {}}), warp(1), warp(3) | {"enabled": False}]
    muted = audio(clip("missing.wav", 1), effects=[premiere("AudioFader", {0: {}, 1: True})])
    picture = video(shot("a", 1, effects=[fairlight("Blur")]))
    out = play(studio, picture, audio(clip("level.wav", 1, effects=idle)), muted)
    assert (out == 0.5).all()


def test_an_imported_scene_reads_as_if_written(studio):
    studio.clip("media/take ${1}.wav", noise(3, channels=2))
    take = clip(r"E:\day 1\take ${1}.wav", 30, 12, name="Anna", metadata=channels((0, 0), (0, 1)),
                effects=[volume(volume=-16.999998092651367, faderIn=5), fairlight("Clip Pan", pan=0)])
    name = save(studio, video(shot("door", 54)), audio(gap(24), take, name="Dialog"), audio(), start=time(86400),
                markers=[marker("slam", 30)])
    (studio.folder / "mix").mkdir()
    studio.run("import", name, "--media", "media", "-o", "mix/scene.json", "--strict")
    assert studio.json("mix/scene.json") == {
        "note": "cut", "fps": 24, "start_timecode": "01:00:00:00", "duration": "00:00:02:06",
        "markers": {"slam": "01:00:01:06"}, "shots": {"door": {"start": "01:00:00:00", "end": "01:00:02:06"}},
        "buses": {"A1": {"note": "Dialog"}, "A2": {}},
        "events": [{"at": "01:00:01:00", "play": "../media/take $${1}.wav", "bus": "A1", "from": "00:00:00:12",
                    "to": "00:00:01:18", "gain": "-17dB", "fade_in": "5f", "fade_shape": "linear", "note": "Anna"}]}
    assert studio.run("hash", "mix/scene.json")[:64] == studio.run("hash", name, "--media", "media")[:64]
    assert not json.loads(studio.run("import", name, "--no-sound"))["events"]
    studio.run("import", name, "--no-sound", "-o", name, status=2)
    studio.run("import", "mix/scene.json", status=2)


@pytest.mark.parametrize("start, fps, timecode, later", [
    (time(107892, NTSC), 29.97, "01:00:00;00", "01:01:00;02"),
    (time(108000, 29.97), 29.97, "01:00:00:00", "01:01:00:00"),
    (time(2157840, 2 * NTSC), 59.94, "10:00:00;00", "10:00:30;00"), (None, 25, "00:00:00:00", "00:01:12:00"),
    (time(172800000, 48000), 25, "01:00:00:00", "01:01:12:00")])
def test_the_clock(studio, start, fps, timecode, later):
    picture = video(shot("a", 1, rate=50), shot("b", 1, rate=25), shot("c", 1, rate=25))
    scene = imported(studio, picture, start=start, markers=[marker("later", 1800, fps)])
    assert (scene["fps"], scene["start_timecode"], scene["markers"]["later"]) == (fps, timecode, later)


def test_a_scene_may_have_another_clock_than_its_timeline(studio):
    name = save(studio, video(gap(3), shot("door", 9)), audio(gap(5), clip("click.wav", 1)), start=time(86400))
    events = [{"at": "door.start + 1f", "play": "click.wav"}]
    out = studio.left(events, include=name, fps=50, start_timecode="10:00:00:00")
    assert list(np.flatnonzero(out)) == [3 * FRAME + RATE // 50, 5 * FRAME] and len(out) == 12 * FRAME


def test_markers(studio):
    marked = shot("a", 10, start=100, markers=[marker("step", 104), marker("trimmed away", 99), marker("", 101)])
    kdenlive = shot("b", 10, start=100, markers=[marker("", 2, comment="bark")])
    names = ["Part 2 - Wind", "", "twice", "twice", "3s", "a.end", "note"]
    markers = [marker(name, at) for at, name in enumerate(names)]
    scene = imported(studio, video(gap(1), marked, kdenlive), markers=markers)
    assert scene["markers"] == {"Part 2 - Wind": "00:00:00:00", "step": "00:00:00:05", "bark": "00:00:00:13"}
    assert studio.messages.count("is left out") == 5


def test_sound_hangs_on_shots(studio):
    def cut(*shots):
        name = save(studio, video(*shots), audio(clip("missing.wav", 1)), name="edit/cut.otio")
        return {"file": name, "sound": False}

    events = [{"at": "12 - door.mov.end - 1f", "play": "click.wav"}]
    for lead in (3, 8):
        out = studio.left(events, "--strict", include=[cut(shot("street", lead), shot("12 - door.mov", 4))])
        assert list(np.flatnonzero(out)) == [(lead + 3) * FRAME]
    events = [{"at": "door.start", "play": "click.wav"}]
    for shots in ([shot("street", 1)], [shot("door", 1), shot("door", 1)], [shot("door", 1, enabled=False)]):
        assert 'no shot and no id is named "door"' in studio.refusal(events, include=cut(*shots))
    assert "another id" in studio.refusal([events[0] | {"id": "door"}], include=cut(shot("door", 1)))


def test_shots_that_are_written_in_a_scene(studio):
    shots = {"a": {"start": 0.25, "end": "b.start"}, "b": {"start": 0.5, "end": 1}}
    assert np.flatnonzero(studio.left([{"at": "a.end", "play": "click.wav"}], shots=shots)) == [RATE // 2]
    for faulty, said in [({"start": 1}, "needs"), ({"start": 2, "end": 1}, "before"), (3, "object"),
                         ({"start": "a.end", "end": "a.start"}, "cycle")]:
        assert said in studio.refusal([], shots={"a": faulty})


def test_media_is_found(studio):
    files = ["é b.wav", "100%41.wav", "m/card1/a.wav", "m/card2/a.wav", "m/deep/er/TAKE.WAV", "m/web.wav", "m/gone.wav"]
    for number, name in enumerate(files):
        studio.clip(name, np.full(FRAME, (number + 1) / 16))
    urls = [((studio.folder / files[0]).as_uri(), 0), ("file://localhost/D%3a/x/%C3%A9%20b.wav", 0), ("G:/é b.wav", 0),
            ("/x/100%41.wav", 1), (r"E:\card2\a.wav", 3), ("/Users/me/card1/a.wav", 2), ("/x/take.wav", 4),
            ("https://example.invalid/web.wav?key=1", 5)]
    lost = {"OTIO_SCHEMA": "MissingReference.1", "metadata": {"Resolve_OTIO": {"Media Url": "/old/gone.wav"}}}
    offline = clip("", 1, media_references={"DEFAULT_MEDIA": lost})
    name = save(studio, audio(*(clip(url, 1) for url, _ in urls), offline))
    expected = [(number + 1) / 16 for _, number in urls] + [7 / 16]
    same(studio.left([], "--strict", include={"file": name, "media": "m"})[::FRAME], expected)
    studio.write("kit/base.json", json.dumps({"include": {"file": f"../{name}", "media": "../m"}}))
    same(studio.left([], "--strict", include="kit/base.json")[::FRAME], expected)
    same(studio.left([], "--media", "m", include=name)[::FRAME], expected)
    studio.run("check", save(studio, audio(clip("/x/a.wav", 1))), "--media", "m", status=2)
    assert "card1" in studio.messages and "card2" in studio.messages


def test_paths_lead_through_links(studio):
    studio.clip("disk/day/a.wav", [0.5])
    (studio.folder / "disk/mixes").mkdir()
    (studio.folder / "media").symlink_to("disk/day")
    (studio.folder / "mixes").symlink_to("disk/mixes")
    name = save(studio, audio(clip("/x/a.wav", 1)))
    for scene, path in [("scene.json", "media/a.wav"), ("mixes/scene.json", "../day/a.wav")]:
        studio.run("import", name, "--media", "media", "-o", scene)
        assert studio.json(scene)["events"][0]["play"] == path
        studio.run("check", scene, "--strict")


def test_a_solo_and_an_unknown_curve_are_named_once(studio):
    pair = [clip("level.wav", 4, name="first"), dissolve(1, 1, "Cross Fade -3DB"), clip("level.wav", 4, 4)]
    near(play(studio, audio(*pair, metadata={"Resolve_OTIO": {"SoloOn": True}}), strict=False), 0.5)
    assert studio.messages.count('beside the clip "first"') == studio.messages.count("--solo A1") == 1
    assert studio.messages.count("warning") == 2


def test_missing_media_is_listed_at_once(studio):
    names = [f"take{number}.wav" for number in range(40)]
    save(studio, audio(*(clip(f"/x/{name}", 1) for name in names * 2), clip("ftp://example.invalid/far.wav", 1)))
    studio.run("cut.otio", "-o", "out.wav", status=2)
    assert all(f'"{name}"' in studio.messages for name in [*names, "far.wav"]) and "--media" in studio.messages
    assert "only local files" in refused(studio, audio(clip(f"file://server{studio.folder}/x/click2.wav", 1)))
    offline = clip("", 1, name="wind.wav", media_references={"DEFAULT_MEDIA": {"OTIO_SCHEMA": "MissingReference.1"}})
    assert not play(studio, audio(offline), strict=False).any() and '"wind.wav" is left out' in studio.messages


def test_a_timeline_is_an_input(studio):
    name = save(studio, audio(clip("click.wav", 1)))
    report = studio.report([], "--depfile", "out.d", include=name)
    assert name in json.dumps(report["inputs"]) and name.encode() in studio.bytes("out.d")
    studio.run("scene.json", "-o", name, status=2)
    studio.run("golden", "update", name, "scene.json")
    studio.run("golden", "check", name, "scene.json")
    save(studio, audio(gap(1), clip("click.wav", 1)))
    studio.run("golden", "check", name, status=1)
    studio.run("golden", "check", "scene.json", status=1)


def test_a_live_session_and_its_record_follow_the_timeline(studio):
    name = save(studio, video(gap(1), shot("door", 3)), audio(clip("noise.wav", 4)), start=time(86400))
    events = [{"at": "door.start", "play": "click.wav"}]
    whole = studio.render(events, include=name)
    same(studio.render(events, "--live", "--device", "null", "--record", "record.json", include=name), whole)
    (studio.folder / name).unlink()
    studio.run("record.json", "-o", "again.wav", "--format", "f32")
    same(studio.read("again.wav"), whole)


def test_a_fault_points_into_the_timeline(studio):
    studio.write("broken.wav", "not a sound at all")
    name = save(studio, audio(gap(1), clip("broken.wav", 1)))
    line = studio.bytes(name).decode().split('"Clip.2"')[0].count("\n")
    assert studio.refusal([], include=name).startswith(f"cut.otio:{line}: error")


def test_faulty_timelines_are_refused(studio):
    assert '"Hologram.3"' in refused(studio, audio({"OTIO_SCHEMA": "Hologram.3"}))
    assert '"Clip.9"' in refused(studio, audio(clip("click.wav", 1, OTIO_SCHEMA="Clip.9")))
    assert "negative" in refused(studio, audio(gap(-1)))
    assert "rate 0" in refused(studio, audio(gap(1, rate=0)))
    assert "100 hours" in refused(studio, audio(gap(24 * 360001)))
    assert "no length" in refused(studio, video(shot("a", 1, source_range=None)))
    deep = clip("click.wav", 1)
    for _ in range(100):
        deep = stack(deep)
    assert "nesting deeper" in refused(studio, audio(deep))
    for entry, said in [({"file": "cut.otio", "medai": "m"}, '"media"'), ({"media": "m"}, '"file"'),
                        ({"file": "cut.otio", "sound": "no"}, "true or false"),
                        ({"file": studio.scene([], "other.json"), "sound": False}, "is a scene")]:
        assert said in studio.refusal([], include=[entry])


def test_numbers_that_json_lacks_may_stand_in_metadata(studio):
    odd = clip("level.wav", 1, name='NaN "Inf', metadata={"a": [float("nan"), float("-inf")]})
    assert imported(studio, audio(odd))["events"][0]["note"] == 'NaN "Inf'


@pytest.mark.parametrize("name, content", [
    ("cut.edl", "001  AX  V  C  00:00:00:00"), ("cut.txt", "TITLE: reel 1\n"), ("cut.aaf", b"\xd0\xcf\x11\xe0\0\0"),
    ("cut", '<?xml version="1.0"?>\n<xmeml version="4"/>'), ("cut.fcpxml", "<fcpxml/>")])
def test_other_formats_are_told_how_to_become_otio(studio, name, content):
    studio.write(name, content)
    for call in (["import", name], ["check", name], ["check", studio.scene([], include=name)]):
        studio.run(*call, status=2)
        assert "otioconvert" in studio.messages


@pytest.mark.parametrize("seed", range(6))
def test_random_nests_match_a_model(studio, seed):
    """Each file is one click, which has to land where exact fractions put it."""
    draw = random.Random(seed)

    def item(depth):
        rate = draw.choice([24, 25, Fraction(30000, 1001), 48000])
        start, length = (draw.randrange(int(rate * most)) for most in (0.2, 0.6))
        if depth == 0 or draw.random() < 0.4:
            return clip("click.wav", length, 0, float(rate)), Fraction(length) / rate, [0] * (length > 0)
        in_row = draw.random() < 0.6
        children, total, clicks = [], 0, []
        for child, lasts, its_clicks in (item(depth - 1) for _ in range(draw.randrange(5))):
            children.append(child)
            clicks += [click + total * in_row for click in its_clicks]
            total = total + lasts if in_row else max(total, lasts)
        node = (audio if in_row else stack)(*children)
        if draw.random() < 0.5:
            return node, total, clicks
        begin, total = Fraction(start) / rate, Fraction(length) / rate
        return (node | {"source_range": span(start, length, float(rate))}, total,
                [click - begin for click in clicks if 0 <= click - begin < total])

    items = [item(3) for _ in range(12)]
    out = play(studio, *(audio(node) for node, _, _ in items), strict=False)[:, 0]
    assert len(out) == int(max(lasts for _, lasts, _ in items) * RATE + Fraction(1, 2))
    assert set(np.flatnonzero(out)) == {int(click * RATE + Fraction(1, 2)) for *_, clicks in items for click in clicks}


def busy_timeline(first="level.wav", second="noise.wav"):
    effects = [volume(volume={0: -3, 5: 2}, faderIn=2), fairlight("Clip Pan", pan=20),
               premiere("PanProcessor", {0: {1: 0}})]
    retimed = clip(second, 6, available=(0, 24), effects=[warp(0.5), fairlight("Clip Pitch", semiTones=2)])
    sound = audio(clip(first, 9, effects=effects, metadata=channels((0, 0))), dissolve(1, 2, "Cross Fade 0DB"),
                  stack(audio(gap(1), retimed), source_range=span(1, 5)))
    return timeline(video(shot("a", 9, markers=[marker("m", 1)])), sound, start=time(86400), markers=[marker("n", 3)])


def test_mutated_timelines_give_a_sound_scene_or_a_fault(studio):
    def places(value):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield value, key
            if isinstance(inner, (dict, list)):
                yield from places(inner)

    draw = random.Random(1)
    numbers = [0, -1, 1e-12, 1 / 3, 0.001, 29.97, 1001, 86399 * 24, 1e11, -1e18, 1e308]
    others = [None, True, False, "", "Stack.1", "Track.1", "Gap.1", "${x}", "\0", [], {}, [[]], *numbers]
    for number in range(400):
        mutant = busy_timeline()
        for _ in range(draw.randrange(1, 4)):
            spots = list(places(mutant))
            of_numbers = [(owner, key) for owner, key in spots if type(owner[key]) in (int, float)]
            gentle = of_numbers and number % 3
            owner, key = draw.choice(of_numbers if gentle else spots)
            owner[key] = draw.choice(numbers if gentle else others)
        studio.write(f"{number}.otio", json.dumps(mutant))
    said = studio.run("check", *(f"{number}.otio" for number in range(400)), status=2)
    faulty = set(re.findall(r"^(\d+)\.otio[:\d]* error: (\S*)", studio.messages, re.M))
    assert said.count(": ok") > 200 and said.count(": ok") + len({name for name, _ in faulty}) == 400
    # A fault is the timeline's, and never one of the scene that was made from it.
    assert not [fault for fault in faulty if re.match("/(events|markers|shots|fps|start_timecode|duration)", fault[1])]


@measures_cost
def test_a_feature_film_loads_quickly(studio):
    effects = [volume(volume=-3, faderIn=2)]
    tracks = [audio(*(clip("level.wav", 30, at % 50, effects=effects) for at in range(625))) for _ in range(8)]
    name = save(studio, video(*(shot(f"shot {number}", 12) for number in range(1500))), *tracks)
    seconds, mib = studio.cost("check", name)
    assert seconds < 10 and mib < 150  # There is room for a build that is not optimised.
