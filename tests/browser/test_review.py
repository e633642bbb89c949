"""The review page's lanes and lists."""

import shutil

import numpy as np
import pytest
from review import TIME, VIEW, colours, in_window, point_at, strip_of, words_drawn, x_of
from studio import RATE, noise

MARKUP = "</script><img src=x onerror=\"document.title='run'\">&amp;{{data}}<!--"
NAMES = "[...document.querySelectorAll('#index .name')].map((name) => name.textContent)"


def test_zoom(page, cut):
    page.open(cut.folder / "review.html")
    page.press("m", "+", "+")
    assert page.value(VIEW) == [2.25, 2]
    x, y = point_at(page, 4)
    page.turn_wheel((x, y), -100, held="Control")
    page.wait_for("review.timeline.view.span < 2")
    assert point_at(page, 4)[0] == pytest.approx(x, abs=1.5)
    page.drag((x, y), (x - 200, y))
    assert point_at(page, 4)[0] == pytest.approx(x - 200, abs=1.5) and page.value(TIME) == 3
    page.press("0")
    assert page.value(VIEW) == [0, 8]


def test_a_cue_shows_its_details(page, cut):
    page.open(cut.folder / "review.html")
    page.click_at(point_at(page, 2.4, "dialog"))
    assert page.text("#cue").replace("\n\n", "\n").split("\n")[:13] == [
        "line", "Source", "noise.wav", "Bus", "dialog", "Start", "10:00:02:00 (0:02.000)",
        "End", "10:00:02:20 (0:02.800)", "Length", "0.800 s", "Tempo", "×1.25, faster"]
    page.press("c")
    assert page.text("#cue h3") == "blast" and page.value(TIME) == 5
    page.press("C", held="Shift")
    assert page.text("#cue h3") == "line"
    page.press("/", *"dialog lat", "Enter")
    assert page.text("#cue h3") == "late" and page.value(TIME) == 7.5


def test_the_limiter_s_reduction_is_drawn_where_it_acts(page, cut):
    page.open(cut.folder / "review.html")
    top = strip_of(page, "limiter")[0]

    def is_orange(seconds):
        red, _, blue = colours(page, int(x_of(page, seconds)), top + 15)[0, 0]
        return red > blue + 50

    assert [is_orange(seconds) for seconds in (1.3, 4.7, 5.3, 5.7, 7.3)] == [False, False, True, True, False]


def test_each_warning_and_miss_jumps_to_its_place(page, studio):
    studio.write("lines.csv", "start\n1\n6.5\n9\n")
    events = [{"at": 2, "play": "level.wav", "bus": "dialog", "for": 2},
              {"at": 3.5, "play": "level.wav", "bus": "dialog", "for": 0.2},
              {"at": 5, "play": "click.wav", "gain": 4},
              {"each": "lines.csv", "at": "${start}", "play": "noise.wav", "bus": "dialog"}]
    studio.scene(events, duration=7, expect={"no_overlap": ["dialog"], "lufs": [-60, -50]})
    studio.run("scene.json", "-o", "out.wav", "--plot", "review.html", status=1)
    page.open(studio.folder / "review.html")
    assert "“out.wav” was not written" in page.text("#notices")

    listed = [("lufs is", 0), ("no_overlap", 3.5), ("over full scale", 5), ("cuts off", 6.5), ("never heard", 7)]
    assert page.text("#finding-count") == str(len(listed))
    for number, (words, seconds) in reversed(list(enumerate(listed, 1))):
        page.click(f"#findings li:nth-child({number}) button")
        assert words in page.text("#findings [aria-current]") and page.value(TIME) == seconds
    page.press("w")
    assert page.value(TIME) == 3.5


