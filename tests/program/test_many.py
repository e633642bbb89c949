"""Includes, tables, batches, check --json, and goldens that name the cue."""

import csv
import io
import json
import random
import signal
import subprocess
import time

import numpy as np
import pytest
from studio import PROGRAM, RATE, measures_cost, near, noise, same


def starts(samples):
    return list(np.flatnonzero(samples) / RATE)


def part(studio, name, **fields):
    return studio.write(name, json.dumps(fields, indent=1))


def faults(studio, *arguments, status=2):
    return json.loads(studio.run("check", "--json", *arguments, status=status))["faults"]


def test_the_including_file_wins_and_paths_count_from_their_own_file(studio):
    studio.clip("kit/deep/tick.wav", [0.25])
    part(studio, "kit/deep/low.json", rate=8000, vars={"level": 1}, markers={"a": 1, "b": 2},
         sounds={"tick": {"file": "tick.wav", "gain": "${level}"}}, events=[{"at": "a", "play": "tick.wav"}])
    part(studio, "kit/one.json", include=["deep/low.json"], markers={"b": 3})
    part(studio, "kit/two.json", include=["../kit/deep/low.json"], markers={"b": 4}, rate=16000)
    out = studio.left([{"at": "b", "play": "tick"}], include=["kit/one.json", "kit/two.json"], rate=RATE,
                      vars={"level": 2})
    assert starts(out) == [1, 4]
    same(out[[RATE, 4 * RATE]], [0.25, 0.5])


def test_a_misspelt_sound_in_an_included_folder_gets_advice(studio):
    part(studio, "kit/a.json", sounds={"impact": {"file": "../click.wav"}}, events=[{"play": "impcat"}])
    assert 'did you mean "impact"' in studio.refusal([], include=["kit/a.json"])


def test_includes_are_bounded(studio):
    part(studio, "a.json", include=["b.json"])
    part(studio, "b.json", include=["./a.json"])
    assert "a.json -> b.json -> a.json" in studio.refusal([], include=["a.json"])
    assert "gone.json" in studio.refusal([], include=["gone.json"])
    for depth in range(20):
        part(studio, f"{depth}.json", include=[f"{depth + 1}.json"] * 50 if depth < 19 else [])
    assert "deeper than 16" in studio.refusal([], include=["0.json"])
    assert starts(studio.left([{"play": "click.wav"}], include=["5.json"])) == [0]


def test_includes_and_tables_are_inputs(studio):
    part(studio, "kit/a.json", events=[{"each": "t.csv", "at": "${at}", "play": "../click.wav"}])
    studio.write("kit/t.csv", "at\n1\n")
    report = studio.report([], "--depfile", "out.d", include=["kit/a.json"])
    assert {"kit/a.json", "kit/t.csv"} <= {entry["path"] for entry in report["inputs"]}
    assert b"kit/a.json" in studio.bytes("out.d") and b"kit/t.csv" in studio.bytes("out.d")
    studio.run("scene.json", "--report", "kit/t.csv", status=2)
    studio.run("golden", "update", "scene.json")
    studio.write("kit/t.csv", "at\n2\n")
    assert '"kit/t.csv" has changed' in studio.run("golden", "check", "scene.json", status=1)


def test_an_event_that_is_left_out_needs_neither_file_nor_table(studio):
    events = [{"play": "gone.wav", "if": "${long}"}, {"each": "gone.csv", "play": "x", "if": "${long}"},
              {"at": 1, "play": "click.wav", "if": True}]
    assert starts(studio.left(events, vars={"long": False})) == [1]
    assert "true or false" in studio.refusal([{"play": "click.wav", "if": "perhaps"}])


