"""5.1 and 7.1 from the master bus to the outside: the mastering, stems, goldens, the plot and live play."""

import hashlib
import json

import numpy as np
import pytest
from studio import near, noise, same, sine

LFE = 3
LAYOUTS = [("5.1", 6), ("7.1", 8)]
BED = [{"play": "bed.wav"}]


def bed(studio, samples):
    """Writes bed.wav, marked with the layout of its channels."""
    kept = studio.clip("plain.wav", samples)
    layout = "5.1" if samples.shape[1] == 6 else "7.1"
    studio.ffmpeg("-channel_layout", layout, "-i", "plain.wav", "-c:a", "pcm_f32le", "bed.wav")
    return kept


@pytest.mark.parametrize("layout, channels", LAYOUTS)
def test_the_option_replaces_the_scenes_channels(studio, layout, channels):
    events, master = [{"play": "noise.wav", "pan": 0.3, "gain": 8}], {"limiter": {}, "loudness": -9}
    stereo = studio.render(events, "--channels", 2, channels=layout, master=master)
    wide = studio.render(events, "--channels", layout, master=master)
    same(wide, np.pad(stereo, [(0, 0), (0, channels - 2)]))
    digest = hashlib.sha256(wide.astype("<f4").tobytes()).hexdigest()
    assert digest in studio.run("hash", "scene.json", "--channels", layout)
    assert '--channels takes 1, 2, 5.1 or 7.1, not "6"' in studio.refusal(events, "--channels", 6)


@pytest.mark.parametrize("layout, channels", LAYOUTS)
def test_one_limiter_gain_serves_every_channel(studio, layout, channels):
    samples = np.full((24_000, channels), 0.125)
    samples[12_000:, LFE] = sine(80, 0.25, 2)
    samples = bed(studio, samples)
    out = studio.same_everywhere(BED, channels=layout, master={"limiter": {"ceiling_db": -6}})
    assert 0.49 < np.abs(out).max() <= 10 ** (-6 / 20)
    near(out, samples * (out[:, :1] / 0.125))


def test_loudness_follows_the_weights_of_the_channels(studio):
    for channel, weight in enumerate([1, 1, 1, 0, 1, 1, 1.41, 1.41]):
        samples = np.zeros((24_000, 8))
        samples[:, channel] = sine(997, 0.5, 0.1)
        bed(studio, samples)
        lufs = studio.report(BED, channels="7.1")["lufs"]
        assert lufs == (pytest.approx(-23.01 + 10 * np.log10(weight), abs=0.03) if weight else None)


def test_a_loudness_is_reached_by_ffmpegs_meter(studio):
    bed(studio, noise(1, channels=6) * np.linspace(0.2, 1, 6))
    studio.same_everywhere(BED, channels="5.1", master={"loudness": -16, "limiter": {}})
    studio.render(BED, channels="5.1", master={"loudness": -16, "limiter": {}})
    near(studio.loudness()[0], -16, 0.11)


@pytest.mark.parametrize("form, step", [("s16", 2.0**-15), ("s24", 2.0**-23)])
def test_each_channel_has_its_own_dither(studio, form, step):
    samples = bed(studio, noise(0.5, channels=8))
    studio.run(studio.scene(BED, channels="7.1"), "-o", "out.wav", "--format", form, "--dither")
    errors = (studio.read("out.wav") - samples) / step
    near(errors.std(axis=0), 0.5, 0.02)
    near(np.corrcoef(errors.T), np.eye(8), 0.04)


def test_stems_add_up_to_the_mix(studio):
    bed(studio, noise(0.5, channels=6))
    events = [*BED, {"at": 1, "play": "noise.wav", "bus": "music"}]
    mix = studio.render(events, "--stems", "stems", channels="5.1", master={"loudness": -23})
    near(studio.read("stems/effects.wav") + studio.read("stems/music.wav"), mix)


def test_a_golden_keeps_its_channels_and_hears_the_surrounds(studio):
    samples = noise(2, channels=6)
    bed(studio, samples)
    studio.run("golden", "update", studio.scene(BED), "--channels", "5.1")
    golden = studio.json("golden/scene.golden.json")
    assert (golden["golden"], golden["options"], golden["channels"]) == (3, {"channels": 6}, 6)
    studio.run("golden", "check", "scene.json")
    said = studio.run("golden", "check", "scene.json", "--channels", "7.1", status=1)
    assert "the mix is now 7.1" in said and "first difference" not in said

    samples[60_000, 5] = 0
    bed(studio, samples)
    assert 'second 1 (0:01 to 0:02), on the bus "effects"' in studio.run("golden", "check", "scene.json", status=1)
    studio.write("golden/scene.golden.json", json.dumps({**golden, "options": {"channels": 5}}))
    studio.run("golden", "check", "scene.json", status=2)
    assert "no layout has 5 channels" in studio.messages


def test_diff_names_the_channel(studio):
    samples = studio.clip("a.wav", noise(0.1, channels=6))
    samples[100, 4] = 0
    studio.clip("b.wav", samples)
    assert "frame 100 (0:00.002), channel 4" in studio.run("diff", "a.wav", "b.wav", status=1)


def test_the_plot_has_the_layout_the_limiter_and_every_marker(studio):
    markers = {f"a long name {i}": 1 + i / 100 for i in range(5)}
    studio.render([{"tone": "sine", "hz": 100, "gain": 2, "for": 2, "pan": -1}], "--plot", "plot.svg", channels="5.1",
                  markers=markers, master={"limiter": {"ceiling_db": 0}})
    plot = studio.bytes("plot.svg").decode()
    assert " · 5.1 · " in plot and ">limiter<" in plot and plot.count('class="marker"') == 5
