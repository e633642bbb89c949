"""What a person does in a browser, whichever it is. A subclass speaks its protocol."""

import json
import time
from urllib.parse import urlsplit

PATIENCE = 15  # Seconds, for any one answer or condition.
NO_SOUND_SERVERS = {"PULSE_SERVER": "unix:/dev/null/no-server", "ALSA_CONFIG_PATH": "/dev/null"}
DESKTOP, PHONE = (1100, 900), (390, 664)


class Browser:
    """A subclass has navigate, reload, resize, value, press, drag, touch, turn_wheel, choose_file and screenshot.

    `held` is the name of a modifier key, and a point is (x, y) in the window.
    """

    def __init__(self, patience):
        self.patience = patience
        self.errors = []  # What the page has thrown.
        self.requests = []
        self.window = None
        self.opened = 0

    def open(self, page, size=DESKTOP, touch=False, wait=True):
        """Takes a path or a URL, and returns once the sound and the picture have loaded or failed."""
        if self.window != (size, touch):
            self.window = (size, touch)
            self.resize(size, touch)
        # A new query makes it a new visit, even to the page that is open.
        self.opened += 1
        address = urlsplit(page if isinstance(page, str) else page.as_uri())
        self.navigate(address._replace(query=str(self.opened)).geturl())
        self.wait_for(f"location.search === '?{self.opened}' && typeof review === 'object'")
        self.value("addEventListener('securitypolicyviolation', (event) => { throw new Error(event.blockedURI); })")
        if wait:
            self.wait_for_media()

    def wait_for_media(self):
        self.wait_for("typeof review === 'object' && !review.transport.media.some(({busy}) => busy)")
        self.settle()

    def wait_for(self, condition):
        deadline = time.monotonic() + self.patience
        while not self.value(f"Boolean({condition})"):
            assert time.monotonic() < deadline and not self.errors, (condition, self.errors)
            time.sleep(0.02)

    def settle(self):
        """Until what has changed has been drawn."""
        self.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def box(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

    def middle(self, selector):
        """Scrolls to it first."""
        self.value(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_at(self, point):
        self.drag(point, point)

    def click(self, selector):
        self.click_at(self.middle(selector))

    def tap_at(self, point):
        self.touch([point])

    def tap(self, selector):
        """The click follows the touch by a little."""
        self.value("window.tapped = false, addEventListener('click', () => { tapped = true; }, {once: true})")
        self.tap_at(self.middle(selector))
        self.wait_for("tapped")

    def swipe(self, *fingers, steps=4):
        """Each finger is a start and an end."""
        self.touch(*([(x + (to_x - x) * step / steps, y + (to_y - y) * step / steps) for step in range(steps + 1)]
                     for (x, y), (to_x, to_y) in fingers))
        self.settle()
