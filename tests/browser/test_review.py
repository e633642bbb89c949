"""The review page, opened from a file in headless Chromium."""

import base64
import json
import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from chromium import CHROMIUM, CONTROL, PATIENCE, SHIFT, Chromium
from studio import RATE, Studio, noise

FPS = 25
MARKUP = "</script><img src=x onerror=\"document.title='run'\">&amp;{{data}}<!--"
EVENTS = [
    {"music": "noise.wav", "loop": True, "id": "bed", "gain": 0.5},
    {"at": 2, "play": "noise.wav", "id": "line", "bus": "dialog", "tempo": 1.25},
    {"at": 5, "play": "level.wav", "for": 1, "gain": 4, "id": "blast"},
    {"at": 7.5, "play": "level.wav", "id": "late", "bus": "dialog", "gain": 0.1, "for": 0.5},
    {"at": 9, "play": "click.wav"},
]
FIELDS = {"fps": FPS, "start_timecode": "10:00:00:00", "markers": {"door": 3, "title": 6},
          "buses": {"music": {"duck": {}}}, "master": {"limiter": {"ceiling_db": -3}}}
TIME = "review.transport.time"
VIEW = "[review.timeline.view.from, review.timeline.view.span]"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not shutil.which(CHROMIUM) and os.environ.get("MIXDOWN_REQUIRE_BROWSER") != "1":
        pytest.skip("Chromium is not installed")
    chromium = Chromium(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture
def page(browser):
    """No page may throw, or ask for anything but a file."""
    browser.errors.clear()
    yield browser
    browser.settle()
    assert not browser.errors
    assert all(url.startswith(("file:", "data:", "blob:", "about:")) for url in browser.requests)


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    """A folder with cut.mp4, the mix out.wav and review.html."""
    studio = Studio(tmp_path_factory.mktemp("cut"))
    stripes = f"nullsrc=s=128x16:r={FPS}:d=8,geq=lum='if(bitand(N,pow(2,floor(X/16))),235,16)':cb=128:cr=128"
    studio.ffmpeg("-f", "lavfi", "-i", stripes, "-pix_fmt", "yuv420p", "cut.mp4")
    studio.run(studio.scene(EVENTS, **FIELDS), "-o", "out.wav", "--video", "cut.mp4", "--plot", "review.html")
    return studio


def point_at(page, seconds, lane=None):
    """Where that moment is in the window: on a lane's first row of cues, or else on the master's waveform."""
    pane = page.box("#pane")
    strip = page.value(f"review.timeline.strips.map(({{lane, top}}) => [lane && lane.name, top])"
                       f".find(([name]) => name === {json.dumps(lane or 'master')})")
    return pane["x"] + page.value(f"review.timeline.painter.x({seconds})"), pane["y"] + strip[1] + 9


def wait_for_frame(page, number):
    """Reads it off the screen: the test picture spells its frame's number in eight stripes of black and white."""
    box = page.box("#picture")
    strip = {"x": box["x"], "y": box["y"] + box["height"] / 2, "width": box["width"], "height": 2, "scale": 1}
    deadline, shown = time.monotonic() + PATIENCE, None
    while shown != number:
        assert time.monotonic() < deadline, f"frame {shown} is shown"
        page.wait_for("!picture.seeking")
        greys = subprocess.check_output("ffmpeg -v error -i - -s 8x1 -pix_fmt gray -f rawvideo -".split(),
                                        input=page.screenshot(clip=strip))
        shown = sum(1 << bit for bit, grey in enumerate(greys) if grey > 128)


def colours(page, x, y, width=1, height=1):
    """Rows of the plot's pixels."""
    page.settle()
    data = page.value(f"[...review.timeline.painter.pen.getImageData({x}, {y}, {width}, {height}).data]")
    return np.reshape(data, (height, width, 4))[:, :, :3]


def test_the_space_bar_plays_and_the_picture_keeps_step(page, cut):
    page.open(cut.folder / "review.html")
    assert page.text("#notices") == "" and page.text("#time") == "10:00:00:00"
    page.click("#zoom-all")  # The space bar has to play even when a button has the focus.
    page.press(" ")
    page.wait_for(f"sound.currentTime > 0.3 && !sound.paused && Math.abs({TIME} - sound.currentTime) < 0.1")

    page.value("picture.currentTime = 4")
    page.wait_for(f"!picture.seeking && Math.abs(picture.currentTime - sound.currentTime) < 1 / {FPS}")
    page.press("Home", "ArrowRight")
    if page.value("review.transport.playing"):  # On a very slow machine it has played to the end by now.
        page.press(" ")
    page.wait_for("sound.paused && picture.paused && !picture.seeking")
    wait_for_frame(page, int((page.value(TIME) + 0.001) * FPS))

    page.press("End", ",", ",", " ")
    page.wait_for("!review.transport.playing")
    assert page.text("#time") == "10:00:08:00"


def test_a_click_seeks_and_keys_step_by_frames(page, cut):
    page.open(cut.folder / "review.html", height=1000)
    page.click_at(*point_at(page, 4.5))
    assert page.value("sound.currentTime") == pytest.approx(4.5, abs=0.02)
    page.settle()
    assert page.box("#playhead")["x"] == pytest.approx(point_at(page, 4.5)[0], abs=1.5)
    for keys, frame in (("m", 150), (".", 151), (",,", 149), (["ArrowLeft"], 124), (["Home", "m"], 75)):
        page.press(*keys)
        assert page.text("#time") == f"10:00:{frame // FPS:02}:{frame % FPS:02}"
        wait_for_frame(page, frame)

    page.wait_for("location.hash === '#t=3'")
    page.value("window.stale = true")
    page.call("Page.reload")
    page.wait_for(f"!window.stale && typeof review === 'object' && {TIME} === 3")


def test_zoom(page, cut):
    page.open(cut.folder / "review.html", height=1000)
    page.press("m", "+", "+")
    assert page.value(VIEW) == [2.25, 2]
    x, y = point_at(page, 4)
    page.wheel(x, y, down=-100, modifiers=CONTROL)
    page.wait_for("review.timeline.view.span < 2")
    assert point_at(page, 4)[0] == pytest.approx(x, abs=1)
    page.drag((x, y), (x - 200, y))
    assert point_at(page, 4)[0] == pytest.approx(x - 200, abs=1) and page.value(TIME) == 3
    page.press("0")
    assert page.value(VIEW) == [0, 8]


def test_a_cue_shows_its_details(page, cut):
    page.open(cut.folder / "review.html", height=1000)
    page.click_at(*point_at(page, 2.4, "dialog"))
    assert page.text("#cue").split("\n")[:13] == [
        "line", "Source", "noise.wav", "Bus", "dialog", "Start", "10:00:02:00 (0:02.000)",
        "End", "10:00:02:20 (0:02.800)", "Length", "0.800 s", "Tempo", "×1.25, faster"]
    page.press("c")
    assert page.text("#cue h3") == "blast" and page.value(TIME) == 5
    page.press("C", modifiers=SHIFT)
    assert page.text("#cue h3") == "line"
    page.press("/", *"dialog lat", "Enter")
    assert page.text("#cue h3") == "late" and page.value(TIME) == 7.5


def test_the_limiter_s_reduction_is_drawn_where_it_acts(page, cut):
    page.open(cut.folder / "review.html", height=1000)
    top = page.value("review.timeline.strips.find(({meter}) => meter === 'limiter').top")

    def is_orange(seconds):
        red, _, blue = colours(page, int(page.value(f"review.timeline.painter.x({seconds})")), top + 15)[0, 0]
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


def test_missing_files_are_named_and_can_be_found(page, cut, tmp_path):
    shutil.copy(cut.folder / "review.html", tmp_path)
    page.open(tmp_path / "review.html")
    assert "sound file “out.wav” is missing" in page.text("#notices")
    assert "picture file “cut.mp4” is missing" in page.text("#notices")
    page.press(" ")
    page.wait_for(f"{TIME} > 0.1")

    page.choose_file("#notices input", cut.folder / "noise.wav")
    page.wait_for("notices.innerText.includes('“noise.wav” lasts 0:01.0, and this mix 0:08.0')")
    page.press("Home")
    page.choose_file("#notices input", cut.folder / "out.wav")
    page.wait_for("!notices.innerText.includes('.wav') && !sound.paused")


def test_a_range_in_other_folders_and_sent_on(page, cut, tmp_path):
    (cut.folder / "pages").mkdir()
    cut.run("scene.json", "-o", "part.flac", "--video", "cut.mp4", "--plot", "pages/part.html", "--from", 2, "--to", 7)
    for name in ("part.flac", "cut.mp4", "pages/part.html"):
        shutil.copy(cut.folder / name, tmp_path)
    for folder in (cut.folder / "pages", tmp_path):
        page.open(folder / "part.html")
        assert page.text("#notices") == "" and page.text("#time") == "10:00:02:00"
        page.press("m")
        assert page.value("sound.currentTime") == 1
        wait_for_frame(page, 75)


@pytest.mark.parametrize("output", ["late.wav", "muxed.mp4", "muxed.mkv"])
def test_a_picture_that_starts_late(page, cut, output):
    cut.ffmpeg("-i", "cut.mp4", "-c", "copy", "-output_ts_offset", 1.6, "late.mkv")
    cut.run("scene.json", "-o", output, "--video", "late.mkv", "--plot", "late.html")
    page.open(cut.folder / "late.html")
    assert page.text("#notices") == ""
    page.press("m")
    wait_for_frame(page, 75)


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
    page.open(cut.folder / "review.html", width=340, height=640)
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    assert all(page.box(part)["right"] <= 340 for part in ("#zoom", "#timeline", "#picture", "#findings"))
    reached = []
    for _ in range(7):
        page.press("Tab")
        reached.append(page.value("document.activeElement.id"))
    assert reached[:5] == ["play", "zoom-out", "zoom-in", "zoom-all", "timeline"]
    page.value("document.querySelector('#findings button').focus()")
    page.press("Enter")
    assert page.value(TIME) == 8 and -1 < page.box("#timeline")["top"] < 640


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
    for _ in range(8):
        boxes, markers_lost = page.value(count_boxes)
        assert boxes < 10 * 1280 and markers_lost == 0
        page.press("+", "+")
    page.press("/", *"line4321", "Enter")
    assert page.text("#time") == "51:51.120" and page.value("review.timeline.isInView(3111.12)")


@pytest.mark.parametrize("name", ["a.mp3", "a.opus"])
def test_chromium_plays_a_lossy_file_at_its_exact_length(page, studio, name):
    studio.run(studio.scene([{"tone": "sine", "gain": 0.1}], duration="1500001smp", channels=1), "-o", name)
    data = f"Uint8Array.from(atob('{base64.b64encode(studio.bytes(name)).decode()}'), (byte) => byte.charCodeAt(0))"
    assert page.value(f"new OfflineAudioContext(1, 1, {RATE}).decodeAudioData({data}.buffer)"
                      ".then((sound) => sound.length)") == 1_500_001
