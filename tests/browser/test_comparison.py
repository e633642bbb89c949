"""The page of `mixdown diff A B --plot`."""

import json
import re
import shutil

import numpy as np
import pytest
from browser import PHONE
from review import HEARD, LOOP, PLAYING, TIME, colours, in_window, reload, strip_of, wait_for_wrap, words_drawn, x_of
from studio import RATE, Studio, between, noise

B = "document.getElementById('sound-b')"
MUTED = f"[sound.muted, {B}.muted]"


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """B differs from 2 to 2.5 s and in one sample at 4 s, and has a sixth second."""
    studio = Studio(tmp_path_factory.mktemp("pair"))
    b = noise(6)
    studio.clip("old.wav", between(b, 0, 5))
    between(b, 2, 2.5)[:] += 0.1
    b[4 * RATE] += 0.001
    studio.clip("new.wav", b)
    studio.run("diff", "old.wav", "new.wav", "--plot", "ab.html", status=1)
    return studio


def page_data(studio, a, b, status=1):
    said = studio.run("diff", a, b, "--plot", "ab.html", status=status)
    assert said == studio.run("diff", a, b, status=status)
    return json.loads(re.search('type="application/json">(.*?)</script>', studio.bytes("ab.html").decode())[1])


def differences(studio, a, b, rate=RATE):
    studio.clip("a.wav", a, rate)
    studio.clip("b.wav", b, rate)
    data = page_data(studio, "a.wav", "b.wav")
    return [(start / rate, end / rate, data["events"][event][0]) for start, end, _, event, *_ in data["cues"]]


def test_it_draws_and_jumps_to_each_difference(page, pair):
    page.open(pair.folder / "ab.html")
    assert page.text("h1") == "old.wav and new.wav" and page.text("#headline") == "0:06.000 · 3 differences"
    assert page.text("#notices") == "" and {"A: old.wav", "B: new.wav", "A − B"} <= set(words_drawn(page))
    top, height = strip_of(page, "A − B")
    lit = [colours(page, int(x_of(page, seconds)), top + height * 3 // 4).min() > 100 for seconds in (1.7, 2.2, 2.7)]
    assert lit == [False, True, False]
    for seconds, name in ((2, "Up to −20.0 dBFS"), (4, "Up to −60.0 dBFS"), (5, "Only in B")):
        page.press("d")
        assert page.value(TIME) == seconds and page.text("#cue h3") == name
    page.click("#index button")
    assert page.value(f"[sound.currentTime, {B}.currentTime]") == [2, 2]


def test_it_switches_at_the_same_place(page, pair):
    page.open(pair.folder / "ab.html")
    page.press(" ")
    page.wait_for(f"{TIME} > 0.3 && !{B}.paused")
    assert page.value(MUTED) == [False, True]
    page.press("x")
    assert page.value(MUTED) == [True, False] and page.value(f"{HEARD} === {B} && {B}.playbackRate === 1")
    page.wait_for(f"{TIME} > 0.5 && Math.abs(sound.currentTime - {B}.currentTime) < 0.05")

    page.press("Home", "d", "l")
    wait_for_wrap(page, 2, 2.5)
    page.wait_for("String(history.state).includes('loop=2,2.5&hear=b')")
    reload(page)
    assert page.value(MUTED) == [True, False] and page.value(LOOP) == [2, 2.5]

    page.press("a", "Home", "d", "d", "d", " ")  # A has ended here, and the time has to run on.
    page.wait_for(f"{TIME} > 5.2 && {B}.currentTime > 5.2")
    assert page.value(MUTED) == [False, True] and page.value("sound.paused")


def test_on_a_phone(page, pair):
    page.open(pair.folder / "ab.html", PHONE, touch=True)
    for button in ("#cue-on", "#loop", "#hear-b", "#play"):
        page.tap(button)
    page.wait_for(f"{PLAYING} && {B}.currentTime > 2")
    assert page.value(MUTED) == [True, False] and page.value(LOOP) == [2, 2.5] and in_window(page, "#transport")


def test_names_stay_text_and_files_of_one_name_are_not_mixed_up(page, studio):
    folder = "<img src=x> #&{{data}}"
    studio.clip(f"{folder}/noise.wav", noise(1, seed=2))
    studio.run("diff", f"{folder}/noise.wav", "noise.wav", "--plot", "ab.html", status=1)
    page.open(studio.folder / "ab.html")
    assert page.text("h1") == f"{folder}/noise.wav and noise.wav" and page.text("#notices") == ""
    shutil.rmtree(studio.folder / folder)
    reload(page)
    assert f"“{folder}/noise.wav” is missing" in page.text("#notices") and page.value("document.images.length") == 0


@pytest.mark.parametrize("everywhere", [lambda sound: sound + noise(8, gain=6e-5, seed=2), lambda sound: sound * 1.05],
                         ids=["dither", "gain"])
def test_an_edit_stands_out_where_every_sample_differs(studio, everywhere):
    a = noise(8) * np.repeat([1, 0.01, 1, 1, 1, 0.001, 0.3, 1], RATE)
    b = everywhere(a)
    between(b, 3, 3.5)[:] = between(b, 4, 4.25)[:] = 0
    found = [(start, end, name.split()[0]) for start, end, name in differences(studio, a, b)]
    assert found == [(0, 3, "Slight,"), (3, 4.25, "Up"), (4.25, 8, "Slight,")]


def test_one_sample_in_a_long_file_and_one_that_is_no_number(studio):
    a = np.zeros((600 * 8000, 2), "f4")
    b = a.copy()
    b[8000, 0], b[590 * 8000, 1] = np.nan, 1e-7
    assert differences(studio, a, b, 8000) == [(1, 8001 / 8000, "Not a number"),
                                               (590, 4720001 / 8000, "Up to −140.0 dBFS")]
    assert len(studio.bytes("ab.html")) < 1_000_000


def test_equal_files_and_files_of_other_formats_get_a_page_too(studio):
    assert page_data(studio, "noise.wav", "noise.wav", status=0)["cues"] == []
    studio.clip("empty.wav", [])
    assert page_data(studio, "empty.wav", "noise.wav")["events"][0][0] == "Only in B"
    studio.clip("other.wav", noise(1, channels=2, rate=8000), rate=8000)
    data = page_data(studio, "noise.wav", "other.wav")
    assert len(data["lanes"]) == 2 and data["end"] == RATE and "2 channels at 8000 Hz" in data["findings"][0]["message"]


@pytest.mark.parametrize("b, plot, said", [("level.wav", "ab.svg", ".html"), ("level.wav", "-", "standard output"),
                                           ("b.html", "b.html", "b.html"), ("gone.wav", "ab.html", "gone.wav")])
def test_a_refusal_writes_nothing(studio, b, plot, said):
    studio.write("b.html", studio.bytes("level.wav"))
    before = set(studio.folder.iterdir())
    studio.run("diff", "noise.wav", b, "--plot", plot, status=2)
    assert said in studio.messages and set(studio.folder.iterdir()) == before
    assert studio.bytes("b.html") == studio.bytes("level.wav")
