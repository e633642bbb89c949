"""The plan, queues, cuts, captions and music to length."""

import json
import random
import re

import numpy as np
import pytest
from studio import RATE, ROOT, between, frames, largest_step, measures_cost, near, noise, same, sine

THEME = str(ROOT / "scenes" / "sounds" / "theme.ogg")


def plan(studio, events, *options, **fields):
    return json.loads(studio.run("plan", studio.scene(events, **fields), *options))


def spans(studio, events, queue=True, **fields):
    cues = plan(studio, events, buses={"dialog": {"queue": queue}}, **fields)["cues"]
    return [(round(cue["start_seconds"], 4), round(cue["end_seconds"], 4)) for cue in cues]


def line(studio, seconds, **fields):
    studio.clip(f"{seconds}s.wav", sine(200, seconds, 0.1))
    return {"play": f"{seconds}s.wav", "bus": "dialog", **fields}


def captions(studio, events, name="out.srt", **fields):
    plan(studio, events, "--captions", name, **fields)
    blocks = re.findall(r"(\d\d):(\d\d)[,.](\d+) --> \d\d:(\d\d):(\d\d)[,.](\d+)\n(.*?)\n\n",
                        studio.bytes(name).decode(), re.S)
    return [(60 * int(m) + float(f"{s}.{ms}"), 60 * int(n) + float(f"{t}.{mt}"), text)
            for m, s, ms, n, t, mt, text in blocks]


def test_the_plan_agrees_with_the_render(studio):
    events = [{"at": 0.51, "play": "noise.wav", "id": "one", "tempo": 1.25, "text": "Hello", "chapter": "First"},
              {"at": "one.end", "tone": "sine", "for": 0.25, "gain": 0.1}]
    planned, report = plan(studio, events, fps="30000/1001"), studio.report(events)
    assert (planned["frames"], planned["fps"], planned["video_frames"]) == (report["frames"], "30000/1001", 47)
    assert [(cue["start"], cue["end"]) for cue in planned["cues"]] == [(c["start"], c["end"]) for c in report["cues"]]
    assert planned["cues"][0]["parts"] == [{"from": 0, "to": 1, "at": 0.51}] and planned["cues"][0]["video_frame"] == 15
    assert planned["chapters"] == [{"title": "First", "start_seconds": 0.51}]


@pytest.mark.parametrize("seed", range(5))
def test_a_queue_follows_its_rule(studio, seed):
    dice = random.Random(seed)
    cues = [(dice.randrange(200) / 10, dice.randrange(1, 20) / 10) for _ in range(25)]
    expected, free = [], 0
    for at, length in sorted(cues, key=lambda cue: cue[0]):
        expected.append((max(at, free), max(at, free) + length))
        free = expected[-1][1] + 0.2
    events = [{"at": at, "tone": "sine", "for": length, "bus": "dialog"} for at, length in cues]
    near(spans(studio, events, {"gap": 0.2, "max_delay": 100}), expected, 1e-4)


@pytest.mark.parametrize("next_at, expected", [
    (5, [(0, 3), (5, 6)]), (2.5, [(0, 2.5), (2.5, 3.5)]), (1.9, [(0, 2), (2, 3)])])
def test_a_line_borrows_is_then_sped_up_and_then_pushes(studio, next_at, expected):
    assert spans(studio, [line(studio, 3, at=0, fit=2), line(studio, 1, at=next_at)]) == expected


def test_borrowing_stops_at_the_end_and_at_the_lead_of_a_sync(studio):
    assert spans(studio, [line(studio, 3, fit="end")], duration=2.5) == [(0, 2.5)]
    synced = line(studio, 2, at=3.5, sync=1.25)
    assert spans(studio, [line(studio, 3, at=0, fit=2), synced]) == [(0, 2.25), (2.25, 4.25)]


def test_a_cue_that_is_held_too_long_and_an_overrun_are_misses(studio):
    events = [line(studio, 3, at=0, fit=1, id="long"), line(studio, 1, at=0.5, id="late")]
    studio.run(studio.scene(events, buses={"dialog": {"queue": True}}), "-o", "out.wav", status=1)
    assert '"late" is held back by 1.500 s' in studio.messages
    studio.run(studio.scene(events), "-o", "out.wav", status=1)
    assert 'talks over "late"' in studio.messages and not studio.exists("out.wav")


