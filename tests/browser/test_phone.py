"""The review page at a phone's size, with fingers and no keys."""

import pytest
from browser import PHONE
from review import LOOP, PLAYING, TIME, VIEW, in_window, point_at, wait_for_frame

SMALL_BUTTONS = """[...document.querySelectorAll('button, summary, #search')]
    .filter(({offsetWidth, offsetHeight}) => offsetWidth && Math.min(offsetWidth, offsetHeight) < 44)
    .map(({id, textContent}) => id || textContent)"""


@pytest.fixture
def phone(page, cut):
    page.open(cut.folder / "review.html", PHONE, touch=True)
    return page


@pytest.mark.parametrize("size", [PHONE, (320, 568), (844, 340)], ids=["upright", "small", "on its side"])
def test_all_fits_a_finger_and_a_jump_shows_the_picture_the_controls_and_the_lanes(page, cut, size):
    page.open(cut.folder / "review.html", size, touch=True)
    assert page.value(SMALL_BUTTONS) == [] and page.value("document.documentElement.scrollWidth") <= size[0]
    for entry, seconds in (("#index li:nth-child(3) button", 3), ("#findings button", 8)):
        page.tap(entry)
        assert page.value(TIME) == seconds
        assert [part for part in ("#picture", "#transport", "#timeline", "#map") if not in_window(page, part)] == []
    assert page.box("#timeline")["height"] > 150


def test_buttons_step_by_cues_and_by_frames(phone):
    for button, frame in (("#cue-on", 0), ("#cue-on", 50), ("#frame-on", 51), ("#frame-on", 52), ("#frame-back", 51)):
        phone.tap(button)
        assert phone.text("#time") == f"10:00:{frame // 25:02}:{frame % 25:02}"
    wait_for_frame(phone, 51)
    phone.tap("#play")
    phone.wait_for("!sound.paused")
    phone.tap("#frame-back")
    assert not phone.value(PLAYING)


def test_a_pinch_zooms_about_the_fingers_and_a_swipe_moves_the_view(phone):
    x, y = point_at(phone, 4, "music")
    phone.swipe([(x - 20, y), (x - 80, y)], [(x + 20, y), (x + 80, y)])
    assert phone.value(VIEW) == pytest.approx([3, 2], abs=0.05)
    phone.swipe([(x, y), (x - 100, y)])
    assert point_at(phone, 4, "music")[0] == pytest.approx(x - 100, abs=4)
    phone.swipe([(x - 80, y), (x - 10, y)], [(x + 80, y), (x + 10, y)])
    assert phone.value(VIEW) == [0, 8] and phone.value(TIME) == 0 and phone.value("visualViewport.scale") == 1


def test_a_loop_over_a_cue_or_the_view_has_ends_to_drag(phone):
    phone.tap("#zoom-in")
    phone.tap("#loop")
    assert phone.value(LOOP) == [0, 4]
    phone.swipe([point_at(phone, 0.1, "music"), point_at(phone, 1, "music")])
    assert phone.value(LOOP) == pytest.approx([1, 4], abs=0.03)
    phone.tap("#loop")
    phone.tap_at(point_at(phone, 2.4, "music"))
    phone.tap("#loop")
    assert phone.text("#cue h3") == "bed" and phone.value(LOOP) == [0, 8]


def test_the_picture_fills_the_window_where_there_is_no_full_screen(phone):
    phone.value("void Object.defineProperty(document, 'fullscreenEnabled', {value: false})")
    phone.tap("#full-screen")
    assert phone.box("#picture")["height"] > 450 and in_window(phone, "#transport")
    phone.tap("#full-screen")
    assert phone.box("#timeline")["height"] > 150
