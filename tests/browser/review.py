"""The scene that most tests review, and ways to read what the page shows."""

import json
import time

import numpy as np

FPS = 25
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
HEARD = "review.transport.sound.element"
PLAYING = "review.transport.playing"
LOOP = "review.transport.loop && [review.transport.loop.from, review.transport.loop.to]"
VIEW = "[review.timeline.view.from, review.timeline.view.span]"


def strip_of(page, name):
    """The top of a lane or a meter in the plot as it is scrolled, and its height."""
    return page.value(f"""review.timeline.strips
                          .filter(({{lane, meter}}) => (meter || lane.name) === {json.dumps(name)})
                          .flatMap(({{top, height}}) => [top - timeline.scrollTop, height])""")


def x_of(page, seconds):
    return page.value(f"review.timeline.painter.x({seconds})")


def point_at(page, seconds, lane="master"):
    """Where that moment is in the window, on a lane's first row of cues."""
    pane = page.box("#pane")
    return pane["x"] + x_of(page, seconds), pane["y"] + strip_of(page, lane)[0] + 9


def in_window(page, selector):
    box, (width, height) = page.box(selector), page.value("[innerWidth, innerHeight]")
    return box["height"] > 0 and box["left"] >= 0 and box["top"] >= 0 and box["right"] <= width and \
        box["bottom"] <= height


def colours(page, x, y, width=1, height=1):
    """Rows of the plot's pixels."""
    page.settle()
    data = page.value(f"[...review.timeline.painter.pen.getImageData({x}, {y}, {width}, {height}).data]")
    return np.reshape(data, (height, width, 4))[:, :, :3]


def words_drawn(page):
    """All the text in the plot, in the order of drawing."""
    return page.value("""(() => {
        const {pen} = review.timeline.painter, words = [];
        pen.fillText = (text) => words.push(text);
        review.timeline.paint();
        delete pen.fillText;
        return words;
    })()""")


def wait_for_frame(page, number):
    """Reads it off the screen: the test picture spells its frame's number in eight stripes of black and white."""
    box = page.box("#picture")
    width = min(box["width"], box["height"] * 16 / 9)
    strip = {"x": box["x"] + (box["width"] - width) / 2, "y": box["y"] + box["height"] / 2, "width": width, "height": 2}
    deadline, shown = time.monotonic() + page.patience, None
    while shown != number:
        assert time.monotonic() < deadline, f"frame {shown} is shown"
        page.wait_for("!picture.seeking")
        greys = page.value(f"""(async () => {{
            const image = Object.assign(new Image, {{src: 'data:image/png;base64,{page.screenshot(strip)}'}});
            await image.decode();
            const pen = new OffscreenCanvas(8, 1).getContext('2d');
            pen.drawImage(image, 0, 0, 8, 1);
            return [...pen.getImageData(0, 0, 8, 1).data].filter((_, i) => i % 4 === 0);
        }})()""")
        shown = sum(1 << bit for bit, grey in enumerate(greys) if grey > 128)


def reload(page):
    page.value("window.stale = true")
    page.reload()
    page.wait_for("!window.stale")
    page.wait_for_media()


def wait_for_wrap(page, start, end):
    """Plays until the sound itself has come to the end of the loop, and has gone back to play on from its start."""
    page.wait_for(f"!{HEARD}.seeking")
    page.value(f"window.sought = [], void ({HEARD}.onseeking = () => sought.push({HEARD}.currentTime))")
    if not page.value(PLAYING):
        page.press(" ")
    page.wait_for(f"sought.some((time) => Math.abs(time - {start}) < 0.05) && {PLAYING} && {TIME} > {start}")
    assert page.value(f"{HEARD}.played.end({HEARD}.played.length - 1)") > end - 0.1
    assert start <= page.value(TIME) <= end
