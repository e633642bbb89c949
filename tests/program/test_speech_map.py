"""What is done by where the speech is: trim, loudness, denoise, the leveler, pauses, automix and align."""

import json

import numpy as np
import pytest
import soundfile
from scipy import signal
from studio import RATE, ROOT, between, frames, level_db, near, silence, sine


def at_level(samples, decibels):
    return samples * 10 ** ((decibels - level_db(samples)) / 20)


def words(name="world", decibels=-23):
    samples, rate = soundfile.read(ROOT / "scenes" / "sounds" / "en" / f"{name}.flac")
    return at_level(signal.resample_poly(samples, RATE, rate), decibels)


def hiss(count, decibels, seed=1):
    return at_level(signal.lfilter([1], [1, -0.9], np.random.default_rng(seed).standard_normal(count)), decibels)


def talk(*gains_db, pause=2):
    """A phrase at each gain, with a pause before, between and after; and each phrase's start and end."""
    pieces, times = [silence(pause)], []
    for name, gain in zip(["world", "timeline"] * 4, gains_db):
        start = sum(map(len, pieces)) / RATE
        pieces += [words(name, gain - 23), silence(pause)]
        times.append((start, start + len(pieces[-2]) / RATE))
    return np.concatenate(pieces), times


def cues(studio, events, **fields):
    return json.loads(studio.run("plan", studio.scene(events, **fields)))["cues"]


