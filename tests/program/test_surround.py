"""Voices, clips and buses in 5.1 and 7.1."""

import numpy as np
import pytest
from studio import RATE, between, largest_step, level_db, near, noise, same, sine

HALF = 0.5**0.5
SPEAKERS = {"5.1": [-30, 30, 0, None, -110, 110], "7.1": [-30, 30, 0, None, -150, 150, -90, 90]}
FOLD = np.array([[1, 0], [0, 1], [HALF, HALF], [0, 0], [HALF, 0], [0, HALF]])


def gains_at(degrees, layout):
    """Equal power between the two nearest speakers."""
    ring = sorted(((at - degrees) % 360, channel) for channel, at in enumerate(SPEAKERS[layout]) if at is not None)
    (ahead, one), (behind, other) = ring[0], ring[-1]
    angle = np.pi / 2 * ahead / (ahead + 360 - behind)
    gains = np.zeros(len(SPEAKERS[layout]))
    gains[[one, other]] = np.cos(angle), np.sin(angle)
    return gains


@pytest.mark.parametrize("layout", SPEAKERS)
def test_an_azimuth_moves_round_the_ring(studio, layout):
    out = studio.render([{"play": "level.wav", "azimuth": [[0, -200], [2, 200]]}], "--to", 2, channels=layout)
    for frame in range(0, 2 * RATE, 1001):
        near(out[frame], 0.5 * gains_at(-200 + 200 * frame / RATE, layout), 2e-3)
    assert largest_step(out) < 2e-4


@pytest.mark.parametrize("azimuth", [0, 17, 110, 180, 645])
def test_stereo_has_the_fold_down_of_5_1(studio, azimuth):
    near(studio.render([{"play": "click.wav", "azimuth": azimuth}])[0], 0.5 * gains_at(azimuth, "5.1") @ FOLD)


def test_a_stereo_clips_sides_lie_either_way(studio):
    sides = studio.clip("sides.wav", [[0.5, 0.25]])[0]
    near(studio.render([{"play": "sides.wav", "azimuth": 0}], channels="5.1")[0], [*sides, 0, 0, 0, 0])
    out = studio.render([{"play": "sides.wav", "azimuth": 180, "spread": 60}], channels="7.1")[0]
    near(out, sides[0] * gains_at(120, "7.1") + sides[1] * gains_at(240, "7.1"))


@pytest.mark.parametrize("position, listener, azimuth", [
    ([0, 0, -2], {}, 0), ([2, 0, 0], {}, 90), ([-1, 0, 3**0.5], {}, -150), ([0, 2, 0], {"up": [0, 0, 5]}, 0),
    ([2, 0, 0], {"right": [0, 0, 1]}, 0),
])
def test_a_position_pans_round_the_ring(studio, position, listener, azimuth):
    out = studio.render([{"play": "click.wav", "position": position}], channels="7.1", listener=listener)
    near(out[0], 0.25 * gains_at(azimuth, "7.1"))


@pytest.mark.parametrize("voice, change", [
    ({"position": [[0, [-1, 0, 1]], [0.2, [1, 0, 1]]], "doppler": False}, {"gain": 1}),
    ({"pan": 0.5}, {"azimuth": 120}), ({}, {"position": [1, 0, 1]}), ({"azimuth": 90}, {"position": [-1, 0, 0]}),
    ({"azimuth": 170}, {"azimuth": 190, "over": 0.1}),
])
def test_no_move_clicks(studio, voice, change):
    events = [{"play": "level.wav", "id": "v"} | voice, {"at": 0.1, "set": "v"} | change]
    assert largest_step(studio.render(events, channels="5.1", duration=0.3)) < 0.008


@pytest.fixture
def six(studio):
    samples = studio.clip("plain.wav", noise(0.5, channels=6))
    studio.ffmpeg("-channel_layout", "5.1", "-i", "plain.wav", "-c:a", "pcm_f32le", "six.wav")
    return samples


def test_a_surround_clip_keeps_its_channels(studio, six):
    same(studio.render([{"play": "six.wav"}], channels="5.1"), six)
    same(studio.render([{"play": "six.wav", "reverse": True}], channels="7.1")[::-1, [0, 1, 2, 3, 6, 7]], six)
    near(studio.render([{"play": "six.wav", "pan": 1}], channels="5.1"), six * [0, 2 * HALF, 1, 1, 0, 2 * HALF])
    near(studio.render([{"play": "six.wav", "azimuth": 0}], channels="5.1")[:, :2], six @ FOLD, 1e-4)


def test_a_surround_clip_is_prepared_as_one(studio, six):
    out = studio.render([{"play": "six.wav", "loudness": -23}], channels="5.1")
    near(out, six * out[0, 0] / six[0, 0])
    near(studio.loudness()[0], -23, 0.11)
    assert studio.render([{"play": "six.wav", "tempo": 2}], channels="5.1").shape == (12_000, 6)


def test_a_sound_may_mix_stereo_and_surround_files(studio, six):
    sounds = {"s": {"file": ["six.wav", "click.wav"]}}
    out = studio.render([{"play": "s", "every": 0.5, "count": 2}], sounds=sounds, channels="5.1", duration=1)
    near(out.sum(0), six.sum(0) + [0.5, 0.5, 0, 0, 0, 0], 1e-3)


def test_a_bus_treats_every_channel_alike(studio, six):
    buses = {"effects": {"lowpass": [[0, 300], [0.5, 3000]], "gain": 0.5, "sends": {"music": [[0, 0], [1, 1]]}}}
    out = studio.render([{"play": "six.wav"}], channels="5.1", buses=buses)
    for pair in (0, 2, 4):
        same(out[:, pair:pair + 2], studio.render([{"play": "six.wav", "use_channels": [pair, pair + 1]}], buses=buses))


def test_a_duck_by_level_hears_the_centre(studio):
    events = [{"music": "level.wav"}, {"play": "level.wav", "azimuth": 0, "bus": "dialog"}]
    assert studio.render(events, channels="5.1", buses={"music": {"duck": {"mode": "peak"}}})[-1, 0] < 0.4


@pytest.mark.parametrize("hz", [30, 120, 480])
def test_the_lfe_feed_is_a_butterworth_low_pass(studio, hz):
    studio.clip("tone.wav", sine(hz, 1))
    out = studio.render([{"play": "tone.wav", "azimuth": 0}], channels="5.1", buses={"effects": {"lfe": "-6dB"}})
    near(level_db(between(out[:, 3], 0.5, 1)), -9.03 - 3.01 - 6 - 10 * np.log10(1 + (hz / 120)**8), 0.05)


def test_surround_has_the_same_bits_everywhere(studio, six):
    events = [{"play": "noise.wav", "azimuth": [[0, -180], [0.31, 50], [0.7, 400]], "id": "a", "sends": {"music": 0.5}},
              {"at": 0.41, "set": "a", "azimuth": 10, "over": 0.05},
              {"at": 0.1, "play": "six.wav", "pitch": 1.1, "fade_in": 0.1, "effects": [{"type": "compressor"}]},
              {"at": 0.3, "tone": "saw", "gain": 0.1, "bus": "dialog", "position": [[0, [3, 0, 2]], [1, [-3, 0, 2]]]}]
    buses = {"effects": {"lfe": [[0, 0], [0.5, 1]], "highpass": 60}, "music": {"effects": [{"type": "reverb"}]}}
    studio.same_everywhere(events, channels="7.1", duration=0.8, buses=buses, master={"limiter": {}})
