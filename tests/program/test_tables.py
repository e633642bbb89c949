"""A table loses no row in silence."""

import random

import pytest
from studio import RATE

CUE = {"at": "${start}", "play": "click.wav"}


def subrip(*cues):
    """Each is a number, a whole second and a text."""
    def clock(second):
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"

    return "".join(f"{number}\n{clock(at)},000 --> {clock(at)},500\n{text}\n\n" for number, at, text in cues)


def read(studio, name, text, column="row", **fields):
    """The start and that column of each row."""
    report = studio.report([CUE | {"each": studio.write(name, text), "id": "_${%s}" % column}], **fields)
    return [(cue["start"] / RATE, cue["id"][1:]) for cue in report["cues"]]


def refusal(studio, name, text, column="row"):
    return studio.refusal([CUE | {"each": studio.write(name, text), "id": "_${%s}" % column}])


def test_skipped_lines_get_notes(studio):
    assert read(studio, "cues.csv", "Reel 1\nstart,who\n1,Ann\nstart,who\n2,Bo\n", "who") == [(1, "Ann"), (2, "Bo")]
    assert "cues.csv:1: note" in studio.messages and "cues.csv:4: note" in studio.messages


@pytest.mark.parametrize("seed", range(5))
def test_a_recogniser_s_quotation_marks_are_text(studio, seed):
    chance = random.Random(seed)
    texts = [chance.choice(['"Go,', 'now."', '"No," he said.', "Well.", 'a 5" nail']) + str(row) for row in range(12)]
    table = "start\ttext\n" + "".join(f"{row}\t{text}\n" for row, text in enumerate(texts))
    assert read(studio, "talk.tsv", table, "text") == list(enumerate(texts))


def test_a_single_column_of_speech_keeps_its_rows(studio):
    table = studio.write("talk.tsv", 'text\n"It is late,\nso we stay."\nYes.\n')
    assert len(studio.report([{"each": table, "at": "${n}", "play": "click.wav"}])["cues"]) == 3


def test_an_empty_line_before_the_times_is_passed_over(studio):
    text = subrip((1, 1, "One"), ("2\n", 2, "Two"))
    assert read(studio, "fr.srt", text, "text") == [(1, "One"), (2, "Two")]


def test_a_spreadsheet_s_quotation_marks_are_quoting(studio):
    table = 'start\ttext\twho\n1\t"Two\nlines"\tAnn\n2\tx\t"A ""B"""\n'
    assert read(studio, "cues.tsv", table, "who") == [(1, "Ann"), (2, 'A "B"')]


@pytest.mark.parametrize("damaged", ["2\n00:00:0?,000 -> soon\nTwo", "2\nTwo", "2", "7\n00:03:00 -> 00:04:00\nTwo",
                                     "2\n00:00:03,000 00:00:04,000\nTwo", "2\n --> 00:00:04,000\nTwo"])
def test_a_subtitle_with_damaged_times_is_an_error(studio, damaged):
    assert "fr.srt:6" in refusal(studio, "fr.srt", subrip((1, 1, "One")) + damaged + "\n\n" + subrip((3, 5, "Three")))


def test_n_is_ambiguous_after_a_deleted_subtitle(studio):
    text = subrip(("01", 1, "One"), ("03", 2, "Three"))
    assert "${number}" in refusal(studio, "fr.srt", text, "n")
    assert read(studio, "fr.srt", text, "number") == [(1, "01"), (2, "03")]
    assert read(studio, "fr.srt", text, "end") == [(1, "1.5"), (2, "2.5")]
    assert read(studio, "fr.srt", text * 2, "n")[-1] == (2, "4")


def test_a_variable_goes_before_a_column_of_mixdown_s_own(studio):
    assert read(studio, "fr.srt", subrip((1, 1, "One")), "end", vars={"end": "credits"}) == [(1, "credits")]


def test_short_milliseconds_get_a_warning(studio):
    assert read(studio, "fr.srt", "1\n00:00:01,9 --> 00:00:03,000\nOne\n") == [(1.9, "1")]
    assert "fr.srt:2: warning" in studio.messages


@pytest.mark.parametrize("fps, timecode, first", [(25, "01:00:00:00", 3601), (23.976, "01:00:00:00", 3601),
                                                  (29.97, "00:59:58;00", 3599), (25, "01:00:00:00", 1)])
def test_subtitles_count_from_the_start_timecode(studio, fps, timecode, first):
    assert read(studio, "fr.srt", subrip((1, first, "One")), fps=fps, start_timecode=timecode) == [(1, "1")]


def test_ass_follows_its_format_line(studio):
    text = ("[V4 Styles]\nFormat: Name, Size\n[Events]\nFormat: End, Start, Text\nComment: 0:00:09.00,0:00:01.00,No\n"
            "Dialogue: 0:00:03.00,0:00:02.25,{\\an8}Yes,\\hsir{sic}\n")
    assert read(studio, "fr.ssa", text, "text") == [(2.25, "Yes, sir")]


@pytest.mark.parametrize("written, spoken", [('{\\an8}<font color="red">Hi</font>', "Hi"), ("a < b > c", "a < b > c"),
                                             ("<c.loud>R&amp;D</c> <00:01.500>caf&#233;", "R&D café"),
                                             ("&lt;i&gt; & {this}", "<i> & {this}")])
def test_text_has_no_markup(studio, written, spoken):
    assert read(studio, "fr.srt", subrip((1, 1, written)), "text") == [(1, spoken)]


def test_an_old_encoding_matters_only_where_it_is_used(studio):
    table = "start;who;réplique\n1;Ann;Déjà vu\n2;René;Non\n".encode("cp1252")
    assert read(studio, "cues.csv", table) == [(1, "1"), (2, "2")]
    assert "cues.csv:3" in refusal(studio, "cues.csv", table, "who") and "UTF-8" in studio.messages
    assert "UTF-8" in refusal(studio, "cues.csv", table, "réplique")


def test_several_voices_need_an_at(studio):
    assert '"at"' in studio.refusal([{"each": studio.write("list.csv", "take\n1\n2\n"), "play": "click.wav"}])


@pytest.mark.parametrize("damaged", ["0:03.000 - 0:04.000", "00:03.000", "id\nO0:03.000 --> 00:04.000",
                                     "00:00:03:000 \u2014> 00:00:04:000"])
def test_a_cue_with_no_number_is_not_lost_either(studio, damaged):
    assert "a.vtt" in refusal(studio, "a.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\n{damaged}\nTwo\n")


def test_text_and_remarks_may_look_like_times(studio):
    text = ("WEBVTT\n\nNOTE\n00:00:01.000 - 00:00:02.000\n\n00:01.000 --> 00:02.000\n- Go --> there\n\n"
            "\u202b2\n\u202b00:03.000 --> 00:04.000\n10:30:00.5 or 11:00?\n")
    assert read(studio, "a.vtt", text, "text") == [(1, "- Go --> there"), (3, "10:30:00.5 or 11:00?")]


def test_a_stray_tab_loses_no_row(studio):
    assert len(read(studio, "talk.tsv", 'start\ttext\n1\t"Hello\n2\tb\t\n3\tbye"\n4\td\n')) == 4
