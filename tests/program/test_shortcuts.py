"""The quick paths (look-ahead convolution, cached copies, flat voices, event shapes) against the careful ones."""

import json

import numpy as np
import pytest
from studio import frames, level_db, noise, same, silence


def convolution(signal, taps):
    size = len(signal) + len(taps) - 1
    return np.fft.irfft(np.fft.rfft(signal, 2 * size) * np.fft.rfft(taps, 2 * size))[:size]


def room(studio, seconds, **more):
    taps = studio.clip("room.wav", noise(seconds, 0.01, seed=5, channels=2))
    return taps, {"type": "convolution", "file": "room.wav", "mix": 1, "normalize": False, **more}


@pytest.mark.parametrize("seconds", [0.001, 0.05, 0.4, 1.1])
@pytest.mark.parametrize("realtime", [False, True])
def test_a_convolution_is_one_with_or_without_look_ahead(studio, seconds, realtime):
    taps, effect = room(studio, seconds, realtime=realtime)
    out = studio.render([{"at": 0.3, "play": "noise.wav"}], buses={"effects": {"effects": [effect]}})
    assert not out[:frames(0.3)].any()
    for side in (0, 1):
        expected = convolution(studio.noise, taps[:, side])
        assert level_db(out[frames(0.3):, side] - expected) < level_db(expected) - 120


def test_a_convolution_that_looks_ahead_has_the_same_bits_everywhere(studio):
    _, effect = room(studio, 0.8)
    events = [{"at": 0.1, "play": "noise.wav", "for": 0.3}, {"at": 1.6, "play": "noise.wav", "for": 0.2},
              {"at": 1.7, "set": "effects", "gain": 0.5}]
    out = studio.same_everywhere(events, buses={"effects": {"effects": [effect]}})
    assert not out[frames(1.21):frames(1.6)].any()


def test_the_copies_that_pitched_voices_share_change_no_bit(studio):
    """One voice reads a copy that is made as it goes, and many read a cached one."""
    studio.clip("hit.wav", np.concatenate([noise(0.1, channels=2), np.c_[silence(0.01), silence(0.01)]]))
    for pitch in (0.7, 1.02, 1.3, 2.9):
        hit = {"play": "hit.wav", "pitch": pitch}
        alone = studio.render([hit])
        many = studio.render([{**hit, "every": 0.25, "count": 20}])
        same(many[:len(alone)], alone)


@pytest.mark.parametrize("resample", ["linear", "cubic", "sinc"])
def test_a_plain_voice_sounds_as_a_named_one_whatever_befalls_it(studio, resample):
    random = np.random.default_rng(3)
    hits = [{"at": round(at, 4), "play": "hit", "to": 0.2, "resample": resample, "gain": 0.1,
             "pan": round(random.uniform(-1, 1), 3), "pitch": round(random.uniform(0.5, 2), 3)}
            for at in random.uniform(0, 1.5, 200)]
    moves = [{"at": 0.4, "set": "effects", "pitch": 1.2, "over": 0.1}, {"at": 0.9, "stop": "effects", "fade": 0.05}]
    named = [{**hit, "id": f"v{number}"} for number, hit in enumerate(hits)]
    fields = {"declick": 0, "sounds": {"hit": {"file": "noise.wav", "max_voices": 12}}}
    same(studio.same_everywhere(hits + moves, live=False, **fields), studio.render(named + moves, **fields))


@pytest.mark.parametrize("key, value", [("gain", "loud"), ("pan", 3), ("pitch", 0), ("at", -1)])
def test_a_fault_in_the_last_of_many_like_events_is_found(studio, key, value):
    events = [{"at": n / 100, "play": "click.wav", "gain": 0.5, "pan": 0.1, "pitch": 1.1} for n in range(100)]
    events[-1][key] = value
    assert f"/events/99/{key}" in studio.refusal(events)


@pytest.mark.parametrize("text", ["1.", "01", "1e", "-", ".5", "+1", "tru", '"a\\x"', '"a', "[1,]", "1 2"])
def test_what_is_not_json_is_refused(studio, text):
    with pytest.raises(json.JSONDecodeError):
        json.loads(text)
    studio.run("check", studio.write("s.json", '{"events": [], "seed": ' + text + "}"), status=2)
    assert "s.json:1" in studio.messages
