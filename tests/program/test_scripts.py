"""Scenes as scripts and editors write them, cues that would be lost in silence, and costs that could run away."""

import json

import numpy as np
import pytest
from studio import RATE, measures_cost, near, same


def clicks(samples):
    return list(np.flatnonzero(samples))


@pytest.mark.parametrize("field", [
    {"from": -2.8e-14}, {"to": None}, {"at": "00:00:00,000"}, {"pan": None, "tone": None, "id": None, "effects": None},
    {"gain": [[-1e-12, 1], [9, 1], [10, -2.2e-16]]}, {"fade_in": -1e-10}, {"trim": None, "tempo": None, "every": None},
])
def test_values_that_mean_the_default(studio, field):
    same(studio.left([{"play": "noise.wav"} | field], "--strict", fps=None, master=None, duration=None), studio.noise)


def test_a_range_ends_within_rounding_and_no_further(studio):
    same(studio.render([{"play": "click.wav", "pan": 1 + 1e-10}]), studio.render([{"play": "click.wav", "pan": 1}]))
    assert "out of range" in studio.refusal([{"play": "click.wav", "pan": 1 + 1e-8}])


def test_null_is_the_built_in_default_and_not_an_inherited_one(studio):
    fields = {"sounds": {"s": {"file": "click.wav", "pan": 1, "gain": None}},
              "buses": {"effects": {"defaults": {"gain": 0.5}}}}
    near(studio.render([{"play": "s", "pan": None}], **fields)[0], [0.5, 0.5])
    near(studio.render([{"play": "click.wav", "gain": None}], **fields)[0], [0.5, 0.5])
    assert "verb" in studio.refusal([{"play": None}])


def test_a_subtitles_time(studio):
    assert clicks(studio.left([{"at": "00:00:01,500 + 0:00,25", "play": "click.wav"}])) == [84_000]


def test_gains_go_to_40_db_and_limits_are_in_the_typed_unit(studio):
    studio.clip("quiet.wav", [0.005])
    near(studio.left([{"play": "quiet.wav", "gain": "+40dB"}]), [0.5])
    for field, limit in (({"gain": "+41dB"}, "+40dB"), ({"gain": "20000%"}, "10000%"), ({"gain": 101}, "to 100"),
                         ({"pitch": "+37st"}, "-48st to +36st")):
        assert limit in studio.refusal([{"play": "quiet.wav"} | field])


def test_the_longest_name_comes_first(studio):
    markers = {"Part 2": 3, "Wind": 1, "Part 2 - Wind": 0.5}
    events = [{"at": "Part 2 - Wind + 1smp", "play": "click.wav", "id": "a + b"},
              {"at": "Part 2 - Wind - 1smp + Wind", "play": "click.wav"},
              {"at": "a + b.end + Part 2", "play": "click.wav"}]
    assert clicks(studio.left(events, markers=markers)) == [24_001, 71_999, 168_002]
    assert "reads as a time" in studio.refusal(events, markers=markers | {"1 + 2": 0})


