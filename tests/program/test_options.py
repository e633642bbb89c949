"""The table of options, the names of outputs, and the checks that a render and live play share."""

import numpy as np
import pytest
from studio import RATE

TONE = [{"tone": "sine", "for": 0.1, "gain": 0.5}]
LIVE = ["--live", "--device", "null"]


@pytest.mark.parametrize("options, said", [
    (["--stems-limited"], "--stems-limited needs --stems"), (["--volume", "1"], "--volume needs --live"),
    (["--video", "a.mp4", "--duration", "1"], "--video cannot go with --duration"),
    (["--threads", "0"], "--threads takes a whole number from 1 to 256"), (["--format", "s8"], "s16, s24 or f32"),
    (["--channels", "3"], "1, 2, 5.1 or 7.1"), (["--stems", ""], "--stems is empty"), (["--var", "x"], "NAME=VALUE")])
def test_a_mistake_in_the_options_is_named(studio, options, said):
    assert said in studio.refusal(TONE, *options)


def test_the_last_value_counts_unless_the_option_repeats(studio):
    events = [{"tone": "sine", "for": "${a}", "gain": "${b}"}]
    out = studio.render(events, "--channels", "5.1", "--channels", "mono", "--var", "a=0.5", "--var", "b=0.25")
    assert out.shape == (RATE // 2, 1) and out.max() == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize("options", [["-o", "talk.srt"], ["-o", "talk.raw"], ["-o", "talk.aiff"],
                                     ["-o", "talk.SRT", *LIVE],
                                     ["--report", "talk.srt"], ["--plot", "talk.png"], ["--record", "talk.srt", *LIVE]])
def test_an_extension_that_is_not_written_replaces_nothing(studio, options):
    name = studio.write(options[1], "old")
    studio.run(studio.scene(TONE), *options, status=2)
    assert name in studio.messages and studio.bytes(name) == b"old"


def test_a_batch_checks_the_names_that_its_rows_give(studio):
    studio.write("talk.srt", "old")
    studio.run(studio.scene(TONE), "--each", studio.write("rows.csv", "file\na.flac\ntalk.srt\n"), "-o", "${file}",
               status=2)
    assert studio.bytes("talk.srt") == b"old" and studio.bytes("a.flac").startswith(b"fLaC")


def test_names_that_mean_wav_or_bare_samples(studio):
    scene = studio.scene(TONE)
    for options in (["-o", "mix"], ["-o", "/dev/null"], ["-o", "mix.srt", "--raw"]):
        studio.run(scene, *options, "--strict")
    assert studio.bytes("mix").startswith(b"RIFF") and len(studio.bytes("mix.srt")) == RATE // 10 * 6


def test_hash_follows_a_picture(studio):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=25:d=2", "picture.mp4")
    assert studio.run("hash", studio.scene(TONE), "--video", "picture.mp4")[:64] == \
        studio.report(TONE, "--video", "picture.mp4")["sha256"] != studio.run("hash", "scene.json")[:64]


@pytest.mark.parametrize("options", [[], LIVE], ids=["offline", "live"])
def test_an_overflow_is_an_error(studio, options):
    buses = {f"b{i}": {"gain": 10, "parent": f"b{i + 1}" if i < 39 else "master"} for i in range(40)}
    said = studio.refusal([{"at": 0.05, "play": "level.wav", "to": 0.1, "bus": "b0"}], *options, buses=buses)
    assert "overflows on the bus" in said and "at 0.05" in said


@pytest.mark.parametrize("options", [[], LIVE], ids=["offline", "live"])
@pytest.mark.parametrize("content, said", [(b"RIFF" + bytes(400), "a sound file's header"), (b"", "gave no samples"),
                                           (np.full(100, np.nan, "f4").tobytes(), "not finite")])
def test_a_doubtful_stream_gets_a_warning(studio, options, content, said):
    studio.render([{"stream": studio.write("in.raw", content), "format": "f32"}, *TONE], *options)
    assert studio.messages.count(said) == 1
