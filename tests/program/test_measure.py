"""`measure`, the levels and the standards."""

import html
import json

import numpy as np
import pytest
from scipy import signal
from studio import RATE, measures_cost, near, noise, sine
from test_speech_map import hiss, talk, words


def measure(studio, *arguments, status=0):
    return json.loads(studio.run("measure", *arguments, "--json", status=status))


def measured(studio, samples, rate=RATE, subtype="FLOAT"):
    studio.clip("in.wav", samples, rate, subtype)
    return measure(studio, "in.wav")[0]


def stereo(samples):
    return np.column_stack([samples, samples])


def steps(rate, *parts):
    """A tone of 1 kHz. Each part has its seconds and its level."""
    gain = np.concatenate([np.full(round(seconds * rate), 10 ** (level / 20)) for seconds, level in parts])
    return stereo(gain * sine(1000, len(gain) / rate, 1, rate))


OFF = -np.inf
# Each case's number, parts and readings.
EBU = [
    ("3341-1", [(20, -23)], {"lufs": -23, "max_short_term": -23, "max_momentary": -23}),
    ("3341-2", [(20, -33)], {"lufs": -33, "max_short_term": -33, "max_momentary": -33}),
    ("3341-3", [(10, -36), (60, -23), (10, -36)], {"lufs": -23}),
    ("3341-4", [(10, -72), (10, -36), (60, -23), (10, -36), (10, -72)], {"lufs": -23}),
    ("3341-5", [(20, -26), (20.1, -20), (20, -26)], {"lufs": -23}),
    ("3341-9", [(1.34, -20), (1.66, -30)] * 5, {"max_short_term": -23}),
    ("3341-12", [(0.18, -20), (0.22, -30)] * 25, {"max_momentary": -23}),
    *(("3341-10", [(0.15 * i, OFF), (3, -23), (1, OFF)], {"max_short_term": -23}) for i in range(20)),
    *(("3341-13", [(0.02 * i, OFF), (0.4, -23), (1, OFF)], {"max_momentary": -23}) for i in range(20)),
    ("3342-1", [(20, -20), (20, -30)], {"loudness_range": 10}),
    ("3342-2", [(20, -20), (20, -15)], {"loudness_range": 5}),
    ("3342-3", [(20, -40), (20, -20)], {"loudness_range": 20}),
    ("3342-4", [(20, -50), (20, -35), (20, -20), (20, -35), (20, -50)], {"loudness_range": 15}),
]
RATES = [44_100, 48_000, 96_000]


@measures_cost
@pytest.mark.parametrize("rate", RATES)
def test_the_ebus_loudness_cases(studio, rate):
    for case, parts, readings in EBU:
        found = measured(studio, steps(rate, *parts), rate)
        for key, value in readings.items():
            assert abs(found[key] - value) <= (1 if key == "loudness_range" else 0.1), (case, key, found[key])
    five = np.column_stack([steps(rate, (20, level))[:, 0] for level in (-28, -28, -24, OFF, -30, -30)])
    near(measured(studio, five, rate)["lufs"], -23, 0.1)


@pytest.mark.parametrize("rate", RATES)
def test_the_ebus_true_peak_cases(studio, rate):
    taper = signal.windows.tukey(24_000, 0.04)
    cases = [(taper * gain * np.sin(2 * np.pi * (np.arange(24_000) / period + degrees / 360)), peak)
             for period, gain, degrees, peak in [(4, 0.5, 0, -6), (4, 0.5, 45, -6), (6, 0.5, 60, -6),
                                                 (8, 0.5, 67.5, -6), (4, 1.41, 45, 3)]]
    # One period at a quarter of the rate within a tone at a sixth, made at four times the rate.
    slow = 0.5 * np.sin(2 * np.pi * np.arange(24_000) / 24)
    fine = np.concatenate([slow, np.sin(2 * np.pi * np.arange(16) / 16), slow]) * signal.windows.tukey(48_016, 0.1)
    fine = np.convolve(fine, signal.firwin(401, 0.24, window=("kaiser", 9)), "same")
    for samples, peak in cases + [(fine[offset::4], 0) for offset in range(4)]:
        assert -0.4 <= measured(studio, stereo(samples), rate)["true_peak_db"] - peak <= 0.2


def test_the_floor_head_tail_and_mono_loss(studio):
    room = np.pad(words(), (RATE, 2 * RATE))
    room = np.pad(room + noise(len(room) / RATE, 10 ** (-55 / 20) * 3 ** 0.5), RATE)
    found = measured(studio, np.column_stack([room, np.zeros(len(room))]))
    near([found[key] for key in ("noise_floor_db", "head", "tail", "mono_loss")], [-58.01, 2, 3, 3.01], 0.1)


def test_a_file_with_fewer_speakers_than_a_layout(studio):
    studio.clip("quad.flac", noise(2, channels=4), subtype="PCM_24")
    (found,) = measure(studio, "quad.flac")
    near([found["lufs"], found["rms_db"]], [studio.loudness("quad.flac")[0], -16.81], 0.1)
    assert found["findings"] == []


def test_each_track_of_a_file_is_measured(studio):
    studio.ffmpeg("-i", "noise.wav", "-filter_complex", "asplit[a][b];[b]volume=-6dB,pan=4.0|c3=c0[c]", "-map", "[a]",
                  "-map", "[c]", "-c:a", "flac", "two.mka")
    first, second = measure(studio, "two.mka")
    assert (first["track"], second["track"], second["channels"]) == (0, 1, 4)
    near(first["lufs"] - second["lufs"], 6, 0.05)


