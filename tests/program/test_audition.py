"""--solo and --mute, and what the SVG plot shows of the limiter and the markers."""

import re

import numpy as np
import pytest
from studio import RATE, between, level_db, near, noise, same

ECHO = {"effects": [{"type": "echo", "time": 0.05, "feedback": 0.3, "mix": 1}]}
MUSIC = {"music": "noise.wav", "loop": True, "gain": 0.5}
NARRATOR = {"at": 0.1, "tone": "sine", "hz": 300, "for": 0.15, "gain": 0.2, "bus": "narrator"}
ACTOR = {"at": 0.4, "tone": "sine", "hz": 500, "for": 0.15, "gain": 0.2, "bus": "actor"}
KNOCK = {"at": 0.2, "play": "click.wav"}
CAST = {"narrator": {"parent": "dialog"}, "actor": {"parent": "dialog"}}
LISTENERS = {
    "activity": {"duck": {"by": "dialog"}},
    "level": {"duck": {"by": "dialog", "mode": "peak"}},
    "key": {"effects": [{"type": "compressor", "by": "dialog", "threshold_db": -40, "ratio": 8}]},
}


@pytest.mark.parametrize("listener", LISTENERS)
def test_a_bus_still_follows_what_is_not_heard(studio, listener):
    events = [MUSIC, NARRATOR, ACTOR]
    fields = {"duration": 0.7, "buses": {**CAST, "music": LISTENERS[listener], "dialog": {"lowpass": 4000, **ECHO}}}
    studio.render(events, "--stems", "stems", **fields)
    music = studio.read("stems/music.wav")
    alone = studio.render([MUSIC], **fields)
    assert level_db(between(music, 0.5, 0.55)) < level_db(between(alone, 0.5, 0.55)) - 3

    same(studio.render(events, "--solo", "music", **fields), music)
    same(studio.render(events, "--mute", "dialog", **fields), music)
    # The dialog bus now has to carry the narrator alone, and to duck the music for both.
    heard = studio.render(events, "--mute", "actor", **fields)
    near(heard, music + studio.render([NARRATOR], **fields))
    for options in (["--solo", "music", "--solo", "narrator"], ["--mute", "actor", "--threads", 3, "--block", 61],
                    ["--mute", "actor", "--live", "--device", "null"]):
        same(studio.render(events, *options, **fields), heard)
    same(studio.render(events, "--mute", "actor", "--from", 0.5, **fields), heard[RATE // 2:])


def test_the_loudness_gain_is_that_of_the_full_mix(studio):
    events, fields = [MUSIC, NARRATOR], {"duration": 0.6, "buses": CAST, "master": {"loudness": -30, "limiter": None}}
    gain = studio.report(events, "--stems", "stems", **fields)["loudness_gain_db"]
    assert studio.report(events, "--solo", "dialog", **fields)["loudness_gain_db"] == gain < -5
    assert "solo dialog" in studio.messages
    same(studio.read("out.wav"), studio.read("stems/dialog.wav"))
    same(studio.render(events, "--solo", "dialog", "--live", "--device", "null", **fields),
         studio.read("stems/dialog.wav"))


@pytest.mark.parametrize("channels", [2, "5.1"])
def test_sends_go_with_their_bus(studio, channels):
    thrown = {**ACTOR, "sends": {"slap": 0.5}}
    on_master = {**KNOCK, "at": 0.3, "bus": "master", "sends": {"hall": 1}}
    events = [NARRATOR, thrown, KNOCK, on_master]
    buses = {**CAST, "narrator": {"parent": "dialog", "sends": {"slap": 0.3}}, "dialog": {"sends": {"hall": 0.5}},
             "effects": {"sends": {"hall": 0.25}}, "hall": ECHO, "slap": ECHO}
    fields = {"duration": 0.8, "buses": buses, "channels": channels}
    for options, heard in ((["--solo", "dialog"], [NARRATOR, thrown]), (["--solo", "actor"], [thrown]),
                           (["--solo", "effects"], [KNOCK]), (["--mute", "dialog"], [KNOCK, on_master]),
                           (["--solo", "dialog", "--mute", "actor"], [NARRATOR]), (["--solo", "master"], events)):
        same(studio.render(events, *options, **fields), studio.render(heard, **fields))

    whole = studio.render(events, "--stems", "stems", **fields)
    for name in ("hall", "slap"):
        returned = studio.read(f"stems/{name}.wav")
        same(studio.render(events, "--solo", name, **fields), returned)
        near(studio.render(events, "--mute", name, **fields), whole - returned)


@pytest.mark.parametrize("seed", range(6))
def test_a_solo_and_its_mute_add_up_to_the_mix(studio, seed):
    """Every way from a voice to the master either passes the bus or does not. Sends lead only to returns."""
    random = np.random.default_rng(seed)
    groups, returns = [f"g{i}" for i in range(6)], ["r0", "r1"]

    def sends():
        return {name: random.uniform(0.1, 0.5) for name in returns if random.random() < 0.5}

    buses = {name: {"parent": str(random.choice(["master", *groups[:i]])), "sends": sends(), "lowpass": 900 * (i + 1)}
             for i, name in enumerate(groups)}
    events = [{"at": random.uniform(0, 0.1), "play": "noise.wav", "gain": 0.1, "bus": name, "sends": sends()}
              for name in ["master", *groups]]
    fields = {"duration": 0.25, "buses": {**buses, "r0": ECHO, "r1": {"highpass": 300}}}
    whole = studio.render(events, **fields)
    for name in (random.choice(groups), random.choice(returns)):
        near(studio.render(events, "--solo", name, **fields) + studio.render(events, "--mute", name, **fields), whole)


def test_a_bus_is_soloed_while_its_parent_is(studio):
    events = [{"play": "level.wav", "bus": "guest"}, {"at": 0.1, "set": "guest", "parent": "dialog"},
              {"at": 0.2, "set": "guest", "parent": "music"}]
    for arithmetic in ("float", "int16"):
        fields = {"duration": 0.3, "buses": {"guest": {}}, "arithmetic": arithmetic}
        if arithmetic == "int16":
            events, fields["buses"] = [events[0], {"play": "noise.wav"}], {"guest": {"parent": "dialog"}}
        heard = studio.left(events, "--solo", "dialog", **fields)
        near(between(heard, 0.11, 0.2), 0.5)
        if arithmetic == "float":
            assert not between(heard, 0, 0.1).any() and not between(heard, 0.21, 0.3).any()


def test_an_audition_is_not_held_to_the_scene_s_expectations(studio):
    fields = {"duration": 0.5, "expect": {"lufs": [-1, 0]}}
    studio.run(studio.scene([MUSIC], **fields), "-o", "out.wav", status=1)
    assert studio.render([MUSIC, KNOCK], "--mute", "music", **fields).max() == 0.5


def test_a_second_encoding_is_the_same_audition(studio):
    studio.clip("loud.wav", np.sign(noise(1)))
    events = [{"play": "loud.wav", "for": 0.4}, {"at": 0.6, "play": "loud.wav", "for": 0.4, "bus": "dialog"}]
    studio.run(studio.scene(events, master={"limiter": {"ceiling_db": -3}}), "-o", "out.ogg", "--mute", "dialog")
    assert level_db(between(studio.read("out.ogg"), 0.6, 1)) < -80 < level_db(between(studio.read("out.ogg"), 0, 0.4))


def test_names_that_cannot_be_followed(studio):
    assert '--solo: the scene has no bus "musik"; did you mean "music"?' in studio.refusal([KNOCK], "--solo", "musik")
    assert 'its buses are "master", "music"' in studio.refusal([KNOCK], "--mute", "orchestra")
    assert "both --solo and --mute" in studio.refusal([KNOCK], "--solo", "music", "--mute", "music")


def test_the_plot_has_the_limiter_and_a_line_for_every_marker(studio):
    markers = {f"a_long_name_{i}": i / 500 for i in range(501)}
    report = studio.report([{"play": "level.wav", "gain": 4}], "--plot", "plot.svg", duration=1, markers=markers,
                           master={"limiter": {"ceiling_db": -6}})
    plot = studio.bytes("plot.svg").decode()
    assert sorted(re.findall(r'class="marker"[^>]*><title>(\w+)', plot)) == sorted(markers)
    assert f"up to {report['limiter_reduction_db']:.1f} dB" in plot and 'class="dip"' in plot
