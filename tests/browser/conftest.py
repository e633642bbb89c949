"""Each test that takes `page` runs in every browser. MIXDOWN_REQUIRE_BROWSER=1 makes a missing one a failure."""

import os
import shutil

import pytest
from browser import PATIENCE
from chromium import CHROMIUM, Chromium
from firefox import FIREFOX, Firefox
from review import EVENTS, FIELDS, FPS
from sound_server import PULSEAUDIO
from studio import Studio

BROWSERS = {"chromium": (Chromium, [CHROMIUM]), "firefox": (Firefox, [FIREFOX, PULSEAUDIO])}


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request, tmp_path_factory):
    driver, programs = BROWSERS[request.param]
    give_up = pytest.fail if os.environ.get("MIXDOWN_REQUIRE_BROWSER") == "1" else pytest.skip
    for program in programs:
        if not shutil.which(program):
            give_up(f"{program} is not installed")
    running = driver(tmp_path_factory.mktemp("profile"), PATIENCE)
    yield running
    running.close()


@pytest.fixture
def page(browser):
    """No page may throw, or ask for anything but its own files."""
    browser.errors.clear()
    yield browser
    browser.settle()
    assert not browser.errors
    assert all(url.startswith(("file:", "data:", "blob:", "about:", "http://127.0.0.1:")) for url in browser.requests)


@pytest.fixture(scope="session")
def cut(tmp_path_factory):
    """A folder with cut.mp4, which has no sound, the mix out.wav and review.html."""
    studio = Studio(tmp_path_factory.mktemp("cut"))
    stripes = (f"nullsrc=s=16x2:r={FPS}:d=8,geq=lum='if(bitand(N,pow(2,floor(X/2))),235,16)':cb=128:cr=128,"
               "scale=128:72:flags=neighbor,setsar=1")
    studio.ffmpeg("-f", "lavfi", "-i", stripes, "-pix_fmt", "yuv420p", "-g", FPS, "cut.mp4")
    studio.run(studio.scene(EVENTS, **FIELDS), "-o", "out.wav", "--video", "cut.mp4", "--plot", "review.html")
    return studio