def test_dialog_that_is_not_heard_has_no_lead(studio):
    for line in ({"bus": "dialog", "gain": 0}, {}):
        events = [{"play": "noise.wav", **line}, {"play": "noise.wav", "bus": "music"}]
        studio.run(studio.scene(events, expect={"dialog_lead": 10}), "-o", "out.wav", status=1)
        assert "dialog_lead" in studio.messages


def test_findings(studio):
    assert measured(studio, sine(30, 2, 0.99999), subtype="PCM_16")["findings"] == []
    sound = noise(4, 0.3, channels=2)
    assert measured(studio, np.pad(sound, ((RATE, RATE), (0, 0))))["findings"] == []
    faulty = np.column_stack([sound[:, 0] + 0.01, -sound[:, 0]])
    faulty[RATE:RATE + 480] = 0
    faulty[3 * RATE:3 * RATE + 5] = 1
    found = [(one["kind"], one["start_seconds"]) for one in measured(studio, faulty, subtype="PCM_16")["findings"]]
    assert found == [("dc_offset", 0), ("out_of_phase", 0), ("dropout", 1), ("clipping", 3)]
    assert measured(studio, sound * [1, 0])["findings"][0]["kind"] == "dead_channel"


def test_a_folder_stands_for_all_the_sound_under_it(studio):
    studio.clip("in/good.wav", steps(RATE, (4, -23)))
    studio.write("in/FINAL_v2.1", studio.bytes("in/good.wav"))
    studio.write("in/.trash/old.wav", "Not sound.")
    studio.clip("in/reel 2/loud.flac", steps(RATE, (4, -18)), subtype="PCM_16")
    (studio.folder / "in/reel 2/back").symlink_to("..")
    found = measure(studio, "in", "--standard", "r128", "--plot", "sheet.html", status=1)
    assert [(one["file"], len(one["missed"])) for one in found] == [
        ("in/FINAL_v2.1", 0), ("in/good.wav", 0), ("in/reel 2/loud.flac", 1)]
    summary = studio.bytes("sheet.html").decode().split("<section")[0]
    assert "EBU R 128" in summary and "2 of 3 files" in summary and "does not pass" in summary


def test_a_folder_with_damaged_files_and_odd_names(studio):
    odd = "<b>&\x1b[31m.wav"
    for name in (odd, "half.wav"):
        studio.clip(f"in/{name}", steps(RATE, (4, -23)))
    studio.write("in/half.wav", studio.bytes("in/half.wav")[:500_000])
    studio.write("in/notes.txt", "Not sound.")
    studio.clip("in/nan.wav", np.full(RATE, np.nan))
    (found,) = measure(studio, "in", "--standard", "r128", "--plot", "sheet.html", status=2)
    assert (found["file"], found["missed"]) == (f"in/{odd}", [])
    assert "half.wav" in studio.messages and "nan.wav" in studio.messages
    sheet = studio.bytes("sheet.html").decode()
    assert "<b>&" in html.unescape(sheet) and "<b>" not in sheet and "1 of 3 files" in sheet
    assert "\x1b" not in studio.run("measure", f"in/{odd}")


def test_a_specification_is_checked_before_any_file(studio):
    for option, value, words_ in [("--standard", "netflix", "cannot show"), ("--standard", "r129", "r128"),
                                  ("--expect", studio.write("typo.json", '{"lusf": [0, 1]}'), "lufs")]:
        studio.run("measure", "noise.wav", option, value, status=2)
        assert words_ in studio.messages


@pytest.mark.parametrize("options, miss", [("-b:a 192k", None), ("-b:a 160k", "160k"), ("-q:a 0", "variable")])
def test_acx_wants_a_constant_bitrate(studio, options, miss):
    chapter = np.pad(np.tanh(words(decibels=-14) * 3) / 2.8, (RATE, 2 * RATE))
    studio.clip("chapter.wav", chapter + hiss(len(chapter), -70))
    studio.ffmpeg("-i", "chapter.wav", "-ar", 44_100, *options.split(), "chapter.mp3")
    (found,) = measure(studio, "chapter.mp3", "--standard", "acx", status=int(bool(miss)))
    assert [miss in text for text in found["missed"]] == ([True] if miss else [])


@pytest.mark.parametrize("bed_bus", ["music", "master"])
def test_the_levels_of_dialog(studio, bed_bus):
    samples, _ = talk(0)
    studio.clip("talk.wav", samples)
    line_lufs = measured(studio, stereo(words()))["lufs"]
    events = [{"play": "talk.wav", "bus": "dialog"}, {"at": 7, "play": "talk.wav", "bus": "dialog", "gain": "-6dB"},
              {"tone": "sine", "hz": 1000, "gain": "-40dB", "for": 14, "bus": bed_bus}]
    report = studio.report(events, master={"gain": 0.5})
    near(report["dialog_lead"], line_lufs - 6 + 40, 0.5)
    near(report["dialog_lufs"], line_lufs - 6 + 10 * np.log10(0.625), 0.5)
    near(studio.report(events, master={"dialog_loudness": -27})["dialog_lufs"], -27, 0.05)
    studio.run(studio.scene(events[2:], master={"dialog_loudness": -27}), "-o", "none.wav", status=1)
    assert "no speech" in studio.messages


@measures_cost
def test_an_hour_takes_little_memory(studio):
    studio.run(studio.scene([{"tone": "pink", "gain": 0.1}], duration=3600, rate=8000, channels=1), "-o", "hour.wav")
    assert studio.cost("measure", "hour.wav")[1] < 20