SHEET = 'at,gain,name\n0.5,0.25,007\n1.25,-6dB,"a,b"\n'
SHEETS = {
    "plain.csv": SHEET,
    "windows.csv": "\ufeff" + SHEET.replace("\n", "\r\n"),
    "old-mac.csv": SHEET.replace("\n", "\r").rstrip(),
    "unicode.txt": "at\tgain\tname\r\n0.5\t0.25\t007\r\n1.25\t-6dB\ta,b\r\n".encode("utf-16"),
    "german.csv": 'at;gain;name\n0,5;0,25;007\n1,25;-6,0 dB;a,b\n;;\n',
    "titled.csv": "Cue sheet,,\n,,\n" + SHEET.replace("\n1.25", "\n\n1.25"),
    "CASE.CSV": SHEET.replace("at,gain,name", "At , GAIN,Name"),
    "named.csv": "sep=;\nat;gain;name\n0.5;25%;007\n1.25;-6dB;a,b\n",
    "lines.jsonl": '{"at": 0.5, "gain": 0.25, "name": "007"}\n\n{"name": "a,b", "at": "1.25", "gain": "-6dB"}\n',
}
CUE = {"at": "${at}", "gain": "${gain}", "play": "${name}.wav", "id": "cue${n}"}


@pytest.mark.parametrize("name", SHEETS)
def test_a_table_as_people_save_it(studio, name):
    studio.clip("007.wav", [0.5])
    studio.clip("a,b.wav", [0.5])
    out = studio.left([CUE | {"each": studio.write(name, SHEETS[name])}], "--strict")
    assert starts(out) == [0.5, 1.25]
    near(out[out != 0], [0.125, 0.5 * 10 ** (-6 / 20)])


@pytest.mark.parametrize("content, words", [
    ('at,gain,name\n1,1,click\n"1,500",1,click\n', ["row 2 of t.csv (line 3)", '"at"', "decimals or thousands"]),
    ("at,gain,name\n,1,click\n", ["row 1 of t.csv", "empty"]),
    ("at,gain,name\n1,1,click\n2,loud,click\n", ["row 2 of t.csv", "/gain"]),
    ("at,gain,name\n1,1,click\n1,1,click\n1,0,5,click\n", ["t.csv:4", "4 cells"]),
    ('at,gain,name\n1,1,"click\n', ["t.csv:2", "never closed"]),
    ("at,gian,name\n1,1,click\n", ['did you mean "gian"']),
    ("at,gain,name\n1,1,cl\xefck\n".encode("latin-1"), ["t.csv", "UTF-8"]),
])
def test_a_faulty_table_is_named_with_its_row(studio, content, words):
    said = studio.refusal([CUE | {"each": studio.write("t.csv", content)}])
    assert all(word in said for word in words), said


def test_a_table_with_no_rows_is_not_lost_in_silence(studio):
    for name, content in (("t.csv", "at,gain,name\n"), ("t.srt", ""), ("t.jsonl", "// none yet\n")):
        assert "has no rows" in studio.refusal([CUE | {"each": studio.write(name, content)}], "--strict")
    assert "not one list" in studio.refusal([CUE | {"each": studio.write("t.jsonl", '[\n{"at": 1}\n]')}])


def test_any_cell_that_a_csv_writer_quotes_comes_back(studio):
    for seed, delimiter in enumerate(",;\t"):
        pick = random.Random(seed)
        names = [f"{row}{''.join(pick.choices('aé0 ,;<$' + chr(34) + chr(10), k=pick.randrange(8)))}z"
                 for row in range(40)]
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([("at", "name"), *enumerate(names)])
        for name in names:
            studio.write(f"{name}.wav", studio.bytes("click.wav"))
        event = {"each": studio.write("t.csv", text.getvalue()), "at": "${at}ms", "play": "${name}.wav"}
        assert [cue["source"] for cue in studio.report([event])["cues"]] == [f"{name}.wav" for name in names]


def test_subtitles_give_exact_times(studio):
    studio.write("a.srt", "7\n00:00:01,001 --> 00:00:01,251\n12\n\n9\n00:01:00,5 --> 00:01:00,600\nB\n")
    event = {"each": "a.srt", "at": "${start}", "for": "${length}", "tone": "sine", "id": "line${row}"}
    cues = studio.report([event], rate=8000)["cues"]
    assert [(cue["id"], cue["start"]) for cue in cues] == [("line1", 8008), ("line2", 484_000)]
    studio.write("a.srt", "1\n00:00:01,000 -> 00:00:02,000\nA\n")
    assert "a.srt:2" in studio.refusal([event])