def test_a_warning_brings_its_lane_into_view_and_the_lane_shows_what_is_required(page, studio):
    buses = {f"bus{i:02}": {} for i in range(20)}
    events = [{"play": "noise.wav", "bus": bus, "loop": True, "gain": 0.1} for bus in buses]
    events.append({"at": 0.5, "play": "noise.wav", "bus": "bus09", "for": 0.2})
    expect = {"lufs": [-60, -50], "max_momentary": 0, "limiter_reduction_db": 3, "no_overlap": ["bus09"]}
    studio.scene(events, buses=buses, duration=2, expect=expect, master={"limiter": {}})
    studio.run("scene.json", "--plot", "review.html", status=1)
    page.open(studio.folder / "review.html", size=(1280, 560))

    def is_shown(name):
        top, height = strip_of(page, name)
        return top >= 0 and top + height <= page.box("#timeline")["height"]

    assert not is_shown("loudness")
    page.click("#findings li:nth-child(1) button")
    assert is_shown("loudness") and not is_shown("bus09")
    assert {"Integrated loudness must be −60 to −50 LUFS", "Highest momentary must be at most 0 LUFS",
            "Limiting must be at most 3 dB"} <= set(words_drawn(page))
    top, height = strip_of(page, "loudness")
    red, green, _ = colours(page, 803, top, height=height)[:, 0].T
    band, integrated = np.flatnonzero(red > green + 10), np.flatnonzero(green > red + 80)
    assert len(band) > 8 and integrated[0] < band[0] and band[-1] < height - 2

    page.click("#findings li:nth-child(2) button")
    assert is_shown("bus09")


def test_search_finds_files_and_words_without_their_accents(page, studio):
    shutil.copy(studio.folder / "noise.wav", studio.folder / "slam_07.wav")
    sounds = {"door": {"file": "slam_07.wav"}, "step": {"file": ["click.wav", "level.wav"]}}
    events = [{"play": "door"}, {"at": 1, "play": "step", "for": 1}, {"at": 2, "play": "noise.wav", "id": "Café"}]
    studio.run(studio.scene(events, sounds=sounds, markers={"Straße Øst": 1.5}), "--plot", "review.html")
    page.open(studio.folder / "review.html")
    everything = page.value(NAMES)
    for typed, found in (("slam", "door"), ("level", "step"), ("cafe", "Café"), ("CAFÉ", "Café"),
                         ("ost strasse", "Straße Øst")):
        page.press("/", *typed)
        assert page.value(NAMES) == [found]
        page.press("Escape")
        assert page.value(NAMES) == everything and page.value("search.value") == ""
    page.press("/", *"slam", "Enter")
    assert "slam_07.wav" in page.text("#cue") and page.value(NAMES) == ["door"]
    page.press("Escape")
    assert page.value(NAMES) == everything


def test_scrolling_reaches_every_entry(page, studio):
    studio.scene([], duration=5, markers={f"m{i}": i / 100 for i in range(450)})
    studio.run("scene.json", "--plot", "review.html")
    page.open(studio.folder / "review.html")
    page.wait_for("(index.scrollTop = index.scrollHeight) && index.childElementCount >= 450")
    assert page.value(NAMES) == [f"m{i}" for i in range(450)]
    page.click("#index li:last-child button")
    assert page.value(TIME) == 4.49


@pytest.mark.parametrize("width", [1280, 360])
def test_long_names_can_be_told_apart(page, studio, width):
    buses = [f"interview_with_the_{who}_of_the_harbour_cleaned" for who in ("master", "mister")]
    takes = [f"a_very_long_name_for_the_opening_line_of_the_second_reel_take_{number}" for number in (1, 2)]
    events = [{"at": 3, "play": "noise.wav", "bus": bus, "id": take} for bus, take in zip(buses, takes)]
    studio.run(studio.scene(events, buses=dict.fromkeys(buses, {}), duration=5), "--plot", "review.html")
    page.open(studio.folder / "review.html", size=(width, 800))
    words = words_drawn(page)
    assert all(bus in "".join(words) for bus in buses)
    assert [word[-2:] for word in words if word.startswith("a_v")] == ["_1", "_2"]
    assert page.value("[...document.querySelectorAll('.name')].every((name) => name.scrollWidth <= name.clientWidth)")


