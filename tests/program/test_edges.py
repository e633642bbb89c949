"""Declicking: the edges that a scene cuts fade, and no others."""

import random

import numpy as np
import pytest
from studio import RATE, between, frames, largest_step, near, same, sine

FADE = frames(0.003)
FILTER = [{"type": "eq", "bands": [{"hz": 2000, "gain_db": 1}]}]


def rise(length=FADE):
    """The smoothstep, up to the clip's level."""
    share = np.arange(length) / length
    return 0.5 * share * share * (3 - 2 * share)


@pytest.mark.parametrize("fields", [{}, {"reverse": True}, {"pitch": 2, "resample": "linear"}])
def test_from_and_to_fade_over_3_ms_of_the_timeline(studio, fields):
    out = studio.left([{"play": "level.wav", "from": 1, "to": 2} | fields])
    assert len(out) == RATE // fields.get("pitch", 1)
    near(out[:FADE], rise())
    near(out[-FADE:], 0.5 - rise())
    same(out[FADE:-FADE], 0.5)


def test_only_an_end_inside_the_file_fades(studio):
    same(studio.left([{"play": "level.wav", "from": 3}])[FADE:], 0.5)
    same(studio.left([{"play": "level.wav", "to": 1}])[:-FADE], 0.5)
    same(studio.left([{"play": "level.wav", "from": 3, "reverse": True}])[:-FADE], 0.5)
    same(studio.left([{"play": "level.wav", "from": 1, "to": 1.1, "loop": True}], "--to", 1, duration=2)[FADE:], 0.5)


def test_the_fade_comes_before_effects(studio):
    echo = [{"type": "echo", "time": 0.3, "feedback": 0.3}]
    assert largest_step(studio.left([{"play": "level.wav", "from": 1, "to": 1.2, "effects": echo}])) < 0.006


@pytest.mark.parametrize("ending", [{"stop": "music"}, {"music": "silence.wav"}])
def test_a_stop_fades_from_its_moment(studio, ending):
    studio.clip("silence.wav", np.zeros(RATE))
    out = studio.left([{"music": "level.wav"}, {"at": 1} | ending])
    same(out[:RATE], 0.5)
    near(out[RATE:RATE + FADE], 0.5 * np.cos(np.pi / 2 * np.arange(FADE) / FADE), 1e-4)
    assert not out[RATE + FADE:].any()


def test_cut_tails_fade_too(studio):
    buses = {"effects": {"effects": [{"type": "echo", "time": 0.01, "feedback": 0.5}]}}
    out = studio.left([{"play": "level.wav"}, {"at": 1, "stop": "effects", "cut_tails": True}], buses=buses)
    assert largest_step(out[RATE - 10:]) < 0.02 and abs(out[-1]) < 0.02


@pytest.mark.parametrize("fields", [{}, {"for": 2, "fade_out": 0.5}, {"envelope": {"release": 1}, "for": 0.999}])
def test_the_scene_s_end_fades_what_it_cuts(studio, fields):
    out = studio.left([{"play": "level.wav"} | fields], duration=1)
    assert abs(out[-1]) < 1e-3 and largest_step(out[RATE // 2:]) < 0.006
    same(studio.left([{"play": "level.wav"}], duration=4), 0.5)


def test_declick_gives_the_length(studio):
    near(studio.left([{"play": "level.wav", "from": 1}], declick=0.05)[:2400], rise(2400))
    same(studio.left([{"play": "level.wav", "from": 1, "to": 3}], declick=0, duration=1), 0.5)


@pytest.mark.parametrize("seed", range(4))
def test_a_file_that_is_razored_anywhere_plays_whole(studio, seed):
    chance = random.Random(seed)
    cuts = [0, *sorted(chance.sample(range(1, RATE), 6)), RATE]
    events = [{"at": f"{start}smp", "play": "noise.wav", "from": f"{start}smp"}
              | chance.choice([{"to": f"{end}smp"}, {"for": f"{end - start}smp"}])
              for start, end in zip(cuts, cuts[1:])]
    chance.shuffle(events)
    same(studio.left(events), studio.noise)


def test_pieces_join_through_their_effects(studio):
    pieces = [{"play": "noise.wav", "to": 0.5}, {"at": 0.5, "play": "noise.wav", "from": 0.5}]
    whole = studio.left([{"play": "noise.wav", "effects": FILTER}])
    near(studio.left([piece | {"effects": FILTER} for piece in pieces]), whole, 1e-4)


@pytest.mark.parametrize("second", [{"bus": "music"}, {"from": 1.001}, {"at": 1.001}])
def test_pieces_that_do_not_continue_keep_their_fades(studio, second):
    out = studio.left([{"play": "level.wav", "to": 1}, {"at": 1, "play": "level.wav", "from": 1} | second])
    assert between(out, 0.99, 1.01).min() < 0.01 and largest_step(out) < 0.006


def test_a_take_has_no_fade_at_its_end(studio):
    same(studio.left([{"play": "level.wav"}], duration=1, take=True), 0.5)


def test_fades_have_the_same_bits_everywhere(studio):
    studio.clip("tone.wav", sine(220, 2))
    studio.same_everywhere([{"at": 0.01, "play": "tone.wav", "from": 0.3, "to": 0.6, "pitch": [[0, 1], [1, 2]]},
                            {"play": "noise.wav", "from": 0.1, "id": "hiss"}, {"at": 0.3, "stop": "hiss"},
                            {"at": 0.2, "play": "tone.wav", "gain": 0.3}], duration=0.5)


def test_a_stream_that_the_end_cuts_fades_live_and_in_its_replay(studio):
    studio.write("level.raw", np.full(RATE, 0.5, "<f4").tobytes())
    events = [{"stream": "level.raw", "format": "f32", "channels": 1}]
    whole = studio.render(events, duration=0.2)
    assert abs(whole[-1, 0]) < 1e-3
    same(studio.render(events, "--live", "--device", "null", "--record", "take.json", duration=0.2), whole)
    studio.run("take.json", "-o", "again.wav", "--format", "f32")
    same(studio.read("again.wav"), whole)


@pytest.mark.parametrize("cut", range(1, 6))
def test_pieces_join_across_rates_spellings_and_repeats(studio, cut):
    studio.clip("cd.wav", np.full(22_050, 0.5), 44_100)
    repeats = {"every": 1, "count": 2}
    events = [{"play": "cd.wav", "to": cut / 24} | repeats,
              {"at": cut / 24, "play": "./cd.wav", "from": cut / 24} | repeats]
    same(studio.left(events), studio.left(events, declick=0))


@pytest.mark.parametrize("events, buses", [([{"at": 0.2, "stop": "first"}], {}), ([], {"effects": {"pitch": 2}})])
def test_a_piece_that_ends_early_joins_nothing(studio, events, buses):
    pieces = [{"play": "level.wav", "to": 1, "id": "first"}, {"at": 1, "play": "level.wav", "from": 1}]
    assert largest_step(between(studio.left(pieces + events, buses=buses), 0.1, 1.5)) < 0.006
