"""What a small scene costs follows its sound, or the scene is refused at once."""

import pytest
from studio import measures_cost, noise

LONG_ECHO = {"type": "echo", "time": 60, "feedback": 0.99}


def cost(studio, events, *options, **fields):
    return studio.cost("hash", studio.scene(events, **fields), "--threads", 1, *options)


@measures_cost
@pytest.mark.parametrize("fields", [{"effects": [LONG_ECHO], "loudness": -20}, {"effects": [LONG_ECHO], "tempo": 1.2},
                                    {"effects": [LONG_ECHO, {"type": "denoise"}]},
                                    {"effects": [{"type": "denoise"}] * 32}])
def test_a_second_of_mix_is_cheap(studio, fields):
    seconds, mebibytes = cost(studio, [{"play": "noise.wav"} | fields], duration=1)
    assert seconds < 10 and mebibytes < 200


@pytest.mark.parametrize("fields", [{"reverse": True}, {"loop": True}])
def test_a_tail_of_hours_that_is_needed_at_once_is_refused(studio, fields):
    assert "224 MiB" in studio.refusal([{"play": "noise.wav", "effects": [LONG_ECHO]} | fields], duration=1)


def test_effects_have_a_budget(studio):
    sets = {"set": "effects", "every": "1smp", "count": 40_000, "effects": [{"type": "reverb"}]}
    assert "512 MiB" in studio.refusal([{"play": "noise.wav"}, sets])
    echoes = [{"play": "noise.wav", "effects": [LONG_ECHO | {"time": 60 - voice / 10}]} for voice in range(50)]
    assert "512 MiB" in studio.refusal(echoes, duration=1)
    assert "32" in studio.refusal([{"play": "noise.wav", "effects": [{"type": "tremolo"}] * 33}])


def test_one_voice_takes_100_lists_of_effects(studio):
    sets = [{"at": step / 200, "set": "it", "effects": [{"type": "tremolo", "hz": 1 + step / 2}]}
            for step in range(101)]
    studio.render([{"play": "noise.wav", "id": "it"}, *sets[:100]])
    assert "100" in studio.refusal([{"play": "noise.wav", "id": "it"}, *sets])


@measures_cost
def test_replaced_effects_are_let_go(studio):
    sets = {"set": "effects", "every": 0.001, "count": 3000, "effects": [{"type": "reverb"}]}
    assert cost(studio, [{"play": "level.wav"}, sets], "--block", 1 << 20, duration=3)[1] < 60


@measures_cost
def test_the_uses_of_a_response_share_it(studio):
    studio.clip("hall.wav", noise(30, channels=4), subtype="PCM_16")

    def hall(spelling):
        return {"type": "convolution", "file": "./" * spelling + "hall.wav"}

    def mebibytes(uses):
        voices = [{"play": "noise.wav", "to": 0.5 + use / 100, "effects": [hall(use)]} for use in range(uses)]
        return cost(studio, voices, duration=1)[1]

    assert mebibytes(11) < mebibytes(1) + 10 * 10


def test_stretchers_and_the_work_of_a_tail_count_too(studio):
    voices = [{"play": "level.wav", "tempo": 0.5 + voice / 4000} for voice in range(1500)]
    assert "512 MiB" in studio.refusal(voices, duration=3)
    effects = [{"type": "echo", "time": 18, "feedback": 0.5}, *[{"type": "distortion"}] * 31]
    assert "224 MiB" in studio.refusal([{"play": "noise.wav", "reverse": True, "effects": effects}], duration=1)
