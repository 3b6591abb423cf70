import numpy as np
import pytest

from segcore.widgets import Sketchpad
from tests.widgets.scenes import IMAGE, drag, press, send, touch


@pytest.fixture
def pad():
    pad = Sketchpad(IMAGE, lambda _: None, pens=["wall", "mud"], brush=8)
    yield pad
    assert pad.error is None


def painted(pad):
    return np.argwhere(pad.seeds).tolist()


@pytest.mark.parametrize("end", ["mouse_up", "mouse_out"])
def test_a_drag_paints_the_pixels_under_it(pad, end):
    drag(pad, (20, 12), (700, 12), end=end)
    send(pad, "mouse_move", x=300, y=300)
    send(pad, "mouse_out", x=300, y=300)
    assert painted(pad) == [[1, column] for column in range(2, 80)]


def test_a_lost_release_does_not_join_two_strokes(pad):
    send(pad, "mouse_down", x=4, y=4)
    drag(pad, (404, 404))
    assert painted(pad) == [[0, 0], [50, 50]]


def test_keys_choose_pens_erase_and_undo(pad):
    press(pad, "2", "8", "]", "]", "]", "]")
    drag(pad, (84, 84))
    assert (pad.seeds == 2).sum() == 5
    press(pad, "e")
    drag(pad, (84, 84))
    assert not painted(pad)
    press(pad, "ctrl+z")
    assert (pad.seeds == 2).sum() == 5
    press(pad, "ctrl+shift+z")
    assert not painted(pad)


def test_strokes_land_in_the_right_place_after_zoom_and_pan(pad):
    pad._page._handle_custom_msg({"zoom": 2, "about": [0, 0]}, [])
    press(pad, "h")
    drag(pad, (400, 400), (240, 320))
    press(pad, "b")
    drag(pad, (8, 8))
    assert painted(pad) == [[5, 10]]


def test_one_finger_draws_and_two_zoom_without_drawing(pad):
    touch(pad, "start", (300, 240))
    touch(pad, "start", (300, 240), (340, 240))
    touch(pad, "move", (280, 240), (360, 240))
    touch(pad, "end", (360, 240))
    touch(pad, "end")
    assert not painted(pad)
    touch(pad, "start", (8, 8))
    touch(pad, "end")
    assert painted(pad) == [[15, 20]]


def test_drawing_with_no_such_pen_is_refused(pad):
    with pytest.raises(ValueError, match="no pen for label 3"):
        pad.draw([(1, 1)], 3)