def test_times_that_a_queue_cannot_keep(studio):
    queued = {"buses": {"dialog": {"queue": True}}}
    later = line(studio, 2, at=5, id="b")
    assert "cycle" in studio.refusal([line(studio, 1, at="b.start - 2"), later], **queued)
    assert "cycle" in studio.refusal([line(studio, 3, at=0, fit="b.start"), later], **queued)
    held = [line(studio, 3), line(studio, 1, at=2.2, id="b"), {"at": 2.8, "stop": "b"}]
    assert "holds its cue back" in studio.warning(held, **queued)


def test_a_pattern_plays_in_natural_order(studio):
    for number in (10, 2, 1):
        studio.clip(f"book/Part {number}.WAV", sine(200, number / 10))
    events = [{"each": "book/*.wav", "play": "${file}", "chapter": "${name}", "bus": "dialog"}]
    chapters = plan(studio, events, buses={"dialog": {"queue": {"gap": 1}}})["chapters"]
    assert [tuple(chapter.values()) for chapter in chapters] == [("Part 1", 0), ("Part 2", 1.1), ("Part 10", 2.3)]
    assert "no file matches" in studio.refusal([{"each": "book/*.mp3", "at": 0, "play": "${file}"}])


@pytest.mark.parametrize("seed", range(4))
def test_cuts_remove_exactly_their_spans(studio, seed):
    dice, talk = random.Random(seed), studio.clip("talk.wav", noise(6))
    cuts = [[start / 10, start / 10 + dice.randrange(1, 8) / 10] for start in dice.sample(range(1, 50), 6)]
    kept = np.ones(len(talk), bool)
    for start, end in cuts:
        kept[frames(start):frames(end)] = False
    out = studio.left([{"play": "talk.wav", "cut": cuts}])
    joins = np.cumsum(kept)[np.flatnonzero(kept[:-1] & ~kept[1:])]
    away = np.abs(np.arange(kept.sum())[:, None] + 0.5 - joins).min(1) > frames(0.005)
    assert len(out) == kept.sum()
    same(out[away], talk[kept][away])


def test_a_join_does_not_click(studio):
    studio.clip("tone.wav", sine(100, 2))
    assert largest_step(studio.left([{"play": "tone.wav", "cut": [[0.5025, 1.0075]]}])) < 0.012


@pytest.mark.parametrize("table", ["start,end\n1,2\n", "\ufeffStart;Length\r\n1,0;1,0\r\n", "start\tend\n0:01\t0:02"])
def test_a_table_of_cuts_as_people_save_it(studio, table):
    same(studio.left([{"play": "level.wav", "cut": studio.write("cuts.csv", table)}]),
         studio.left([{"play": "level.wav", "cut": [[1, 2]]}]))


@pytest.mark.parametrize("cut, words", [([[2, 1]], "ends before it starts"), ("bare.csv", "needs the columns"),
                                        ([[1000, 2000], [3000, 4000], [5000, 6000]], "not in seconds")])
def test_bad_cuts(studio, cut, words):
    studio.write("bare.csv", "1,2\n")
    assert words in studio.refusal([{"play": "level.wav", "cut": cut}])


def test_a_moment_follows_cuts_and_tempo(studio):
    talk = {"at": 1, "play": "level.wav", "id": "talk", "cut": [[1, 2]], "tempo": 2}
    moments = {"before": "talk@0.5", "cut": "talk@1.5", "after": "talk@3 + 1"}
    found = plan(studio, [talk], markers=moments)["markers"]
    assert {marker["name"]: marker["start_seconds"] for marker in found} == {"before": 1.25, "cut": 1.5, "after": 3}


def test_a_transcript_follows_the_cuts(studio):
    studio.write("words.csv", "start,end,text\n0,1.5,partly cut\n1.6,1.9,gone\n2.5,4,after\n")
    talk = {"at": 1, "play": "level.wav", "transcript": "words.csv", "cut": [[0.5, 0.75], [1, 2]]}
    assert captions(studio, [talk]) == [(1, 1.75, "partly cut"), (2.25, 3.75, "after")]
    assert [text for *_, text in captions(studio, [talk | {"reverse": True}])] == ["after", "partly cut"]