def batch(studio, rows, header="id,clip,gain"):
    events = [{"music": "noise.wav", "tempo": 1.25, "gain": 0.5}, {"play": "${clip}", "gain": "${gain}", "id": "name"}]
    return studio.scene(events, vars={"take": "v1"}), "--each", studio.write("rows.csv", f"{header}\n{rows}")


def test_each_row_has_the_bits_of_its_own_render(studio):
    rows = [(f"r{n}", ("click.wav", "noise.wav")[n % 2], n / 16) for n in range(12)]
    call = batch(studio, "".join(f"{id},{clip},{gain}\n" for id, clip, gain in rows))
    alone = [studio.run("hash", call[0], "--var", f"clip={clip}", "--var", f"gain={gain}")[:64]
             for _, clip, gain in rows]
    assert len(set(alone)) == len(rows)
    for threads in (1, 5, 30):
        lines = studio.run("hash", *call, "--threads", threads).splitlines()
        assert lines == [f"{digest}  scene.json[{row[0]}]" for digest, row in zip(alone, rows)]
    studio.run(call[0], "--each", "-", "-o", "${take}/${id}/mix.flac", "--report", "${take}/${n}.json", "--stems",
               "${take}/${id}/stems", stdin=studio.bytes("rows.csv"))
    assert "12 of 12 rows rendered" in studio.messages
    assert [studio.json(f"v1/{n + 1}.json")["sha256"] for n in range(12)] == alone
    assert studio.exists("v1/r11/mix.flac") and studio.exists("v1/r11/stems/music.wav")


def test_faulty_rows_are_named_once_and_leave_nothing(studio):
    call = batch(studio, "a,gone.wav,1\nb,click.wav,1\nc,gone.wav,1\nd,gone.wav,1\ne,gone.wav,1\nf,click.wav,x\n")
    studio.run(*call, "-o", "out/${id}/mix.wav", status=2)
    assert [path.name for path in (studio.folder / "out").iterdir()] == ["b"]
    lines = studio.messages.splitlines()
    assert len(lines) == 4 and "row 1 of rows.csv (line 2)" in lines[0] and "row 6 of" in lines[1]
    assert "also rows 3 to 5 of rows.csv" in lines[2] and lines[3].endswith("rows 1, 3 to 6 failed")


def test_a_message_that_many_rows_repeat_stays_short(studio):
    call = batch(studio, "".join(f"r{n},{'gone' if n % 2 else 'click'}.wav,1\n" for n in range(1, 31)))
    studio.run("check", *call, status=2)
    assert "also rows 3, 5, 7, 9, 11, 13, 15, 17, 19, 21 and 4 more of rows.csv" in studio.messages
    assert "25, 27, 29 failed" in studio.messages


def test_each_row_has_its_own_language(studio):
    call = batch(studio, "eng,click.wav,0.1\nfra,click.wav,0.1\n")
    studio.run(*call, "-o", "${id}.m4a", "--language", "${id}")
    assert [studio.probe(f"{code}.m4a")["streams"][0]["tags"]["language"] for code in ("eng", "fra")] == ["eng", "fra"]


@pytest.mark.parametrize("second, pattern, words", [
    ("./a", "out/${id}.wav", "row 1 already has"),
    ("x/../../b", "out/${id}.wav", "out of its folder"),
    ("/b", "${id}.wav", "out of its folder"),
    ("", "out/${id}.wav", "is a cell empty"),
    ("b", "out/mix.wav", "single quotes"),
    ("b", "out/${ib}.wav", '"ib"'),
    ("b", "-", "standard output"),
])
def test_names_are_checked_before_anything_is_written(studio, second, pattern, words):
    call = batch(studio, f"a,click.wav,1\n{second},click.wav,1\n")
    before = set(studio.folder.iterdir())
    studio.run(*call, "-o", pattern, status=2)
    assert words in studio.messages and set(studio.folder.iterdir()) == before


