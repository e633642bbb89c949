"""Effects and sends that move, key inputs, and impulse responses as files."""

import numpy as np
import pytest
from studio import RATE, between, level_db, near, noise, same, sine

DRY_ECHO = {"type": "echo", "time": 10, "id": "fx", "mix": 0}  # Until its first repeat, it is a gain of 1 - mix.


def on_bus(*effects, **more):
    return {"buses": {"effects": {"effects": list(effects)}} | more}


def test_keys_and_sets_move_a_parameter_alike(studio):
    level = [{"play": "level.wav"}]
    keyed = studio.left(level, duration=2, **on_bus(DRY_ECHO | {"mix": [[0.5, 0], [1.5, 1]]}))
    near(keyed, 0.5 * np.interp(np.arange(2 * RATE), [RATE / 2, 1.5 * RATE], [1, 0]), 1e-4)
    for move in ({"mix": 1, "over": 1}, {"mix": [[0, 0], [1, 1]]}):
        same(studio.left([*level, {"at": 0.5, "set": "fx"} | move], duration=2, **on_bus(DRY_ECHO)), keyed)


def test_an_id_alone_changes_nothing(studio):
    def render(**more):
        return studio.render([{"play": "noise.wav"}], **on_bus({"type": "reverb", "decay": 0.3} | more))

    near(render(id="room"), render())


def test_a_tail_that_has_been_made_longer_is_not_cut(studio):
    events = [{"play": "click.wav"}, {"at": 0.01, "set": "fx", "feedback": 0.8}]
    out = studio.left(events, **on_bus({"type": "echo", "id": "fx", "time": 0.05, "feedback": 0.1}))
    assert 0 < np.abs(out[-4800:]).max() < 1e-4 and len(out) > 2 * RATE


def test_a_set_finds_the_effect_that_the_bus_has_then(studio):
    events = [{"play": "level.wav"}, {"at": 0.1, "set": "fx", "mix": 1},
              {"at": 0.2, "set": "effects", "effects": [DRY_ECHO]}, {"at": 0.3, "set": "fx", "mix": 0.5}]
    near(studio.left(events, duration=0.4)[[7200, 12_000, 16_800]], [0.5, 0.5, 0.25])


@pytest.mark.parametrize("events, effects, cause", [
    ([{"set": "fx", "drive_db": 3}], [DRY_ECHO], 'echo has no "drive_db"'),
    ([{"set": "fx", "feedback": -0.5}], [DRY_ECHO], "out of range"),
    ([{"set": "fx", "gain": 1}], [DRY_ECHO], "does not apply"),
    ([{"stop": "fx"}], [DRY_ECHO], "only be set"),
    ([{"play": "click.wav", "id": "fx"}], [DRY_ECHO], "is taken"),
    ([{"set": "music", "effects": [DRY_ECHO]}], [DRY_ECHO], "another bus"),
    ([], [DRY_ECHO, DRY_ECHO], "has that id"),
    ([], [{"type": "echo", "time": [[0, 1]]}], "a time"),
    ([], [{"type": "echo", "mix": [[0, 0], [1, 1, "exponential"]]}], "exponential"),
    ([{"play": "click.wav", "effects": [{"type": "echo", "mix": [[0, 1]]}]}], [], "takes keyframes"),
    ([{"play": "click.wav", "effects": [{"type": "gate", "by": "music"}]}], [], "on a bus"),
    ([], [{"type": "gate", "by": "effects"}], "cycle"),
    ([], [{"type": "gate", "by": "master"}], "cycle"),
    ([{"at": 1, "set": "music", "effects": [{"type": "gate", "by": "effects"}]}],
     [{"type": "gate", "by": "music"}], "cycle"),
    ([], [{"type": "convolution"}], 'needs a "file"'),
    ([], [{"type": "convolution", "file": "gone.wav"}], "gone.wav"),
])
def test_what_cannot_move(studio, events, effects, cause):
    assert cause in studio.refusal(events, **on_bus(*effects))