def test_names_stay_text(page, studio):
    name = "<b>a #1?&%41 é"
    shutil.copy(studio.folder / "noise.wav", studio.folder / f"{name}.wav")
    events = [{"play": f"{name}.wav", "id": MARKUP, "bus": MARKUP + "bus"}, {"play": "click.wav", "at": 5}]
    studio.scene(events, f"{name}.json", markers={MARKUP + "marker": 0.5}, buses={MARKUP + "bus": {}}, duration=1)
    studio.run(f"{name}.json", "-o", f"http:{name}.flac", "--plot", "review.html", "--solo", MARKUP + "bus")
    page.open(studio.folder / "review.html")
    page.press("c")
    assert page.value("document.title") == page.text("h1") == f"{name}.json"
    assert page.text("#cue h3") == MARKUP and MARKUP + "bus" in page.text("#cue dl")
    assert MARKUP + "marker" in page.text("#index") and page.text("#notices") == ""
    assert page.value("document.querySelectorAll('img, b').length") == 0


def test_drop_frame_timecodes(page, studio):
    codes = ["00:00:59;29", "00:01:00;02", "00:09:59;29", "00:10:00;00", "00:11:00;02"]
    studio.scene([], fps="30000/1001", start_timecode="00:00:50;00", duration=620, rate=8000,
                 markers={f"m{i}": code for i, code in enumerate(codes)})
    studio.run("scene.json", "--plot", "review.html")
    page.open(studio.folder / "review.html")
    assert "no sound" in page.text("#notices")
    for code in codes:
        page.press("m")
        assert page.text("#time") == code


def test_a_narrow_window_and_the_keyboard_alone(page, cut):
    page.open(cut.folder / "review.html", size=(340, 640))
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    assert all(page.box(part)["right"] <= 340 for part in ("#zoom", "#timeline", "#picture", "#findings"))
    reached = []
    for _ in range(11):
        page.press("Tab")
        reached.append(page.value("document.activeElement.id"))
    assert reached == ["play", "loop", "full-screen", "cue-back", "frame-back", "frame-on", "cue-on", "zoom-out",
                       "zoom-in", "zoom-all", "timeline"]
    page.value("document.querySelector('#findings button').focus()")
    page.press("Enter")
    assert page.value(TIME) == 8 and in_window(page, "#timeline")


def test_an_hour_of_5000_cues_takes_no_more_drawing_than_the_window_has_pixels(page, studio):
    studio.clip("line.wav", noise(0.4, rate=8000), rate=8000)
    events = [{"at": 0.72 * i, "play": "line.wav", "id": f"line{i}", "bus": ["dialog", "effects"][i % 2]}
              for i in range(5000)]
    studio.scene(events, rate=RATE // 6, duration=3600, markers={f"shot{i}": 1.8 * i for i in range(2000)})
    studio.run("scene.json", "--plot", "review.html")
    assert len(studio.bytes("review.html")) < 2_500_000
    page.open(studio.folder / "review.html")
    assert page.value("document.querySelectorAll('*').length") < 1000

    count_boxes = """(() => {
        const {pen} = review.timeline.painter, drawn = new Set;
        let boxes = 0;
        pen.fillRect = (x, y, width, height) => { ++boxes; if (pen.fillStyle === INK.marker) drawn.add(x); };
        review.timeline.paint();
        delete pen.fillRect;
        const lost = review.timeline.painter.markersInView().filter(({at}) =>
            !drawn.has(review.timeline.painter.pixelOf(at)));
        return [boxes, lost.length];
    })()"""
    for _ in range(5):
        boxes, markers_lost = page.value(count_boxes)
        assert boxes < 10 * 1280 and markers_lost == 0
        page.press(*"++++")
    page.press("/", *"line4321", "Enter")
    assert page.text("#time") == "51:51.120" and page.value("review.timeline.isInView(3111.12)")