def test_a_batch_refuses_what_no_row_could_mend(studio):
    call = batch(studio, "a,click.wav,1\n")
    studio.run("hash", *call, "--var", "gain=1", status=2)
    assert "also a column" in studio.messages
    studio.run("hash", "-", "--each", "-", stdin=studio.bytes("rows.csv"), status=2)
    studio.run("hash", *batch(studio, ""), status=2)
    assert "no row" in studio.messages
    studio.run("check", studio.scene([{"play": "click.wav"}]), "--each", studio.write("t.csv", "a\n1\n2\n"))
    assert "every row sounds the same" in studio.messages


def test_an_interrupted_batch_leaves_only_whole_files(studio):
    call = batch(studio, "".join(f"{n},noise.wav,1\n" for n in range(3000)))
    out = studio.folder / "out"
    with subprocess.Popen([*PROGRAM, *call, "-o", "out/${id}.wav", "--threads", "3"], cwd=studio.folder) as process:
        while process.poll() is None and not (out / "5.wav").exists():
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert {(path.suffix, len(studio.read(path))) for path in out.iterdir()} == {(".wav", RATE)}


@measures_cost
def test_memory_does_not_grow_with_the_rows(studio):
    studio.clip("names/0.wav", noise(0.4))
    for n in range(1, 1200):
        (studio.folder / f"names/{n}.wav").symlink_to("0.wav")
    scene = studio.scene([{"play": "names/${id}.wav"}])
    few, many = (studio.cost("hash", scene, "--each", studio.write("t.csv", "\n".join(["id", *map(str, range(rows))])),
                             "--threads", 2)[1] for rows in (200, 1200))
    assert many < few + 15  # Keeping the files would take 75 MiB more.


def test_check_lists_faults_as_json(studio):
    assert faults(studio, studio.scene([{"play": "click.wav"}]), status=0) == []
    assert faults(studio, "scene.json", "--var", "x=1", status=0)[0]["severity"] == "warning"
    studio.write('a"\\.json', '{"events": [\n{"play": "click.wav", "pan": 9}]}')
    found = faults(studio, 'a"\\.json', "gone.json")
    assert [(fault["file"], fault["line"], fault["pointer"], fault["severity"]) for fault in found] == [
        ('a"\\.json', 2, "/events/0/pan", "error"), ("gone.json", None, "", "error")]
    assert studio.messages == ""
    assert "row 2 of rows.csv" in faults(studio, *batch(studio, "a,click.wav,1\nb,gone.wav,1\n"))[0]["message"]


def test_one_golden_holds_all_rows_and_remembers_the_table(studio):
    call = batch(studio, "a,click.wav,1\nb,noise.wav,1\nc,click.wav,0.5\n")
    studio.run("golden", "update", *call)
    kept = studio.bytes("golden/scene.golden.json")
    assert kept.count(b'"row":') == 3 and kept.count(b'"music":"noise.wav"') == 1
    batch(studio, "c,click.wav,0.5\nb,noise.wav,1\na,click.wav,1\n")
    studio.run("golden", "check", "scene.json")

    batch(studio, "d,click.wav,1\nb,noise.wav,1\nc,click.wav,1\n")
    said = studio.run("golden", "check", "scene.json", status=1)
    assert all(line in said for line in ('row "d" is new', 'row "c" differs', 'row "a" is gone', "-6.021 dB -> 0 dB"))
    assert '"b"' not in said

    batch(studio, "a,gone.wav,1\nb,noise.wav,1\nc,click.wav,0.5\n")
    assert studio.run("golden", "check", "scene.json", status=2).splitlines()[1:] == [
        '        row "a" cannot be rendered']
    studio.run("golden", "update", "scene.json", status=2)
    assert studio.bytes("golden/scene.golden.json") == kept