def test_a_bus_send_follows_keys_and_over(studio):
    studio.fields = {"declick": 0}
    level, ramp = {"play": "level.wav"}, 0.5 + 0.5 * np.interp(np.arange(2 * RATE), [RATE / 2, 1.5 * RATE], [0, 1])
    near(studio.left([level], duration=2, buses={"effects": {"sends": {"music": [[0.5, 0], [1.5, 1]]}}}), ramp)
    events = [level, {"at": 0.5, "set": "effects", "sends": {"music": 1}, "over": 1}]
    near(studio.left(events, duration=2), ramp)
    near(studio.left(events, "--strict", duration=2, version=1)[RATE // 2 + 240], 1)
    away = [level, {"at": 0.5, "set": "effects", "sends": None, "over": 1}]
    keyed = {"effects": {"sends": {"music": [[0, 1], [0.5, 1], [0.6, 9]]}}}
    near(studio.left(away, duration=2, buses=keyed), 1.5 - ramp)


def test_a_voice_sends_after_its_gain_and_pan_and_before_its_bus(studio):
    voice = {"play": "noise.wav", "gain": 0.5, "pan": -0.3, "fade_in": 0.2}
    dry = studio.render([voice])
    sent = studio.render([voice | {"sends": {"dialog": [[0, 0], [1, 1]]}}], buses={"effects": {"mute": True}})
    near(sent, dry * np.linspace(0, 1, RATE, endpoint=False)[:, None])


def test_a_voices_send_rings_on_and_sets_off_no_duck(studio):
    buses = {"dialog": {"effects": [{"type": "echo", "time": 1, "feedback": 0, "mix": 1}]}, "effects": {"duck": {}}}
    out = studio.left([{"play": "noise.wav", "sends": {"dialog": 0.5}}], buses=buses)
    near(out, np.concatenate([studio.noise, 0.5 * studio.noise]))


def test_a_key_input_steers_a_gate(studio):
    gate = {"type": "gate", "by": "dialog", "range_db": 20}
    studio.clip("key.wav", np.stack([np.zeros(RATE), sine(300, 1)], 1))
    out = studio.left([{"play": "level.wav"}, {"at": 1, "play": "key.wav", "bus": "dialog"}], **on_bus(gate))
    near(out[[RATE - 1, 3 * RATE // 2, 4 * RATE - 1]], [0.05, 0.5, 0.05], 1e-3)


def convolved(studio, response, rate=RATE):
    studio.clip("room.wav", response, rate)
    effect = {"type": "convolution", "file": "room.wav", "mix": 1, "normalize": False}
    studio.clip("sides.wav", np.stack([sine(300, 0.5), sine(500, 0.5, 0.25)], 1))
    return studio.render([{"play": "sides.wav"}], "--strict", **on_bus(effect))


def test_a_response_of_four_channels(studio):
    out = convolved(studio, [[0.1, 0.2, 0.3, 0.4]])
    near(out[:24_000], studio.read("sides.wav") @ [[0.1, 0.2], [0.3, 0.4]])


def test_a_response_at_another_rate_keeps_its_gain(studio):
    out = convolved(studio, 0.5 * (np.arange(1000) == 240), 24_000)
    near(level_db(between(out[:, 0], 0.1, 0.4)), -15.05, 0.02)


@pytest.mark.parametrize("response, rate, cause", [
    (np.zeros(9), RATE, "is silent"), (np.ones((9, 3)), RATE, "3 channels"), (np.ones(248_000), 8000, "31.0 s"),
])
def test_an_odd_response_is_refused(studio, response, rate, cause):
    studio.clip("room.wav", response, rate)
    assert cause in studio.refusal([], **on_bus({"type": "convolution", "file": "room.wav"}))


def test_moves_have_the_same_bits_everywhere(studio):
    studio.clip("room.wav", noise(0.2, channels=2) * np.linspace(1, 0, 9600)[:, None])
    effects = [{"type": "convolution", "file": "room.wav", "mix": [[0, 0], [0.5, 1]]},
               {"type": "eq", "bands": [{}, {"hz": [[0, 200], [0.7, 4000]], "gain_db": 6}]},
               {"type": "reverb", "id": "verb", "decay": 0.2},
               {"type": "compressor", "by": "dialog", "threshold_db": -30}]
    events = [{"play": "noise.wav", "for": 0.6, "sends": {"music": [[0, 0], [0.3, 1]]}},
              {"at": 0.1, "tone": "sine", "gain": 0.2, "for": 0.3, "bus": "dialog", "sends": {"music": 0.3}},
              {"at": 0.2, "set": "verb", "decay": 1, "mix": 0.6, "over": 0.3},
              {"at": 0.3, "set": "dialog", "sends": {"effects": 0.5}, "over": 0.2}]
    studio.same_everywhere(events, duration=0.8, **on_bus(*effects, music={"lowpass": 2000}))


def test_a_record_elsewhere_keeps_the_response_the_layout_and_the_end(studio):
    studio.clip("room.wav", [0, 0.5])
    events = [{"play": "noise.wav", "azimuth": [[0, 0], ["end", 90]]}]
    (studio.folder / "takes").mkdir()
    played = studio.render(events, "--live", "--device", "null", "--record", "takes/one.json", "--channels", "5.1",
                           duration="14400.4smp", **on_bus({"type": "convolution", "file": "room.wav"}))
    studio.run("takes/one.json", "-o", "again.wav", "--format", "f32")
    same(studio.read("again.wav"), played)
    assert studio.json("takes/one.json")["markers"] == {"end": "14400.400000smp"}
