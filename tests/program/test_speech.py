"""Preparing a clip: trim, tempo, fit, loudness and bus defaults; and ducking by the words in a recording."""

import json

import numpy as np
import pytest
from studio import (RATE, between, first_sound, largest_step, level_db, measures_cost, near, noise, pitch_hz, same,
                    silence, sine)

ECHO = [{"type": "echo", "time": 0.25, "feedback": 0, "mix": 0.5}]


@pytest.mark.parametrize("stretch", ["speech", "music"])
@pytest.mark.parametrize("tempo, transpose", [(0.25, 1), (1.3, 1), (4, 1), (1, 1.5), (0.8, 0.5)])
def test_tempo_and_transposition_are_independent(studio, stretch, tempo, transpose):
    studio.clip("tone.wav", sine(300, 1, rate=24_000), 24_000)
    out = studio.left([{"play": "tone.wav", "tempo": tempo, "transpose": transpose, "stretch": stretch}])
    assert len(out) == 2 * round(24_000 / tempo)
    near(pitch_hz(out), 300 * transpose, 1)
    near(level_db(out), -9.03, 0.5)


def test_the_method_follows_the_bus(studio):
    def render(**voice):
        return studio.left([{"play": "noise.wav", "tempo": 1.2} | voice], buses={"guest": {"parent": "dialog"}})

    same(render(bus="guest"), render(stretch="speech"))
    same(render(), render(stretch="music"))
    assert not np.array_equal(render(), render(bus="dialog"))
    same(render(tempo=1), studio.noise)


