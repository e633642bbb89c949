"""The Python API, of a native build. test_wheel.py runs the same tests on the wheel."""

import ctypes
import hashlib
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from installed import FOREIGN, TONE, copy_goldens, manual_examples, scenes_of
from schema_coverage import parse_scene
from studio import PROGRAM, ROOT, Studio, noise

ENDLESS = {"events": [{"at": 0, "tone": "pink", "for": 80_000}]}


@pytest.fixture
def home():
    return Path(os.environ.get("MIXDOWN_PYTHON_PACKAGE", Path(PROGRAM[0]).parent / "python"))


@pytest.fixture
def mixdown(home, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(home)
    monkeypatch.chdir(tmp_path)
    return importlib.import_module("mixdown")


def in_python(home, program):
    return subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONPATH": home}, timeout=60)


def test_every_golden_is_equal_through_the_api(mixdown, tmp_path):
    for home in copy_goldens(tmp_path):
        for scene in scenes_of(home):
            assert mixdown.check_golden(home / scene, home / "golden") == [], scene


def test_a_dict_gives_an_array_of_the_sound_that_it_asks_for(mixdown):
    mix = mixdown.render(TONE, report=True)
    assert (mix.rate, mix.channels, mix.frames, mix.samples.dtype) == (48_000, 2, 48_000, np.float32)
    middle = np.arange(1000, 47_000)
    assert np.allclose(mix.samples[middle, 1], 0.5 * np.sin(2 * np.pi * middle / 48), atol=1e-5)
    assert hashlib.sha256(mix.samples).hexdigest() == mixdown.hash(TONE) == mix.report["sha256"]
    part = mixdown.render(TONE, start=0.25, end="500ms")
    assert part.first_frame == 12_000 and np.array_equal(part.samples, mix.samples[12_000:24_000])
    assert mixdown.render(TONE, channels="5.1").samples.shape == (48_000, 6)
    assert mixdown.render({"events": []}).samples.shape == (0, 2)


def test_the_manuals_examples_run(mixdown, tmp_path):
    for example in manual_examples("python"):
        exec(example, {})
    assert {path.name for path in tmp_path.iterdir()} == {"tone.flac", "beep.wav"}


def test_samples_outlive_their_mix(mixdown):
    samples = mixdown.render(TONE).samples[100:]
    kept = samples.copy()
    for _ in range(5):
        mixdown.render({"events": [{"at": 0, "tone": "white", "for": 1}]})
    assert np.array_equal(samples, kept)


def test_files_are_those_of_the_command(mixdown, tmp_path):
    studio = Studio(tmp_path)
    scene = studio.scene([{"at": 0, "tone": "pink", "for": "${length}", "bus": "a"}], buses={"a": {}})
    studio.run(scene, "-o", "command.wav", "--var", "length=0.5", "--seed", "7", "--format", "s16", "--dither")
    mix = mixdown.render(scene, tmp_path / f"{FOREIGN}.wav", vars={"length": np.float32(0.5)}, seed=7, format="s16",
                         dither=True, stems="stems", report="r.json")
    assert studio.bytes(f"{FOREIGN}.wav") == studio.bytes("command.wav")
    assert studio.exists("stems/a.wav") and studio.json("r.json") == mix.report
    with pytest.raises(mixdown.InputError, match="samples=True"):
        mix.samples


def test_a_var_that_is_text_stays_text(mixdown, tmp_path):
    Studio(tmp_path).clip("1.50.wav", [0.25])
    scene = {"events": [{"at": 0, "play": "${name}.wav"}]}
    assert mixdown.render(scene, vars={"name": "1.50"}).samples[0, 0] == 0.25


def test_sounds_in_memory_give_the_bits_of_their_files(mixdown, tmp_path):
    studio = Studio(tmp_path)
    stereo = studio.clip("a.wav", np.stack([noise(0.2), -noise(0.2) / 2], 1), rate=44_100)
    studio.clip("a.ogg", stereo, subtype="VORBIS")
    whole = (stereo * 32768).astype("i2")
    studio.clip("whole.wav", whole, subtype="PCM_16")

    def scene(name):
        return {"events": [{"at": 0, "play": name, "pitch": 1.1, "tempo": 1.2}]}

    for file, sound in [("a.wav", (stereo, 44_100)), ("a.wav", (np.asfortranarray(stereo), 44_100)),
                        ("a.ogg", studio.bytes("a.ogg")), ("whole.wav", (whole, 48_000))]:
        assert mixdown.hash(scene("x"), sounds={"x": sound}) == mixdown.hash(scene(file)), file


@pytest.mark.parametrize("options, message", [
    ({"sounds": {"x": (np.zeros((2, 100)), 48_000)}}, r"shaped \(2, 100\)"),
    ({"sounds": {"x": ([1, 2, 3], 48_000)}}, "must be floats or int16"),
    ({"sounds": {"x": ([0.5], 1)}}, '"x"'),
    ({"sounds": {"x": b"not a sound"}}, 'cannot read "x"'),
    ({"sounds": {"x": b""}}, '"x" is empty'),
    ({"seed": -1}, '"seed" takes a whole number'),
    ({"channels": 3}, '"channels" takes'),
    ({"duration": float("nan")}, "JSON"),
    ({"output": "a.aiff"}, "as a .aiff file"),
    ({"output": "a\0.wav"}, "takes a path"),
    ({"media": "folder"}, "takes a list"),
])
def test_a_bad_option_is_named(mixdown, options, message):
    with pytest.raises(mixdown.InputError, match=message):
        mixdown.render(TONE, **options)


def test_exceptions_carry_the_faults(mixdown, tmp_path):
    bad = {"events": [{"at": 0, "tone": "sine", "hz": 440, "for": 1, "gian": 1}, {"at": 0, "play": "missing.wav"}]}
    with pytest.raises(mixdown.SceneError) as caught:
        mixdown.render(bad)
    assert [fault.pointer for fault in caught.value.faults] == ["/events/0/gian", "/events/1/play"]
    assert str(caught.value).startswith("/events/0/gian: ") and mixdown.check(bad) == caught.value.faults
    (tmp_path / "bad.json").write_text(json.dumps(bad, indent=1))
    assert [(fault.file, fault.line) for fault in mixdown.check("bad.json")] == [("bad.json", 8), ("bad.json", 12)]
    with pytest.raises(mixdown.ExpectationError) as caught:
        mixdown.render({**TONE, "expect": {"true_peak_db": -20}}, "out.wav")
    assert caught.value.faults[0].pointer == "/expect/true_peak_db" and not (tmp_path / "out.wav").exists()
    with pytest.raises(mixdown.OutputError, match="no such file"):
        mixdown.render(TONE, "missing/out.wav")


def test_warnings_are_pythons(mixdown):
    with pytest.warns(mixdown.SceneWarning, match="over full scale") as heard:
        mixdown.render({"events": [{"tone": "sine", "for": 1, "gain": 2}]}, "out.wav")
    assert heard[0].filename == __file__


def test_a_golden_is_made_and_explains_a_change(mixdown, tmp_path):
    studio = Studio(tmp_path)
    scene = studio.scene(TONE["events"])
    assert [mixdown.update_golden(scene), mixdown.update_golden(scene)] == ["new", "same"]
    studio.scene([{**TONE["events"][0], "gain": 0.25}])
    assert "gain" in "\n".join(mixdown.check_golden(scene))
    with pytest.raises(mixdown.InputError, match="give the scene as a file"):
        mixdown.check_golden(TONE)


def test_progress_runs_on_the_callers_thread_and_reaches_the_end(mixdown):
    heard = []
    mixdown.hash(ENDLESS, duration=600, progress=lambda step, share: heard.append((threading.get_ident(), share)))
    threads, shares = zip(*heard)
    assert set(threads) == {threading.get_ident()} and list(shares) == sorted(shares) and shares[-1] == 1


def test_each_way_to_stop_a_job_leaves_nothing(mixdown, tmp_path):
    def when_written(act):
        """This runs only if the job lets go of the interpreter's lock."""
        def wait():
            while not (tmp_path / "stems").exists():
                time.sleep(0.005)
            act()
        threading.Thread(target=wait, daemon=True).start()

    cancel = threading.Event()
    when_written(cancel.set)
    with pytest.raises(mixdown.Cancelled):
        mixdown.render(ENDLESS, "out.flac", stems="stems", cancel=cancel)
    when_written(lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        mixdown.render(ENDLESS, "out.flac", stems="stems")
    with pytest.raises(ZeroDivisionError):
        mixdown.render(ENDLESS, "out.flac", progress=lambda step, share: share > 0 and 1 / 0)
    assert not list(tmp_path.iterdir())


def test_the_hosts_float_state_changes_no_bit(mixdown):
    scene = {"events": [{"at": 0, "play": "x", "gain": 0.7, "pan": 0.3}]}
    sounds = {"x": (np.float32([1e-40, 0.1, 0.3, -0.7]), 48_000)}
    usual = mixdown.render(scene, sounds=sounds).samples
    libm = ctypes.CDLL("libm.so.6")
    state, odd, after = [(ctypes.c_uint32 * 8)() for _ in range(3)]
    libm.fegetenv(state)
    odd[:] = [*state[:7], state[7] | 0xC040]  # MXCSR: flush to zero, round up, and denormals are zero.
    libm.fesetenv(odd)
    try:
        samples = mixdown.render(scene, sounds=sounds).samples
        libm.fegetenv(after)
    finally:
        libm.fesetenv(state)
    assert samples.tobytes() == usual.tobytes() and after[7] & 0xC040 == 0xC040


def test_the_hosts_locale_changes_no_bit(home, tmp_path):
    # Turkish has a decimal comma, and its own upper case of "i".
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8"], check=True)
    goldens = copy_goldens(tmp_path)[0]
    program = f"""import locale, mixdown
locale.setlocale(locale.LC_ALL, "tr_TR.UTF-8")
assert locale.str(0.5) == "0,5"
print([scene for scene in {scenes_of(goldens)} if mixdown.check_golden(scene)])"""
    environment = {**os.environ, "LOCPATH": tmp_path, "PYTHONPATH": home}
    assert subprocess.check_output([sys.executable, "-c", program], cwd=goldens, env=environment) == b"[]\n"


@pytest.mark.parametrize("frames, threads", [(1000, 1), (777, 4), (65536, 2)])
def test_the_blocks_are_the_mix(mixdown, frames, threads):
    scene = {"channels": "5.1", "master": {"loudness": -20}, "events": [{"tone": "pink", "for": 3}]}
    blocks = list(mixdown.blocks(scene, frames, start=0.5, threads=threads))
    assert [block.first_frame for block in blocks] == list(range(24_000, 144_000, frames))
    assert {(block.rate, block.channels) for block in blocks} == {(48_000, 6)}
    assert np.array_equal(np.concatenate([block.samples for block in blocks]), mixdown.render(scene).samples[24_000:])


def test_blocks_raise_what_a_render_does(mixdown):
    with pytest.raises(mixdown.ExpectationError):
        list(mixdown.blocks({**TONE, "expect": {"true_peak_db": -20}}))
    with pytest.raises(mixdown.InputError, match='"frames" takes a whole number'):
        next(mixdown.blocks(TONE, 0))


def test_a_slow_reader_holds_the_render_back_and_a_dropped_one_ends_it(home):
    program = f"""import mixdown, re, threading, time
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
for block in mixdown.blocks({ENDLESS}):
    time.sleep(1)
    break
kept = mixdown.blocks({ENDLESS})
print(threading.active_count(), next(kept).frames, peak() - before < 50_000)"""
    assert in_python(home, program).split() == [b"1", b"65536", b"True"]


def test_it_plans_and_measures(mixdown):
    assert [(cue["start"], cue["end"]) for cue in mixdown.plan(TONE)["cues"]] == [(0, 48_000)]
    mixdown.render(TONE, "tone.wav")
    assert mixdown.measure("tone.wav")["lufs"] == pytest.approx(-6.02, abs=0.1)


def test_the_types_take_real_scenes_and_refuse_wrong_ones(home, tmp_path):
    good = [parse_scene((ROOT / "scenes" / name).read_text()) for name in ("trailer.json", "cinema.json")]
    wrong = [{"events": [{"tone": "sine", "gian": 1}]}, {"channels": 3}, {"events": [{"tone": "mauve"}]},
             {"buses": {"a": {"effects": [{"type": "reverb", "feedback": 1}]}}}]
    lines = [f"scene{number}: Scene = {scene}" for number, scene in enumerate(wrong + good)]
    (tmp_path / "use.py").write_text("\n".join(["from scene import Scene", *lines]))
    (tmp_path / "scene.py").write_bytes((home / "mixdown" / "scene.py").read_bytes())
    said = subprocess.run(["mypy", "--strict", "use.py"], cwd=tmp_path, capture_output=True, text=True).stdout
    places = {line.split(": ")[0] for line in said.splitlines() if ": error:" in line}
    assert places == {f"use.py:{2 + number}" for number in range(len(wrong))}, said
