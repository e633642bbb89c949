"""What the effects' descriptors give a user, and distortion, by measurement."""

import json

import numpy as np
import pytest
from studio import RATE, level_db, near, noise, same, sine


def distorted(studio, samples, rate=RATE, **parameters):
    """The left side, at the level at which it left the effect."""
    studio.clip("in.wav", np.column_stack([samples, samples]), rate)
    event = {"play": "in.wav", "gain": 0.25, "effects": [{"type": "distortion", **parameters}]}
    return 4 * studio.left([event], rate=rate)


def aliases_db(second, hz):
    """The power below 16 kHz that is not at a harmonic, against that which is."""
    power = np.abs(np.fft.rfft(second))[:16_000] ** 2
    harmonic = np.arange(len(power)) % hz == 0
    return 10 * np.log10(power[~harmonic].sum() / power[harmonic].sum())


@pytest.mark.parametrize("shape, bound", [("soft", -100), ("hard", -70)])
@pytest.mark.parametrize("rate, hz", [(8000, 1167), (44_100, 7001), (48_000, 7001), (96_000, 7001), (384_000, 7001)])
def test_distortion_keeps_its_aliases_down_at_any_rate(studio, rate, hz, shape, bound):
    out = distorted(studio, sine(hz, 1.25, rate=rate), rate, shape=shape)
    assert aliases_db(out[rate // 8:][:rate], hz) < bound


def test_hard_distortion_gives_a_low_note_the_harmonics_of_a_clipped_sine(studio):
    tone = sine(200, 1.25)
    expected, made = (np.abs(np.fft.rfft(out[RATE // 8:][:RATE]))[200:1200:200] / (RATE / 2)
                      for out in (np.clip(tone * 10 ** (12 / 20), -1, 1), distorted(studio, tone, shape="hard")))
    assert expected[2] > 0.1
    near(made, expected, 0.001)


@pytest.mark.parametrize("mix", [0.25, 0.5, 1])
def test_dry_and_wet_make_no_comb(studio, mix):
    out = distorted(studio, np.array([0.01]), shape="hard", drive_db=0, mix=mix)
    near(np.abs(np.fft.rfft(out, 4800))[:2100] / 0.01, 1, 0.001)


def test_distortion_has_no_look_ahead_and_its_tail_is_whole(studio):
    out = distorted(studio, np.append(np.zeros(100), 0.5), drive_db=60)
    assert not out[:100].any() and np.abs(out[100:106]).max() > 0.5
    assert len(out) == 101 + 402 and level_db(out[-8:]) < -90


def test_a_mix_of_0_leaves_the_bits_alone(studio):
    samples = noise(0.1).astype("f4")
    same(distorted(studio, samples, mix=0), samples)


def test_distortion_gives_the_same_bits_everywhere(studio):
    effects = [{"type": "distortion", "mix": 0.6}]
    events = [{"play": "noise.wav", "to": 0.1, "at": at, "bus": "dirty"} for at in (0, 0.2003)]
    studio.same_everywhere([*events, {"play": "noise.wav", "to": 0.3, "gain": 0.1, "effects": effects}],
                           buses={"dirty": {"gain": 0.25, "effects": effects}}, duration=0.4)


def test_the_defaults_in_the_schema_are_those_that_play(studio):
    for effect in json.loads(studio.run("schema"))["definitions"]["effect"]["anyOf"]:
        fields = effect["properties"]
        bare = {"type": fields["type"]["anyOf"][0]["anyOf"][0]["enum"][0]}
        if "file" in fields:
            bare["file"] = "noise.wav"
        said = {key: field["description"].rpartition("(")[2][:-2] for key, field in fields.items()
                if field["description"].endswith(").")}
        spelled = {key: json.loads(text) if text in ("true", "false") or not text.isalpha() else text
                   for key, text in said.items()}
        plain, full = (studio.render([{"play": "noise.wav", "effects": [{**bare, **more}]}], duration=0.6)
                       for more in ({}, spelled))
        assert len(spelled) > 1 or bare["type"] == "eq"
        same(full, plain)


def test_an_effect_for_voices_is_refused_on_a_bus(studio):
    said = studio.refusal([{"play": "click.wav"}], master={"effects": [{"type": "pitch_shift"}]})
    assert 'pitch_shift is for voices only; a bus has a "pitch"' in said
