"""How the review page finds its sound and its picture, and what it says if they are wrong."""

import base64
import shutil

import pytest
from review import PLAYING, TIME, wait_for_frame
from server import serving
from studio import RATE, silence

PICK_SOUND, PICK_PICTURE = "#notices p:first-child input", "#notices p:last-child input"
LATE_OUTPUTS = ["late.wav", "muxed.mp4", "muxed.mkv"]
QUICK = ["--channels", "mono"]  # AAC takes long.


@pytest.fixture(scope="session")
def muxed(cut):
    """The same folder, with the mix under the picture in both.mp4, and its page both.html."""
    cut.run("scene.json", "-o", "both.mp4", "--video", "cut.mp4", "--plot", "both.html", *QUICK)
    return cut


@pytest.fixture(scope="session")
def late(cut):
    """The same folder, with a page for each kind of output of a picture that starts at 1.6 s."""
    # Without B-frames, which Firefox shows late in Matroska.
    cut.ffmpeg("-i", "cut.mp4", "-bf", 0, "-output_ts_offset", 1.6, "late.mkv")
    for output in LATE_OUTPUTS:
        cut.run("scene.json", "-o", output, "--video", "late.mkv", "--plot", f"{output}.html", *QUICK)
    return cut


def open_alone(page, path, folder):
    shutil.copy(path, folder)
    page.open(folder / path.name)


def test_missing_files_are_named_and_can_be_found(page, cut, tmp_path):
    open_alone(page, cut.folder / "review.html", tmp_path)
    assert "sound file “out.wav” is missing" in page.text("#notices")
    assert "picture file “cut.mp4” is missing" in page.text("#notices")
    page.press(" ")
    page.wait_for(f"{TIME} > 0.1")

    page.choose_file(PICK_SOUND, cut.folder / "noise.wav")
    page.wait_for("notices.innerText.includes('“noise.wav” lasts 0:01.0, and should last 0:08.0')")
    page.press("Home")
    page.choose_file(PICK_SOUND, cut.folder / "out.wav")
    page.wait_for("!notices.innerText.includes('.wav') && !sound.paused")


def test_a_silent_file_and_a_picture_of_another_length_are_noticed(page, cut, tmp_path):
    open_alone(page, cut.folder / "review.html", tmp_path)
    cut.ffmpeg("-i", "cut.mp4", "-t", 7, "-c", "copy", "short.mp4")
    page.choose_file(PICK_PICTURE, cut.folder / "short.mp4")
    page.wait_for("/“short.mp4” lasts 0:07.., and should last 0:08.0/.test(notices.innerText)")
    cut.clip("zeros.wav", silence(8))
    for name in ("cut.mp4", "zeros.wav"):
        page.choose_file(PICK_SOUND, cut.folder / name)
        page.wait_for(f"notices.innerText.includes('“{name}” is silent')")
    assert not page.value("review.transport.sound.ready")


def test_a_file_of_the_right_name_with_no_sound_track_is_noticed(page, muxed, tmp_path):
    shutil.copy(muxed.folder / "cut.mp4", tmp_path / "both.mp4")
    open_alone(page, muxed.folder / "both.html", tmp_path)
    page.press(" ")
    page.wait_for("notices.innerText.includes('“both.mp4” is silent')")
    assert page.value("review.transport.picture.ready")


@pytest.mark.parametrize("name, picker, said", [
    ("both.html", PICK_PICTURE, ""), ("review.html", PICK_SOUND, ""),
    ("review.html", PICK_PICTURE, "The sound is that of the picture “both.mp4”.")], ids=["one", "sound", "picture"])
def test_a_file_that_holds_both_is_picked_once(page, muxed, tmp_path, name, picker, said):
    open_alone(page, muxed.folder / name, tmp_path)
    page.choose_file(picker, muxed.folder / "both.mp4")
    page.wait_for("review.transport.media.every(({ready}) => ready)")
    assert page.text("#notices").split("\n")[0] == said


def test_a_server_with_no_range_support(page, cut):
    with serving(cut.folder, ranges=False) as server:
        server.flowing.clear()
        page.open(f"{server.url}/review.html", wait=False)
        page.wait_for("notices.innerText.includes('all of “out.wav” is loading')")
        page.press("m", " ")
        page.settle()
        assert page.value(TIME) == 3 and page.value(PLAYING)
        server.flowing.set()
        page.wait_for("sound.currentTime > 3.1 && picture.currentTime > 3.1")
        assert page.value("sound.played.start(0)") > 2.9 and page.text("#notices") == ""


def test_a_server_with_range_support_is_played_from(page, muxed):
    with serving(muxed.folder, ranges=True) as server:
        page.open(f"{server.url}/both.html")
        page.press("m")
        wait_for_frame(page, 75)
        assert page.value("sound.src") == f"{server.url}/both.mp4" and page.text("#notices") == ""


def test_a_range_in_other_folders_and_sent_on(page, cut, tmp_path):
    (cut.folder / "pages").mkdir(exist_ok=True)
    cut.run("scene.json", "-o", "part.flac", "--video", "cut.mp4", "--plot", "pages/part.html", "--from", 2, "--to", 7)
    for name in ("part.flac", "cut.mp4", "pages/part.html"):
        shutil.copy(cut.folder / name, tmp_path)
    for folder in (cut.folder / "pages", tmp_path):
        page.open(folder / "part.html")
        assert page.text("#notices") == "" and page.text("#time") == "10:00:02:00"
        page.press("m")
        assert page.value("sound.currentTime") == 1
        wait_for_frame(page, 75)


@pytest.mark.parametrize("output", LATE_OUTPUTS)
def test_a_picture_that_starts_late(page, late, output):
    page.open(late.folder / f"{output}.html")
    # Firefox does not play PCM in Matroska.
    assert page.text("#notices") == "" or "“muxed.mkv” is silent, or has no sound that" in page.text("#notices")
    page.press("m")
    wait_for_frame(page, 75)


@pytest.mark.parametrize("name", ["a.mp3", "a.opus"])
def test_a_lossy_file_plays_at_its_exact_length(page, studio, name):
    studio.run(studio.scene([{"tone": "sine", "gain": 0.1}], duration="150001smp", channels=1), "-o", name,
               "--plot", "review.html")
    page.open(studio.folder / "review.html")
    page.press("End")
    page.wait_for("!sound.seeking")
    assert page.text("#notices") == ""
    data = f"Uint8Array.from(atob('{base64.b64encode(studio.bytes(name)).decode()}'), (byte) => byte.charCodeAt(0))"
    assert page.value(f"new OfflineAudioContext(1, 1, {RATE}).decodeAudioData({data}.buffer)"
                      ".then((sound) => sound.length)") == 150_001
