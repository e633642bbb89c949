"""A voice's effects, changes to a playing voice, and what a clip with effects costs."""

import json

import numpy as np
import pytest
from studio import RATE, between, first_sound, largest_step, measures_cost, near, noise, sine

ECHO = [{"type": "echo", "time": 0.25, "feedback": 0.5, "mix": 0.5}]


def echoed(dry, length):
    dry = np.pad(dry, (0, max(length - len(dry), 0)))[:length]
    out = 0.5 * dry
    for n in range(1, length // 12_000 + 1):
        out[12_000 * n:] += 0.5**n * dry[:length - 12_000 * n]
    return out


def test_effects_run_over_the_cut_and_ring_on(studio):
    studio.fields = {"declick": 0}
    events = [{"play": "noise.wav", "from": 0.5, "to": 0.6, "effects": ECHO, "id": "a"},
              {"at": "a.end", "play": "click.wav", "gain": 0}]
    out = studio.left(events)
    assert len(out) > 3 * RATE
    near(out, echoed(between(studio.noise, 0.5, 0.6), len(out)))
    assert studio.report(events)["cues"][1]["start"] == 4800


@pytest.mark.parametrize("seed", range(6))
def test_a_loop_sounds_as_if_the_effects_came_after_it(studio, seed):
    studio.fields = {"declick": 0}
    random = np.random.default_rng(seed)
    start, end = sorted(random.integers(0, RATE, 2))
    voice = {"play": "noise.wav", "from": f"{random.integers(0, end)}smp",
             "loop": {"start": f"{start}smp", "end": f"{end + 1}smp"}}
    dry = studio.left([voice], duration=9)
    near(studio.left([voice | {"effects": ECHO}], duration=9), echoed(dry, len(dry)), 5e-5)


@pytest.mark.parametrize("to", [0.5, 0.9])
def test_a_reversed_loop_has_its_echoes_before_their_causes(studio, to):
    studio.fields = {"declick": 0}
    voice = {"play": "noise.wav", "to": to, "loop": {"start": 0.1, "end": 0.7}, "reverse": True}
    dry = studio.left([voice], duration=9)
    near(studio.left([voice | {"effects": ECHO}], duration=3), echoed(dry[::-1], len(dry))[::-1][:3 * RATE], 5e-5)


def test_a_loop_has_no_seam_under_an_effect_that_moves(studio):
    studio.clip("cycle.wav", sine(100, 0.33))
    out = studio.left([{"play": "cycle.wav", "loop": True, "effects": [{"type": "chorus", "hz": 1.7}]}], duration=3)
    assert largest_step(out[RATE // 10:]) < 0.008


def test_a_fade_out_ends_with_the_part_and_comes_before_the_effects(studio):
    voice = {"play": "noise.wav", "to": 0.4, "fade_out": 0.1}
    out = studio.left([voice | {"effects": ECHO}])
    near(out, echoed(studio.left([voice]), len(out)))
    near(studio.left([voice | {"effects": ECHO, "for": 2}])[:RATE], out[:RATE])
    cut = studio.left([voice | {"effects": ECHO, "for": 0.2}])
    near(cut, 0.5 * studio.left([voice | {"for": 0.2}]))


def test_new_effects_cross_over_in_5_ms(studio):
    events = [{"play": "level.wav", "id": "v"}, {"at": 0.1, "set": "v", "effects": ECHO}]
    out = studio.same_everywhere(events, duration=0.2)[:, 0]
    near(out[4799:5041], np.concatenate([[0.5], np.linspace(0.5, 0.25, 241)]))
    assert len(studio.report(events)["cues"]) == 1


def test_a_new_envelope_is_reached_in_3_ms(studio):
    envelope = {"decay": 0.1, "sustain": 0.2}
    events = [{"play": "level.wav", "id": "v", "envelope": envelope}, {"at": 0.5, "set": "v", "envelope": envelope}]
    out = studio.left(events, duration=1)
    near(out[24_000:24_145], np.linspace(0.1, 0.5, 145))
    near(out[24_144 + 4800], 0.1)


def test_colons_follow_a_drop_frame_start(studio):
    events, fields = [{"at": "01:00:10:00", "play": "click.wav"}], {"fps": 29.97, "start_timecode": "01:00:00;00"}
    near(first_sound(studio.left(events, "--strict", **fields)), 10.01, 1e-4)


def test_only_a_time_refers_to_the_end_of_a_stream(studio):
    studio.write("radio.raw", bytes(4 * 3 * RATE))
    studio.write("radio.end", studio.bytes("click.wav"))

    def consumed(event, **fields):
        events = [{"stream": "radio.raw", "id": "radio"}, {"play": "click.wav"} | event]
        return studio.report(events, duration=1, **fields)["streams"][0]["consumed"]

    assert consumed({"note": "radio.end"}) == consumed({"play": "radio.end"}) == RATE
    assert consumed({}, vars={"unused": "radio.end"}, markers={"note": "radio.end"}) == RATE
    assert consumed({"at": "1s + radio.end - 3.5s"}) == consumed({}, markers={"m": "radio.end"}) == 3 * RATE
    assert consumed({"gain": [[0, 1], ["radio.end", 0]]}) == 3 * RATE


def test_prepared_clips_have_the_same_bits_everywhere(studio):
    studio.clip("long.wav", noise(8, channels=2, rate=44_100), 44_100)
    room = [{"type": "reverb", "decay": 0.3}]
    studio.same_everywhere([{"play": "long.wav", "from": 6, "effects": room, "gain": 0.3},
                            {"play": "long.wav", "from": 1, "to": 2, "effects": room, "reverse": True, "gain": 0.3},
                            {"play": "noise.wav", "to": 0.1, "effects": room, "every": 0.2, "count": 3, "gain": 0.3}],
                           duration=0.8)


def slices(count, seconds):
    return [{"at": seconds * i, "play": "long.wav", "from": i % 100, "to": i % 100 + seconds,
             "effects": [{"type": "eq", "bands": [{"hz": 200 + i, "gain_db": 3}]}]} for i in range(count)]


@measures_cost
def test_memory_does_not_grow_with_the_prepared_clips(studio):
    studio.clip("long.wav", np.resize(studio.noise, 120 * RATE), subtype="PCM_16")
    assert studio.cost("hash", studio.scene(slices(2000, 0.5)))[1] < 100
    assert studio.cost("hash", studio.scene(slices(20, 10)))[1] < 100


def test_nothing_is_made_that_is_not_heard(studio):
    """These tails would take hours, and 30 GB each."""
    endless = [{"type": "echo", "time": 60, "feedback": 0.99}]
    scene = studio.scene([{"play": "noise.wav", "effects": endless, "from": i / 100} for i in range(3)], duration=1)
    studio.run("check", scene)
    studio.run("hash", scene)
    assert "clips" not in studio.messages


@measures_cost
def test_live_plays_are_let_go(studio):
    lines = [{"at": i / 40, "play": "level.wav", "to": 0.1, "gain": 0.01,
              "effects": [{"type": "chorus", "hz": 1 + i / 100}]} for i in range(100)]
    studio.write("events.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    scene = studio.scene([])
    assert studio.cost(scene, "--live", "--device", "null", "--control", "events.jsonl")[1] < 80


TRANSPARENT = [{"type": "echo", "mix": 0}]


@pytest.mark.parametrize("before, after", [(TRANSPARENT, []), ([], TRANSPARENT)])
def test_a_fade_out_goes_on_through_a_change_of_effects(studio, before, after):
    voice = {"play": "level.wav", "to": 1, "id": "a", "fade_out": 0.6}
    near(studio.left([voice | {"effects": before}, {"at": 0.8, "set": "a", "effects": after}]), studio.left([voice]))


@pytest.mark.parametrize("voice, bus",
                         [({"pitch": 0.5, "for": 1.2}, 1), ({"pitch": 2, "for": 0.8}, 1), ({"for": 1.1}, 0.5)])
def test_effects_leave_a_fade_out_where_it_is_at_any_pitch(studio, voice, bus):
    voice |= {"play": "level.wav", "to": 1, "fade_out": 0.4}
    plain, treated = (studio.left([voice | {"effects": effects}], buses={"effects": {"pitch": bus}})
                      for effects in ([], TRANSPARENT))
    near(treated[100:], plain[100:], 1e-3)


def test_a_new_tail_moves_neither_the_fade_in_nor_the_tempo_of_a_reversed_voice(studio):
    studio.clip("slope.wav", np.linspace(0, 0.5, RATE))
    voice = {"play": "slope.wav", "id": "a", "reverse": True, "fade_in": 0.5, "fit": 0.8, "stretch": "speech"}
    change = {"at": 0.2, "set": "a", "effects": [{"type": "echo", "time": 0.2, "feedback": 0, "mix": 1e-6}]}
    near(studio.left([voice, change], duration=0.7), studio.left([voice], duration=0.7), 0.01)