def test_a_caption_stays_text(studio):
    events = [{"play": "noise.wav", "text": "a <b> & c\n\n00:00:01,000 --> 2"}]
    assert captions(studio, events, "out.vtt") == [(0, 1, "a &lt;b&gt; &amp; c\n00:00:01,000 --&gt; 2")]
    assert captions(studio, events) == [(0, 1, "a <b> & c\n00:00:01,000 -> 2")]


@pytest.mark.parametrize("seconds, unit", [(15, 2), (19, 2), (60, 2), (30, 0.5)])
def test_an_edit_jumps_by_bars_or_else_beats_and_keeps_the_ending(studio, seconds, unit):
    (cue,) = plan(studio, [{"music": THEME, "fit": seconds, "stretch": "edit"}])["cues"]
    parts = cue["parts"]
    assert cue["end"] == seconds * RATE and abs(cue["tempo"] - 1) <= 0.0301
    assert parts[0]["from"] == 0 and parts[0]["to"] >= 1 and parts[-1]["from"] <= 23 and parts[-1]["to"] == 27
    jumps = np.array([one["to"] - other["from"] for one, other in zip(parts, parts[1:])]) / unit
    near(jumps, np.round(jumps), 0.005)


def test_a_refused_edit_names_a_length_that_works(studio):
    edit = {"music": THEME, "stretch": "edit"}
    seconds = int(re.search(r'"fit" of (\d+) s works', studio.refusal([edit | {"fit": 5.2}]))[1])
    assert plan(studio, [edit | {"fit": seconds}])["cues"][0]["end"] == seconds * RATE


@pytest.mark.parametrize("name, text", [
    ("labels.txt", "1.000000\t1.500000\t\n\\\t100.000000\t900.000000\n3.000000\t3.250000\tcough\n"),
    ("markers.csv", "Name\tStart\tDuration\tType\nM1\t0:01.000\t0:00.500\tCue\nM2\t0:03.000\t0:00.250\tCue\n"),
    ("cuts.csv", "Start Time,End Time\n00:00:01.0,00:00:01.5\n3,3.25\n")])
def test_cuts_as_editors_export_them(studio, name, text):
    (cue,) = plan(studio, [{"play": THEME, "to": 4, "cut": studio.write(name, text)}])["cues"]
    assert [(part["from"], part["to"]) for part in cue["parts"]] == [(0, 1), (1.5, 3), (3.25, 4)]


def test_a_table_whose_only_cut_is_past_the_end_is_refused(studio):
    cuts = studio.write("cuts.csv", "start,end\n00:03:00,00:06:00\n")
    assert "after the end of the file" in studio.refusal([{"play": THEME, "cut": cuts}])


def test_speech_cannot_be_edited(studio):
    talk = str(ROOT / "scenes" / "sounds" / "room" / "ana.flac")
    assert "no clean edit" in studio.refusal([{"play": talk, "fit": 11, "stretch": "edit"}])


def test_timing_has_the_same_bits_everywhere(studio):
    events = [{"play": "noise.wav", "bus": "dialog", "cut": [[0.2, 0.4]], "id": "talk"},
              {"at": 0.5, "play": "noise.wav", "bus": "dialog", "fit": 0.8}, {"at": "talk@0.5", "play": "click.wav"}]
    assert between(studio.same_everywhere(events, buses={"dialog": {"queue": True}}), 1.5, 1.7).any()


@measures_cost
def test_the_memory_of_long_queues_and_many_cuts(studio):
    queue = [{"tone": "sine", "for": 0.1, "bus": "dialog"}] * 30_000
    assert studio.cost("plan", studio.scene(queue, buses={"dialog": {"queue": True}}))[1] < 100
    cuts = [[step / 2500, (step + 0.5) / 2500] for step in range(10_000)]
    assert studio.cost("plan", studio.scene([{"play": "level.wav", "cut": cuts}]))[1] < 50
