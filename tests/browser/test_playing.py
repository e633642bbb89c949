"""Playing, stepping and looping in the review page, with a mouse and keys."""

import pytest
from review import FPS, LOOP, PLAYING, TIME, VIEW, in_window, point_at, reload, wait_for_frame, wait_for_wrap


def test_the_space_bar_plays_and_the_picture_keeps_step(page, cut):
    page.open(cut.folder / "review.html")
    assert page.text("#notices") == "" and page.text("#time") == "10:00:00:00"
    page.click("#zoom-all")  # The space bar has to play even when a button has the focus.
    page.press(" ")
    page.wait_for(f"sound.currentTime > 0.3 && !sound.paused && Math.abs({TIME} - sound.currentTime) < 0.1")

    page.press("Home", "m")
    page.wait_for(f"sound.currentTime > 3.2 && Math.abs(picture.currentTime - sound.currentTime) < 1 / {FPS}")
    page.press("Home", "ArrowRight")
    if page.value("review.transport.playing"):  # On a very slow machine it has played to the end by now.
        page.press(" ")
    page.wait_for("sound.paused && picture.paused && !picture.seeking")
    wait_for_frame(page, int((page.value(TIME) + 0.001) * FPS))

    page.press("End")
    page.wait_for("!sound.seeking && !picture.seeking")
    page.press(",", ",", " ")
    page.wait_for("!review.transport.playing")
    assert page.text("#time") == "10:00:08:00" and page.text("#notices") == ""


def test_a_click_seeks_and_keys_step_by_frames(page, cut):
    page.open(cut.folder / "review.html")
    page.click_at(point_at(page, 4.5))
    assert page.value("sound.currentTime") == pytest.approx(4.5, abs=0.02)
    page.settle()
    assert page.box("#playhead")["x"] == pytest.approx(point_at(page, 4.5)[0], abs=1.5)
    for keys, frame in (("m", 150), (".", 151), (",,", 149), (["ArrowLeft"], 124), (["Home", "m"], 75)):
        page.press(*keys)
        assert page.text("#time") == f"10:00:{frame // FPS:02}:{frame % FPS:02}"
        wait_for_frame(page, frame)

    page.wait_for("location.hash === '#t=3'")
    reload(page)
    assert page.value(TIME) == 3


def test_a_reload_during_play_keeps_the_place_and_the_zoom(page, cut):
    page.open(cut.folder / "review.html")
    page.press("+", " ")
    page.wait_for(f"{TIME} > 1.2")
    reload(page)
    assert page.value(TIME) > 0.6 and page.value(VIEW)[1] == 4
    assert page.value("sound.currentTime") == pytest.approx(page.value(TIME), abs=0.002)


def test_the_full_screen_has_the_page_s_own_controls(page, cut):
    page.open(cut.folder / "review.html")
    page.press("+", "f")
    page.wait_for("document.fullscreenElement && document.fullscreenElement.contains(play) && !picture.controls")
    page.wait_for("picture.clientHeight > 0.8 * innerHeight && deck.clientWidth === innerWidth")
    assert all(in_window(page, part) for part in ("#picture", "#play", "#time", "#map"))
    page.click("#picture")
    page.wait_for("sound.currentTime > 0.1 && !sound.paused && !picture.paused")
    page.click("#picture")
    page.wait_for("sound.paused && picture.paused")
    page.click("#map")
    assert page.value("[sound.currentTime, picture.currentTime]") == pytest.approx([4, 4], abs=0.03)
    page.click("#full-screen")
    page.wait_for("!document.fullscreenElement && timeline.clientHeight > 0")


@pytest.mark.parametrize("element", ["picture", "sound"])
def test_the_browser_s_own_controls_move_both_sound_and_picture(page, cut, element):
    page.open(cut.folder / "review.html")
    page.press("m")
    page.wait_for("!sound.seeking && !picture.seeking")
    page.value(f"{element}.currentTime = 1")
    page.wait_for(f"[{TIME}, sound.currentTime, picture.currentTime].every((time) => Math.abs(time - 1) < 0.01)")
    page.value(f"void {element}.play().catch(() => {{}})")
    page.wait_for(f"{PLAYING} && !sound.paused && !picture.paused && {TIME} > 1.05")
    page.value(f"{element}.pause()")
    page.wait_for(f"!{PLAYING} && sound.paused && picture.paused")
    assert page.value(TIME) < 8


def test_a_loop_over_a_cue_follows_the_next_and_ends_on_a_jump(page, cut):
    page.open(cut.folder / "review.html")
    page.click_at(point_at(page, 2.6, "dialog"))
    page.press("l")
    assert page.value(LOOP) == [2, 2.8] and page.value("loop.getAttribute('aria-pressed')") == "true"
    wait_for_wrap(page, 2, 2.8)
    page.press("c", "c")
    assert page.value(LOOP) == [7.5, 8]
    wait_for_wrap(page, 7.5, 8)  # At the very end, where the files run out.
    page.press("Home")
    assert page.value(LOOP) is None and page.value(PLAYING)


def test_a_loop_over_a_selection(page, cut):
    page.open(cut.folder / "review.html")
    page.drag(point_at(page, 4), point_at(page, 3), held="Shift")
    assert page.value(LOOP) == pytest.approx([3, 4], abs=0.02) and page.value(TIME) == page.value(LOOP)[0]
    page.drag(point_at(page, 4), point_at(page, 5))
    page.press("l", "l")
    assert page.value(LOOP) == pytest.approx([3, 5], abs=0.02)

    page.press("Home", "ArrowRight", "i", "m", "m", "o")
    assert page.value(LOOP) == [1, 6]
    page.wait_for("location.hash === '#t=6&loop=1,6'")
    page.open(page.value("location.href"))
    assert page.value(LOOP) == [1, 6] and page.value(TIME) == 6