ROOMS = {
    "hiss": lambda count: hiss(count, -40),
    "hum": lambda count: sine(50, count / RATE, 0.02) + hiss(count, -60),
    "offset and rumble": lambda count: 0.05 + sine(15, count / RATE, 0.03) + hiss(count, -60),
    "a muted start": lambda count: hiss(count, -45) * (np.arange(count) > RATE),
    "a click": lambda count: hiss(count, -50) + 0.5 * (np.arange(count) == RATE // 2),
    "a fan from halfway": lambda count: hiss(count, -65) + hiss(count, -42, 2) * (np.arange(count) > count // 2),
}


@pytest.mark.parametrize("room", ROOMS)
def test_trim_finds_the_speech(studio, room):
    samples, times = talk(0, 0, 0, 0, 0, 0)
    studio.clip("talk.wav", samples + ROOMS[room](len(samples)))
    (part,) = cues(studio, [{"play": "talk.wav", "trim": True}])[0]["parts"]
    assert -0.3 < part["from"] - times[0][0] <= 0.01 and -0.01 <= part["to"] - times[-1][1] < 0.3


def test_trim_keeps_held_notes(studio):
    chord = at_level(sum(sine(k * hz, 4) / k for hz in (220, 277.2, 329.6) for k in range(1, 8)), -32)
    for pieces in ([sine(440, 2, 0.04), sine(660, 2, 0.2), sine(440, 2, 0.04)], [words(decibels=-17), chord]):
        sound = np.concatenate(pieces)
        studio.clip("music.wav", np.pad(sound, RATE))
        near(cues(studio, [{"play": "music.wav", "trim": True}])[0]["end_seconds"], len(sound) / RATE, 0.12)


def gain_of(studio, **fields):
    report = studio.report([{"play": "talk.wav", "bus": "dialog", "loudness": -20, **fields}])
    return report["cues"][0]["loudness_gain_db"]


def test_loudness_counts_the_speech_and_a_pause_takes_the_files_gain(studio):
    gains = []
    for pause in (0.5, 6):
        samples, times = talk(0, 0, pause=pause)
        studio.clip("talk.wav", samples + hiss(len(samples), -42))
        gains.append(gain_of(studio))
    near([gains[1], gain_of(studio, **{"from": 1, "to": 5})], gains[0], 0.3)


@pytest.mark.parametrize("levels", [(-60, -60), (-66, -58)])
def test_a_dead_microphone_gets_no_gain(studio, levels):
    studio.clip("talk.wav", np.concatenate([hiss(5 * RATE, level) for level in levels]))
    assert gain_of(studio) == 0 and "microphone dead" in studio.messages


def test_denoise_follows_a_fan(studio):
    samples, times = talk(0, 0, 0, 0, 0, 0)
    noisy = studio.clip("talk.wav", samples + ROOMS["a fan from halfway"](len(samples)))
    out = studio.left([{"play": "talk.wav", "effects": [{"type": "denoise"}]}])
    for _, end in (times[0], times[-2], times[-1]):
        near(level_db(between(out, end + 0.5, end + 1.5)) - level_db(between(noisy, end + 0.5, end + 1.5)), -12, 1.5)
    near(level_db(between(out, *times[-1])), -23, 0.5)


@pytest.mark.parametrize("reduction", [20, 30])
def test_denoise_goes_as_deep_as_it_is_told(studio, reduction):
    samples, times = talk(0, 0, 0)
    noisy = studio.clip("talk.wav", samples + hiss(len(samples), -45))
    out = studio.left([{"play": "talk.wav", "effects": [{"type": "denoise", "reduction_db": reduction}]}])
    pause = times[1][1] + 0.5, times[1][1] + 1.5
    near(level_db(between(out, *pause)) - level_db(between(noisy, *pause)), -reduction, 3)
    near(level_db(between(out, *times[1])), -23, 0.5)


def test_the_leveler_evens_the_phrases_out_and_holds_still_between_them(studio):
    samples, times = talk(0, -9, 4, -5)
    noisy = studio.clip("talk.wav", samples + hiss(len(samples), -70))
    events = [{"play": "talk.wav", "effects": [{"type": "leveler"}]}]
    out = studio.same_everywhere(events, live=False)[:, 0]
    assert np.ptp([level_db(between(out, *phrase)) for phrase in times]) < 1.5
    held = (times[1][0], times[2][0] - 0.3)
    assert np.ptp(between(out, *held) / between(noisy, *held)) < 1e-4
    assert len(studio.report(events)["cues"][0]["leveler"]) == 4


def test_max_pause_shortens_the_pauses_and_keeps_the_words(studio):
    samples, times = talk(0, 0, 0)
    studio.clip("talk.wav", samples + hiss(len(samples), -50))
    (cue,) = cues(studio, [{"play": "talk.wav", "max_pause": 0.7}])
    near(cue["end_seconds"], len(samples) / RATE - 2 * 1.3, 0.2)
    assert all(part["from"] < start and end < part["to"]
               for part, (start, end) in zip(cue["parts"], times, strict=True))


def test_automix_opens_the_talker_and_keeps_the_noise_steady(studio):
    one, other = np.pad(words(), (RATE, 5 * RATE)), np.pad(words(), (5 * RATE, RATE))
    studio.clip("a.wav", one + 0.2 * other + hiss(len(one), -60))
    studio.clip("b.wav", other + 0.2 * one + hiss(len(one), -60, 2))
    events = [{"play": "a.wav", "bus": "a", "pan": -1}, {"play": "b.wav", "bus": "b", "pan": 1}]
    buses = {"dialog": {"automix": True}, "a": {"parent": "dialog"}, "b": {"parent": "dialog"}}
    mixed = studio.same_everywhere(events, live=False, buses=buses)
    plain = studio.render(events, buses=buses | {"dialog": {}})

    def change(start, end, side):
        return level_db(between(mixed, start, end)[:, side]) - level_db(between(plain, start, end)[:, side])

    assert change(1.1, 3.8, 0) > -0.3 and change(1.1, 3.8, 1) < -15 and change(5.1, 7.8, 0) < -15
    near([change(0.3, 0.9, side) for side in (0, 1)], -3, 1)


def recorders(studio, late=1.25, ppm=0):
    """cam.wav, and rec.wav, which starts `late`. Returns the second, and events that put them left and right."""
    samples = np.concatenate([np.pad(words(name), (0, frames(gap))) for name, gap in
                              [("world", 0.4), ("timeline", 0.7), ("every", 0.3), ("title", 0.5)]])
    samples = np.concatenate([samples, samples[::-1]])
    studio.clip("cam.wav", samples + hiss(len(samples), -55))
    own = samples[frames(late):]
    own = np.interp(np.arange(len(own)) / (1 + ppm / 1e6), np.arange(len(own)), own) + hiss(len(own), -70, 2)
    return studio.clip("rec.wav", own), [{"play": "cam.wav", "id": "cam", "pan": -1},
                                         {"play": "rec.wav", "align": "cam", "bus": "dialog", "pan": 1}]


@pytest.mark.parametrize("ppm", [0, 250, -120])
def test_align_finds_the_offset_and_the_drift(studio, ppm):
    cue = cues(studio, recorders(studio, ppm=ppm)[1])[1]
    near([cue["offset"], cue["start_seconds"]], 1.25, 0.0005)
    near(cue["drift_ppm"], ppm, 10)


@pytest.mark.parametrize("fields", [{"cut": [[3, 4.5]], "from": 0.5}, {"tempo": 1.2},
                                    {"fit": 22, "tempo_range": [0.5, 1]}])
def test_aligned_clips_stay_in_phase(studio, fields):
    cam, rec = recorders(studio, ppm=100)[1]
    left, right = studio.same_everywhere([cam | fields, rec], live=False)[2 * RATE:].T
    assert np.corrcoef(left, right)[0, 1] > 0.97


def test_a_follower_stops_with_its_reference_and_cannot_be_parted_from_it(studio):
    events = recorders(studio)[1]
    assert [round(cue["end_seconds"]) for cue in cues(studio, [*events, {"at": 5, "stop": "effects"}])] == [5, 5]
    assert len(cues(studio, [*events, {"at": 1, "stop": "cam"}])) == 1
    assert "would part" in studio.refusal([*events, {"at": 5, "set": "cam", "pitch": 1.1}])
    assert "would part" in studio.refusal([*events, {"at": 1, "pause": "cam"}])


def test_align_refuses_a_dropout_and_a_stranger(studio):
    own, events = recorders(studio)
    studio.clip("rec.wav", np.delete(own, slice(frames(11), frames(11.1))))
    assert "lost samples" in studio.refusal(events)
    studio.clip("rec.wav", hiss(10 * RATE, -30, 3))
    assert "no clear match" in studio.refusal(events)


def two_microphones(studio, bleed_db, second_gain_db, decay):
    """Each talker has every other phrase, at uneven levels. Returns the phrases' times."""
    samples, times = talk(3, -4, -3, 2, 0, 4, pause=0.6)
    # It speeds up, so that no phrase repeats another.
    warp = np.arange(len(samples)) * (0.9 + 0.1 * np.arange(len(samples)) / len(samples))
    samples = np.interp(warp, np.arange(len(samples)), samples)
    times = np.searchsorted(warp, np.array(times) * RATE) / RATE
    turn = np.searchsorted([frames(start) for start, _ in times[1:]], np.arange(len(samples)), "right") % 2
    room = np.random.default_rng(3).standard_normal(RATE) * 10 ** (-3 * np.arange(RATE) / RATE / decay)
    room = np.r_[np.zeros(150), 0.7, 0.7 * room / np.linalg.norm(room)]
    for side, name in enumerate(["a.wav", "b.wav"]):
        bleed = signal.fftconvolve(samples * (turn != side), room)[:len(samples)]
        heard = samples * (turn == side) + bleed * 10 ** (bleed_db / 20)
        studio.clip(name, (heard + hiss(len(samples), -70, side)) * 10 ** (side * second_gain_db / 20))
    return times


@pytest.mark.parametrize("bleed_db, second_gain_db, decay", [(-20, 0, 0.3), (-12, 0, 0.1), (-20, -18, 1)])
@pytest.mark.parametrize("tie", ["align", "automix"])
def test_bleed_is_neither_levelled_nor_measured(studio, tie, bleed_db, second_gain_db, decay):
    times = two_microphones(studio, bleed_db, second_gain_db, decay)
    events = [{"play": "a.wav", "bus": "a", "id": "host", "pan": -1},
              {"play": "b.wav", "bus": "b", "pan": 1} | ({"align": "host"} if tie == "align" else {})]
    buses = {"dialog": {"automix": tie == "automix", "defaults": {"effects": [{"type": "leveler"}], "loudness": -23}},
             "a": {"parent": "dialog"}, "b": {"parent": "dialog"}}
    studio.run(studio.scene(events, buses=buses), "-o", "out.wav")
    mix = studio.read("out.wav")
    levels = [[level_db(between(mix, *time)[:, (index + side) % 2]) for index, time in enumerate(times)]
              for side in (0, 1)]
    assert np.ptp(levels[0]) < 2.5
    assert np.all(np.subtract(*levels) > -bleed_db - 8)


@pytest.mark.parametrize("shift", [0.5, 1.5])
def test_talking_at_once_is_no_bleed(studio, shift):
    samples, _ = talk(6, -6, 0, -8, 3, -3, pause=3.5)
    studio.clip("a.wav", samples + hiss(len(samples), -70))
    studio.clip("b.wav", np.roll(samples[::-1], frames(shift)) + hiss(len(samples), -70, 2))
    events = [{"play": f"{bus}.wav", "bus": bus, "effects": [{"type": "leveler"}]} for bus in "ab"]
    children = {bus: {"parent": "dialog"} for bus in "ab"}
    alone, together = (studio.report(events, buses=children | {"dialog": {"automix": automix}})["cues"][0]["leveler"]
                       for automix in (False, True))
    assert len(alone) == 6 and together == alone


def test_speech_after_the_reference_has_stopped_is_named(studio):
    _, events = recorders(studio)
    studio.clip("cam.wav", studio.read("cam.wav")[:-frames(5)])
    assert studio.report(events)["warnings"] == []
    events[0]["bus"] = "dialog"
    assert 'of speech after "cam.wav" has stopped' in str(studio.warning(events))
    events[0]["to"] = "end"
    assert studio.report(events)["warnings"] == []