@pytest.mark.parametrize("seed", range(8))
def test_fit_ends_on_its_frame(studio, seed):
    random = np.random.default_rng(seed)
    rate = int(random.choice([8000, 22_050, 44_100, 48_000, 192_000]))
    studio.clip("line.wav", sine(200, 0.5, rate=rate), rate)
    pitch, end = float(random.choice([1, 1.1])), int(random.integers(20_000, 23_000))
    voice = {"at": "4000smp", "play": "line.wav", "id": "a", "fit": "next", "pitch": pitch, "tempo_range": [0.5, 2]}
    voice |= [{}, {"sync": 0.05}, {"effects": ECHO}, {"reverse": True}][seed // 2]
    events = [voice, {"at": "a.end", "play": "click.wav"}]
    cues = studio.report(events, "--strict", markers={"next": f"{end}smp"})["cues"]
    assert cues[1]["start"] == end and ("effects" in voice or cues[0]["end"] == end)


def test_fit_keeps_to_its_range(studio):
    def fit(time, **more):
        report = studio.report([{"play": "noise.wav", "fit": time} | more])
        return report["frames"] / RATE, report["warnings"]

    assert fit(0.8) == (0.8, []) and fit(2) == (1, []) and fit(2, tempo_range=[0.8, 1]) == (1.25, [])
    assert "0.167 s" in fit(0.5)[1][0] and "0.667 s" in fit(0)[1][0] and "1.667 s" in fit(-1)[1][0]


@pytest.mark.parametrize("voice, cause", [
    ({"fit": 1, "tempo": 1.1}, "only one"), ({"fit": 1, "loop": True}, "loop"),
    ({"fit": 1, "pitch": [[0, 1]]}, "fixed"),
    ({"fit": "m", "every": 1, "count": 2}, "repeats"), ({"tempo_range": [2, 1]}, "slowest"), ({"tempo": 5}, "0.25"),
    ({"transpose": "+13st"}, "+12st"), ({"trim": -40}, "threshold_db"), ({"fit": "a.end", "id": "a"}, "cycle"),
])
def test_what_cannot_be_prepared(studio, voice, cause):
    assert cause in studio.refusal([{"play": "noise.wav"} | voice], markers={"m": 2})


def test_an_int16_scene_takes_no_preparation(studio):
    studio.clip("short.wav", [0.5], subtype="PCM_16")
    assert "int16" in studio.refusal([{"play": "short.wav", "trim": True}], arithmetic="int16")
    assert "int16" in studio.refusal([], arithmetic="int16", buses={"dialog": {"defaults": {"loudness": -20}}})


@pytest.mark.parametrize("stretch", ["speech", "music"])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_stretched_loop_has_its_period_and_no_seam(studio, stretch, reverse):
    studio.clip("cycle.wav", sine(100, 0.5))
    voice = {"play": "cycle.wav", "loop": True, "tempo": 1.25, "stretch": stretch, "reverse": reverse}
    out = studio.left([voice], duration=3)
    same(between(out, 1.5, 1.9), between(out, 1.9, 2.3))
    assert largest_step(out[480:]) < 0.012


def test_sync_follows_its_place_in_the_file(studio):
    studio.clip("late.wav", np.concatenate([silence(1), sine(1000, 1)]))
    out = studio.left([{"at": 2, "play": "late.wav", "sync": 0.5, "trim": True, "tempo": 2}])
    near(first_sound(out), 2.25, 0.015)


@pytest.mark.parametrize("samples", [[0.5], np.zeros(100), np.full(5000, 0.5), []])
@pytest.mark.parametrize("stretch", ["speech", "music"])
def test_clips_too_small_or_plain_to_analyse(studio, samples, stretch):
    studio.clip("odd.wav", samples)
    voice = {"play": "odd.wav", "tempo": 0.5, "trim": True, "stretch": stretch, "effects": [{"type": "denoise"}]}
    out = studio.left([voice], duration=0.5)
    assert np.abs(out).max() < 0.75 and not out[2 * len(samples):].any()


def test_trim_keeps_the_pad_and_does_not_click(studio):
    studio.clip("padded.wav", np.concatenate([np.full(24_000, 0.004), np.full(9600, 0.5), np.full(24_000, 0.004)]))
    out = studio.left([{"play": "padded.wav", "trim": True}])
    assert len(out) == 9600 + 2 * 960 and out[0] == 0 and abs(out[-1]) < 1e-6
    near(out[240:960], 0.004)
    assert largest_step(studio.left([{"play": "padded.wav", "trim": {"pad": 0}}])) < 0.004
    assert len(studio.left([{"play": "padded.wav", "trim": {"threshold_db": -45}}])) == 57_600


@pytest.mark.parametrize("channels, rate, gain, seconds",
                         [(1, 8000, 1e-5, 1), (2, 96_000, 0.9, 1), (1, RATE, 0.1, 0.05)])
def test_a_clips_loudness(studio, channels, rate, gain, seconds):
    """A sine of 997 Hz on both sides has the loudness of its peak."""
    studio.clip("line.wav", np.tile(sine(997, seconds, gain, rate)[:, None], channels), rate)
    near(level_db(studio.left([{"play": "line.wav", "loudness": -20, "gain": "-3dB"}])), -26.01, 0.15)


def test_loudness_is_gated_and_silence_is_left_alone(studio):
    studio.clip("line.wav", np.concatenate([sine(997, 4), silence(4)]))
    near(level_db(between(studio.left([{"play": "line.wav", "loudness": -20}]), 0, 4)), -23.01, 0.2)
    studio.clip("nothing.wav", silence(1))
    report = studio.report([{"play": "click.wav"}, {"play": "nothing.wav", "loudness": -20}])
    assert "/events/1" in report["warnings"][0]


def test_the_nearest_default_wins_and_is_never_multiplied(studio):
    buses = {"dialog": {"defaults": {"gain": 0.5, "pan": 1, "tempo": 2, "hz": 100}},
             "guest": {"parent": "dialog", "defaults": {"gain": 0.25, "fit": 0.8}}}

    def same_as(voice, plain):
        sounds = {"s": {"file": "noise.wav", "gain": 0.1, "bus": "guest", "resample": "sinc"}}
        same(studio.render([voice], buses=buses, sounds=sounds), studio.render([plain | {"bus": "dialog"}]))

    same_as({"play": "noise.wav", "bus": "dialog"}, {"play": "noise.wav", "gain": 0.5, "pan": 1, "tempo": 2})
    same_as({"play": "noise.wav", "bus": "guest"}, {"play": "noise.wav", "gain": 0.25, "pan": 1, "fit": 0.8})
    same_as({"play": "s", "tempo": 1, "pan": 0}, {"play": "noise.wav", "gain": 0.1})
    same_as({"tone": "sine", "for": 1, "bus": "guest"}, {"tone": "sine", "for": 1, "gain": 0.25, "pan": 1, "hz": 100})
    assert "/buses/music/defaults/tempo" in studio.refusal([], buses={"music": {"defaults": {"tempo": 9}}})
    assert "/buses/music/defaults/id" in studio.refusal([], buses={"music": {"defaults": {"id": "a"}}})


def dip(studio, events, **duck):
    """When the music, alone on the left, is down and up again."""
    duck = {"threshold_db": -40, "depth_db": 6, "attack": 0, "release": 0, "hold": 0} | duck
    music = studio.left([{"music": "level.wav"}, *events], buses={"music": {"duck": duck}}, duration=4)
    return np.flatnonzero(np.diff(music < 0.4, prepend=False)) / RATE


@pytest.mark.parametrize("voice, duck, expected", [
    ({}, {}, [1.5, 2]),
    ({"gain": 0.001}, {"lookahead": 0.2, "hold": 0.3}, [1.3, 2.3]),
    ({"pitch": 2}, {"lookahead": 0.2}, [0.8, 1.25]),
    ({"from": 0.9}, {"lookahead": 0.3}, [0.3, 1.1]),
    ({"from": 1}, {"lookahead": 0.3}, [0.2, 1]),
    ({"reverse": True}, {}, [1, 1.5]),
    ({"from": 0.5, "loop": True, "for": 3}, {}, [1, 1.5, 2.5, 3]),
    ({"loudness": -60}, {}, []),
])
def test_a_duck_follows_the_words(studio, voice, duck, expected):
    words = np.concatenate([noise(1, 0.001, rate=32_000), sine(300, 0.5, rate=32_000), silence(0.5, 32_000)])
    studio.clip("talk.wav", np.stack([0 * words, words], 1), 32_000)
    near(dip(studio, [{"at": 0.5, "play": "talk.wav", "bus": "dialog", "use_channels": [0, 1]} | voice], **duck),
         expected, 0.001)


def test_a_tone_ducks_throughout(studio):
    near(dip(studio, [{"at": 1, "tone": "sine", "gain": 0, "for": 1, "bus": "dialog"}], lookahead=0.1), [0.9, 2], 0.001)


def test_prepared_speech_has_the_same_bits_everywhere(studio):
    studio.clip("talk.wav", np.concatenate([silence(0.1), noise(0.2), noise(0.3, 0.001), noise(0.2)]))
    effects = [{"type": "denoise"}, {"type": "gate"}, {"type": "deesser"}]
    buses = {"dialog": {"defaults": {"trim": True, "loudness": -20, "effects": effects}},
             "music": {"duck": {"threshold_db": -45, "lookahead": 0.03, "attack": 0.02, "release": 0.05}}}
    studio.same_everywhere([{"play": "talk.wav", "bus": "dialog", "fit": 0.6, "at": 0.1},
                            {"music": "noise.wav", "tempo": 1.13, "transpose": "-3st"}], buses=buses, duration=0.8)


def test_a_control_event_is_prepared_and_its_record_replays(studio):
    line = {"play": "noise.wav", "bus": "dialog", "fit": 0.4, "tempo_range": [1, 3], "loudness": -20}
    studio.write("events.jsonl", json.dumps(line))
    played = studio.render([{"music": "level.wav"}], "--live", "--device", "null", "--control", "events.jsonl",
                           "--record", "record.json", duration=1, buses={"music": {"duck": {"threshold_db": -40}}})
    studio.run("record.json", "-o", "again.wav", "--format", "f32")
    same(studio.read("again.wav"), played)
    assert played.min() < 0.3


@measures_cost
def test_a_long_recording_takes_little_memory(studio):
    studio.clip("long.wav", np.resize(studio.noise, 900 * RATE), subtype="PCM_16")
    events = [{"play": "long.wav", "bus": "dialog", "trim": True, "tempo": 1.1, "loudness": -20}]
    assert studio.cost("hash", studio.scene(events))[1] < 128


def test_a_tail_does_not_dilute_a_short_clips_loudness(studio):
    studio.fields = {"declick": 0}
    voice = {"play": "noise.wav", "to": 0.05, "loudness": -20}
    near(studio.left([voice | {"effects": [{"type": "reverb", "mix": 1e-6}]}])[:2400], studio.left([voice]), 1e-4)


def test_a_loop_that_starts_in_a_pause_is_not_silent(studio):
    studio.clip("word.wav", np.concatenate([sine(997, 0.5), silence(0.5)]))
    voice = {"play": "word.wav", "from": 0.6, "loop": {"start": 0}, "for": 2, "loudness": -30}
    assert 0.02 < studio.left([voice], "--strict").max() < 0.06


@pytest.mark.parametrize("reverse", [False, True])
def test_a_trimmed_loop_does_not_click(studio, reverse):
    studio.clip("slope.wav", np.concatenate([silence(0.1), np.linspace(0.1, 0.5, 9600), silence(0.1)]))
    out = studio.left([{"play": "slope.wav", "trim": {"pad": 0}, "loop": True, "reverse": reverse}], duration=1,
                      declick=0)
    assert abs(out[0]) < 1e-3 and largest_step(out) < 0.004


def test_fit_pads_what_a_low_pitch_cannot_reach(studio):
    events = [{"play": "noise.wav", "pitch": 0.77, "fit": "30001smp", "tempo_range": [1, 4], "id": "a"},
              {"at": "a.end", "play": "click.wav"}]
    assert studio.report(events)["cues"][1]["start"] == 30_001


def test_defaults_that_do_not_fit_are_passed_over(studio):
    voice = {"play": "noise.wav", "loop": True, "for": 1, "pan": -1}
    defaults = {"fit": 0.8, "velocity": [1, 0, 0], "position": [1, 0, 0]}
    same(studio.render([voice], buses={"effects": {"defaults": defaults}}), studio.render([voice]))
    assert "mono or stereo" in studio.refusal([], arithmetic="int16", channels="5.1")
