"""A master with no limiter turns overs down, and limited stems follow the master."""

import numpy as np
import pytest
from studio import RATE, between, frames, level_db, measures_cost, near, noise, same, sine

PARTS = [{"tone": "saw", "hz": 110, "gain": 0.5, "for": 1, "bus": "music"},
         {"at": 0.3, "play": "noise.wav", "gain": 3, "for": 0.4, "bus": "dialog"}]


def stems_sum(studio):
    return sum(studio.read(path) for path in (studio.folder / "stems").glob("*.wav"))


@pytest.mark.parametrize("hz", [50, 997, 15_000])
def test_a_steady_tone_gets_a_steady_gain(studio, hz):
    loud = studio.clip("loud.wav", sine(hz, 1, 3))
    out = between(studio.left([{"play": "loud.wav"}]), 0.2, 0.8)
    near(out, between(loud, 0.2, 0.8) * 10 ** (-0.1 / 20) / np.abs(loud).max(), 1e-3)


@pytest.mark.parametrize("seed, rate, channels", [(1, 8000, 1), (2, 44_100, 2), (3, 48_000, "5.1"), (4, 384_000, 2)])
def test_only_the_tenth_of_a_second_round_an_over_changes(studio, seed, rate, channels):
    chance = np.random.default_rng(seed)
    sound = noise(1, 0.5, seed, rate=rate)
    overs = chance.integers(0, rate, 4)
    sound[overs] = chance.uniform(1.001, 100, 4) * chance.choice([-1, 1], 4)
    sound = studio.clip("spiky.wav", sound, rate)
    report = studio.report([{"play": "spiky.wav"}], rate=rate, channels=channels)
    out = studio.read("out.wav")[:, 0]
    assert report["clipped_samples"] == 0 and np.abs(out).max() < 0.99
    after_over = np.flatnonzero(out != sound)[:, None] - overs
    assert ((after_over >= -frames(0.002, rate)) & (after_over <= frames(0.1, rate))).any(axis=1).all()


def test_the_warning_says_where_and_how_far(studio):
    events = [{"at": 1, "play": "click.wav", "gain": 3}, {"at": 2.5, "play": "click.wav", "gain": 8}]
    assert "12.04 dB over full scale at 2.500 s (first at 1.000 s)" in studio.warning(events)
    studio.render(events, "--live", "--device", "null", "--from", 2.4)
    assert "12.04 dB over full scale at 2.500 s," in studio.messages
    assert not studio.report(events, "--from", 1.01, "--to", 2.499)["warnings"]


def test_full_scale_is_no_over_and_a_null_limiter_clips(studio):
    same(studio.left([{"play": "level.wav", "gain": 2}], "--strict"), 1)
    assert studio.report([{"play": "level.wav", "gain": 3}], master={"limiter": None})["clipped_samples"] == 8 * RATE


def test_a_range_that_starts_in_a_release_has_the_same_bits(studio):
    studio.same_everywhere([{"play": "noise.wav"}, {"at": 0.43, "play": "click.wav", "gain": 9},
                            {"at": 0.7501, "play": "click.wav", "gain": 5}])


@measures_cost
def test_a_late_range_stays_cheap(studio):
    scene = studio.scene([{"play": "noise.wav", "loop": True, "pitch": 1.01, "gain": 9}], duration="99:00:00")
    assert studio.cost("hash", scene, "--from", "98:59:59")[0] < 5


@pytest.mark.parametrize("master", [
    {},
    {"highpass": [[0, 100], [1, 900]], "lowpass": 5000, "gain": 2},
    {"effects": [{"type": "gate", "threshold_db": -3}, {"type": "eq", "bands": [{"hz": 900, "gain_db": 6}]},
                 {"type": "compressor", "threshold_db": [[0, -6], [1, -30]]}], "limiter": {"ceiling_db": -9}},
    {"effects": [{"type": "compressor", "by": "dialog", "threshold_db": -20}], "loudness": -14},
], ids=["guard", "filters", "dynamics", "sidechain"])
@pytest.mark.parametrize("channels", [2, "5.1"])
def test_limited_stems_add_up_to_the_mix(studio, master, channels):
    change = {"at": 0.8, "set": "master", "effects": [{"type": "compressor", "threshold_db": -25}]}
    mix = studio.render([*PARTS, change], "--stems", "stems", "--stems-limited", "--block", 999, master=master,
                        channels=channels)
    assert level_db(stems_sum(studio) - mix) < level_db(mix) - 90


def test_limited_stems_name_an_effect_that_they_cannot_follow(studio):
    events = [*PARTS, {"at": 0.5, "set": "master", "effects": [{"type": "distortion"}]}]
    assert "distortion" in studio.refusal(events, "--stems", "stems", "--stems-limited")
    for key in ("soft_limit", "lfe"):
        assert key in studio.refusal(PARTS, "--stems", "stems", "--stems-limited", master={key: 0.5}, channels="5.1")
