"""What a scene gets without asking: levels, channels, and the misses that hold a file back."""

import numpy as np
import pytest
from studio import RATE, between, level_db, near, noise, same, sine

BED = {"tone": "sine", "hz": 110, "gain": 0.05, "for": 1, "bus": "music"}


def missed(studio, events, **fields):
    studio.write("old.wav", "old")
    studio.run(studio.scene(events, **fields), "-o", "old.wav", "--report", "report.json", status=1)
    assert studio.bytes("old.wav") == b"old"
    return " ".join(studio.json("report.json")["missed"])


def test_music_is_down_before_the_first_word_and_between_lines(studio):
    lines = [{"at": at, "tone": "sine", "gain": 0, "for": 0.5, "bus": "dialog"} for at in (1, 2)]
    out = studio.left([{"music": "level.wav"}, *lines], buses={"music": {"duck": {"attack": 0.3}}})
    same(between(out, 0, 0.7), 0.5)
    near(between(out, 1, 3), 0.5 * 10 ** (-9 / 20), 1e-4)


@pytest.mark.parametrize("channels", [1, 2, "5.1"])
@pytest.mark.parametrize("fields", [{}, {"azimuth": 0}, {"position": [0, 0, -1]}, {"bus": "dialog"}])
@pytest.mark.parametrize("sides", [1, 2])
def test_a_clip_measures_its_loudness_in_any_mix(studio, channels, fields, sides):
    studio.clip("hiss.wav", noise(1, channels=sides))
    report = studio.report([{"play": "hiss.wav", "loudness": -20} | fields], channels=channels)
    near(report["lufs"], -20, 0.1)


@pytest.mark.parametrize("tempo", [0.6, 0.8, 1.25, 1.8])
def test_stretched_music_keeps_its_level(studio, tempo):
    hiss = studio.clip("hiss.wav", noise(3))
    near(level_db(studio.left([{"play": "hiss.wav", "tempo": tempo}])), level_db(hiss), 0.3)


def test_mono_dialog_plays_from_the_centre_until_it_is_placed(studio):
    line = {"play": "level.wav", "bus": "dialog", "id": "line"}
    out = studio.render([line, {"at": 1, "set": "line", "pan": 0}], channels="7.1")
    near(out[:RATE], np.tile([0, 0, 0.5 * np.sqrt(2), 0, 0, 0, 0, 0], (RATE, 1)))
    same(out[-1], [0.5, 0.5, 0, 0, 0, 0, 0, 0])
    assert np.abs(np.diff(out, axis=0)).max() < 0.01
    same(studio.render([line | {"pan": 0}], channels="5.1")[0], [0.5, 0.5, 0, 0, 0, 0])


@pytest.mark.parametrize("sides", [(1, 0), (0.001, 1), (1, -1)])
def test_a_guest_with_a_dead_or_inverted_side_is_heard_in_mono(studio, sides):
    guest = studio.clip("guest.wav", np.outer(studio.noise, sides))
    report = studio.report([{"play": "guest.wav", "bus": "dialog"}], "--strict", channels=1)
    same(studio.read("out.wav")[:, 0], studio.noise)
    assert "guest.wav" in report["notes"][0]
    same(studio.render([{"play": "guest.wav", "bus": "dialog", "use_channels": [0, 1]}]), guest)


def test_other_clips_that_cancel_get_a_warning(studio):
    studio.clip("wide.wav", np.outer(studio.noise, (1, -1)))
    assert "cancel" in studio.warning([{"play": "wide.wav"}, BED], channels=1)


def test_dialog_that_the_end_cuts_is_a_miss(studio):
    line = {"at": 1.5, "play": "noise.wav", "bus": "guest", "pitch": 0.5}
    studio.fields = {"buses": {"guest": {"parent": "dialog"}}}
    assert "1.500 s" in missed(studio, [line], duration=2)
    studio.run("check", "scene.json", status=1)
    studio.run("hash", "scene.json")
    assert "warning" in studio.messages
    assert "never heard" in missed(studio, [BED, line], duration=1)
    studio.render([line | {"for": 0.5}], "--strict", duration=2)
    studio.render([line], "--strict", "--duration", 2)


def test_a_loudness_out_of_reach_is_a_miss(studio):
    clicks = {"play": "click.wav", "every": 0.1, "count": 20}
    assert "/master/loudness" in missed(studio, [clicks], master={"loudness": -5})


def test_complete_sees_a_start_that_sync_cuts_off(studio):
    assert "complete" in missed(studio, [{"play": "noise.wav", "sync": 0.5}], expect={"complete": ["effects"]})


def test_expect_hears_the_dither(studio):
    studio.clip("faint.wav", np.resize([1, -1], RATE) / 32768)
    scene = studio.scene([{"play": "faint.wav"}], expect={"noise_floor_db": -90})
    studio.run(scene, "-o", "out.wav", "--format", "s16")
    studio.run(scene, "-o", "out.wav", "--format", "s16", "--dither", status=1)
    assert "expect" in studio.report([BED], "--to", 0.5, expect={"lufs": [-2, -1]})["notes"][0]


def test_end_in_a_clip_is_the_end_of_its_file(studio):
    same(studio.left([{"at": "end", "play": "noise.wav", "sync": "end"}], duration=3)[-RATE:], studio.noise)
    same(studio.left([{"play": "noise.wav", "from": "end - 0.25"}], declick=0), studio.noise[-RATE // 4:])
    assert "logo" in studio.refusal([{"play": "noise.wav", "to": "logo"}], markers={"logo": 0.5})


def test_the_missing_end_of_a_file_is_an_error_if_it_would_play(studio):
    studio.write("half.wav", studio.bytes("level.wav")[:8 * RATE])
    assert '"to"' in studio.refusal([{"play": "half.wav"}])
    assert studio.report([{"play": "half.wav", "to": 1}], "--strict")["notes"]
    assert studio.report([{"play": "half.wav"}], "--strict", duration=1)["notes"]


@pytest.mark.parametrize("name", ["four.wav", "four.mkv"])
def test_a_channel_with_no_speaker_is_not_dropped(studio, name):
    four = studio.clip("four.wav", np.stack([sine(hz, 0.2, 0.1) for hz in (200, 300, 400, 500)], 1))
    studio.ffmpeg("-guess_layout_max", 0, "-i", "four.wav", "-c:a", "pcm_f32le", "four.mkv")
    assert "use_channels" in studio.refusal([{"play": name}])
    same(studio.render([{"play": name, "use_channels": [3, 2]}]), four[:, [3, 2]])


def test_other_ways_into_a_missing_end(studio):
    studio.write("half.wav", studio.bytes("level.wav")[:8 * RATE])
    assert '"to"' in studio.refusal([{"play": "half.wav"}], duration=1.5, buses={"effects": {"pitch": 2}})
    assert '"to"' in studio.refusal([{"at": 3, "play": "half.wav", "sync": "end", "for": 1}])
    studio.ffmpeg("-i", "level.wav", "whole.caf")
    assert '"to"' in studio.refusal([{"play": studio.write("half.caf", studio.bytes("whole.caf")[:4 * RATE])}])