STING = {"at": "logo", "play": "noise.wav", "id": "sting"}
TICKS = [{"at": at, "play": "click.wav"} for at in (2.25, 2.5, 2.75)]
BED = {"music": "level.wav", "loop": True, "gain": 0.1, "id": "bed"}


@pytest.mark.parametrize("events, fields, findings", [
    ([STING, *TICKS], {"markers": {"logo": 0.96}},
     ['the cue "sting" starts 40 ms earlier', 'the marker "logo" is 40 ms earlier']),
    ([STING | {"at": "logo + 1smp"}, *TICKS], {}, ['the cue "sting" starts 1 sample later']),
    ([STING | {"gain": "-3dB", "pan": 0.5}, *TICKS], {}, ['the cue "sting": gain 0 dB -> -3 dB, pan unset -> 0.5']),
    ([STING | {"pitch": 2}, *TICKS], {}, ['the cue "sting" is 500 ms shorter', 'the cue "sting": pitch unset -> 2']),
    ([STING | {"id": "renamed", "at": 1}, TICKS[0], TICKS[2]], {}, ['the cue "click.wav" at 0:02.500 is gone']),
    ([STING, TICKS[0], TICKS[1] | {"at": 2.6}, TICKS[2]], {}, ['the cue "click.wav" at 0:02.600 starts 100 ms later']),
    ([STING, *TICKS, {"at": 2, "stop": "bed"}], {}, ['the event "stop bed" at 2 is new',
                                                     'the cue "bed" is no longer cut off by the end']),
    ([STING, *TICKS], {"buses": {"music": {"gain": 0.5}}}, ['the bus "music" is new']),
])
def test_a_golden_names_what_changed_and_nothing_else(studio, events, fields, findings):
    base = {"markers": {"logo": 1}, "duration": 3}
    studio.run("golden", "update", studio.scene([BED, STING, *TICKS], **base))
    lines = studio.run("golden", "check", studio.scene([BED, *events], **base | fields), status=1).splitlines()
    assert sorted(line.strip() for line in lines[3:]) == sorted(findings)


def test_a_golden_measures_the_first_second_that_differs(studio):
    studio.run("golden", "update", studio.scene([{"at": 2, "play": "level.wav"}]))
    said = studio.run("golden", "check", studio.scene([{"at": 2, "play": "level.wav", "gain": "-3dB"}]), status=1)
    assert "level in second 2 moved by -3.00 dB, to -9.02 dBFS" in said


@pytest.mark.parametrize("rows, options, victim", [
    ("xa,xb\nxb,xc", ["-o", "${dst}.wav"], "xb.wav"),
    ("xb,xc\nxa,xb", ["-o", "${dst}.wav"], "xb.wav"),
    ("xa,xb\nlink,xc", ["-o", "${dst}.wav"], "xb.wav"),
    ("xa,old\nold/effects,new", ["--stems", "${dst}"], "old/effects.wav"),
])
def test_no_row_replaces_the_input_of_another(studio, rows, options, victim):
    for name in ("xa.wav", victim):
        studio.clip(name, [0.5, 0.25])
    (studio.folder / "link.wav").symlink_to(victim)
    before = studio.bytes(victim)
    studio.run(studio.scene([{"play": "${src}.wav"}]), "--each", studio.write("rows.csv", "src,dst\n" + rows), *options,
               status=2)
    assert "would overwrite the input" in studio.messages
    assert studio.bytes(victim) == before and not studio.exists("xc.wav") and not studio.exists("new")


def test_no_row_plays_what_another_has_just_written(studio):
    studio.write("rows.csv", "src,dst\nclick,xb\nxb,xc")
    scene = studio.scene([{"play": "${src}.wav"}])
    studio.run(scene, "--each", "rows.csv", "-o", "${dst}.wav", "--threads", 1, status=2)
    assert '"xb.wav" is an output of row 1' in studio.messages and not studio.exists("xc.wav")