def test_end_is_the_duration(studio):
    events = [{"at": "end - 1smp", "play": "click.wav"}]
    assert clicks(studio.left(events, duration=1)) == [RATE - 1]
    assert clicks(studio.left(events, "--duration", 2, duration=1)) == [2 * RATE - 1]
    assert clicks(studio.left(events, duration=1, markers={"end": 0.5})) == [RATE // 2 - 1]
    assert '"duration"' in studio.refusal(events)
    assert "cycle" in studio.refusal(events, duration="m", markers={"m": "end"})


@pytest.mark.parametrize("lost, seconds", [
    ({"at": 3, "play": "click.wav"}, "1.000 s"), ({"at": 2, "tone": "sine", "for": 1}, "0.000 s"),
])
def test_a_lost_cue_is_named(studio, lost, seconds):
    events, fields = [{"music": "level.wav"}, lost], {"duration": 2}
    said = studio.warning(events, **fields)
    assert "/events/1" in said and seconds in said
    studio.run("check", "scene.json", "--strict", status=2)
    studio.render(events, "--strict", "--duration", 2, **fields)


@pytest.mark.parametrize("events", [
    [{"at": 1.005, "play": "noise.wav", "bus": "dialog"}],
    [{"play": "noise.wav", "bus": "dialog", "loop": True}],
    [{"play": "level.wav", "bus": "dialog"}, {"at": 1, "stop": "dialog"}],
    [{"play": "noise.wav", "bus": "dialog", "effects": [{"type": "reverb"}]}, {"at": 5, "stop": "music"}],
])
def test_what_is_no_lost_cue(studio, events):
    studio.render(events, "--strict", duration=2)


@pytest.mark.parametrize("master", [{}, {"limiter": {}}, {"loudness": -16}])
def test_an_overflow_names_its_bus_and_time(studio, master):
    buses = {f"b{i:02}": {"gain": 10, "parent": f"b{i + 1:02}" if i < 39 else "master"} for i in range(40)}
    said = studio.refusal([{"at": 0.5, "play": "noise.wav", "bus": "b00"}], buses=buses, master=master)
    assert "overflows on the bus \"b" in said and "0.500 s" in said


def test_a_range_reads_no_more_of_a_stream_than_it_needs(studio):
    studio.run(studio.scene([{"stream": "/dev/zero"}]), "--to", 1, "--report", "report.json")
    assert studio.json("report.json")["frames"] == RATE


def test_the_quietest_of_many_voices_is_stolen(studio):
    """Past 256 voices the mixer ranks them ahead of time. This model looks at them all, each time."""
    random = np.random.default_rng(7)
    starts, gains = np.cumsum(random.integers(0, 30, 1500)), random.choice([0.001, 0.002, 0.0021], 1500)
    events = [{"at": f"{at}smp", "play": "s", "gain": gain} for at, gain in zip(starts.tolist(), gains)]
    sounds = {"s": {"file": "level.wav", "max_voices": 300, "steal": "quietest", "steal_fade": 0}}
    playing, ends = [], starts + 4 * RATE
    for voice, now in enumerate(starts):
        if len(playing) == 300:
            ends[playing.pop(np.argmin(gains[playing] * (1 - (now - starts[playing]) / (4 * RATE))))] = now
        playing.append(voice)
    cues = studio.report(events, sounds=sounds)["cues"]
    assert [(cue["start"], cue["end"]) for cue in cues] == [pair for pair in zip(starts, ends) if pair[0] < pair[1]]


@measures_cost
def test_replaced_effects_take_little_memory(studio):
    events = [{"tone": "sine", "gain": 0.01},
              {"set": "effects", "every": "10ms", "count": 300, "effects": [{"type": "echo", "time": 60}]}]
    assert studio.cost("hash", studio.scene(events, duration=3), "--threads", 8)[1] < 200


def test_ducks_multiply_also_when_they_are_replaced(studio):
    ducks = [{"by": bus, "depth_db": 6, "attack": 0} for bus in ("dialog", "effects")]
    events = [{"music": "level.wav"}, {"at": 0.1, "set": "music", "duck": None},
              *({"play": "level.wav", "bus": bus, "gain": 0} for bus in ("dialog", "effects"))]
    near(studio.left(events, buses={"music": {"duck": ducks}})[4799:4801], 0.5 * 10**-0.6)


def test_a_range_hears_what_was_sent_before_it(studio):
    buses = {"effects": {"sends": {"room": 1}}, "room": {"effects": [{"type": "echo"}]}}
    studio.same_everywhere([{"play": "noise.wav", "for": 0.2}], live=False, duration=1, buses=buses)


def test_a_fade_keeps_the_pan(studio):
    out = studio.render([{"play": "level.wav", "pan": 0.5, "fade_in": 1}], duration=0.5)[-1]
    near(out[1] / out[0], np.tan(3 * np.pi / 8))


def test_a_control_event_takes_the_same_values(studio):
    studio.write("events.jsonl", json.dumps({"at": "0:00,1", "play": "click.wav", "gain": None}))
    assert studio.left([], "--live", "--device", "null", "--control", "events.jsonl", duration=1).max() == 0.5
