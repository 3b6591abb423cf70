"""The Scribbler in JupyterLab, on a 640 x 480 picture that is shown pixel for pixel."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from segcore import read_seeds, samples
from segcore.palette import PALETTE
from tests.browser.lab import until

SETUP = """
from segcore import samples
from segcore.widgets import Scribbler
scene = samples.shapes()
board = Scribbler(scene.image)
board
"""
SCENE = samples.shapes()


@pytest.fixture(scope="module")
def running(lab):
    with lab.open("canvas.ipynb", SETUP, has_touch=True) as notebook:
        yield notebook


@pytest.fixture
def notebook(running):
    """One kernel serves every test, with a new board each time."""
    running.run_all()
    return running


@pytest.fixture
def board(notebook):
    return notebook.widget()


def seeds_of(notebook, name="board"):
    seeds = np.zeros(notebook.evaluate(f"{name}.seeds.shape"), int)
    where = notebook.evaluate(f"[axis.tolist() for axis in {name}.seeds.nonzero()]")
    seeds[tuple(where)] = notebook.evaluate(f"{name}.seeds[{name}.seeds > 0].tolist()")
    return seeds


def shows(board, layer, x, y, label):
    """Wait for a layer's pixel to take a label's colour, or to be clear for label 0."""

    def matches():
        *color, alpha = board.pixels(layer)[y, x].astype(int)
        return np.abs(color - PALETTE[label - 1]).max() <= 3 if label else alpha == 0

    until(matches, f"label {label} in the {layer}")


def scribble(board):
    board.pen("background")
    board.drag((0.05, 0.9), (0.05, 0.1), (0.95, 0.1))
    board.pen("object")
    board.drag((0.25, 0.5), (0.4, 0.5))
    shows(board, "overlay", 205, 200, 2)


def ink_follows_the_mouse(board):
    board.pen("background")
    start, end = board.screen_points([(0.1, 0.95), (0.9, 0.95)])
    board.page.mouse.move(*start)
    board.page.mouse.down()
    board.page.mouse.move(*end)
    shows(board, "ink", 320, 456, 1)
    board.page.mouse.up()
    shows(board, "seeds", 320, 456, 1)
    shows(board, "ink", 320, 456, 0)


def test_a_fast_drag_becomes_exact_seeds(notebook, board):
    board.drag((100.5 / 640, 50.5 / 480), (500.5 / 640, 50.5 / 480), steps=1)
    seeds = seeds_of(notebook)
    rows, columns = np.nonzero(seeds)
    box = rows.min(), rows.max(), columns.min(), columns.max()
    np.testing.assert_allclose(box, (46, 54, 96, 504), atol=1)  # the page's own rounding
    assert (seeds[:, 102:498].sum(axis=0) == 9).all()
    ink_follows_the_mouse(board)


def test_a_stroke_may_leave_the_picture_and_other_buttons_do_not_draw(notebook, board):
    board.root.locator("canvas").first.click(button="middle")
    board.page.mouse.move(*board.screen_points([(0.7, 0.7)])[0])
    assert not seeds_of(notebook).any()
    board.drag((0.9, 0.2), (1.05, 0.2), (1.05, 0.8), (0.9, 0.8), (1.2, 0.8))
    board.page.mouse.move(*board.screen_points([(0.2, 0.5)])[0])
    seeds = seeds_of(notebook)
    assert (seeds[96, 600], seeds[240, 639], seeds[384, 600]) == (1, 0, 1)
    assert not seeds[:, :560].any()


def test_erase_clear_undo_and_redo(notebook, board):
    scribble(board)
    drawn = seeds_of(notebook)
    board.press("Eraser")
    board.drag((0.5, 0.05), (0.5, 0.15))
    shows(board, "seeds", 320, 48, 0)
    board.press("Clear")
    shows(board, "overlay", 205, 200, 0)
    board.press("Undo")
    board.press("Undo")
    shows(board, "overlay", 205, 200, 2)
    np.testing.assert_array_equal(seeds_of(notebook), drawn)
    board.press("Redo")
    shows(board, "seeds", 320, 48, 0)


def test_shortcuts_reach_the_board_and_not_the_notebook(notebook, board):
    board.drag((0.1, 0.1))
    board.root.locator("select").first.focus()  # as after choosing a method
    for key in ["Control+z", "2", "x", "m", "d", "d"]:
        board.page.keyboard.press(key)
    board.drag((0.5, 0.5))
    assert set(np.unique(seeds_of(notebook))) == {0, 2}
    expect(board.page.locator(".jp-CodeCell")).to_have_count(1)


def test_zoom_and_pan_move_the_photo_and_the_strokes(notebook, board):
    board.page.mouse.move(*board.screen_points([(0.002, 0.002)])[0])
    with board.changing("photo"):
        board.page.keyboard.down("Control")
        board.page.mouse.wheel(0, -100)  # by 1.25, about the corner
        board.page.keyboard.up("Control")
    board.press("Pan")
    with board.changing("photo"):
        board.drag((0.5, 0.5), (0.375, 0.5))  # by 80 on screen, 64 in the image
    board.press("Brush")
    board.drag((0.5, 0.5))
    centre = np.argwhere(seeds_of(notebook)).mean(axis=0)
    np.testing.assert_allclose(centre, (240 / 1.25, 320 / 1.25 + 64), atol=1.5)
    board.press("Fit")
    shows(board, "seeds", 320, 192, 1)


def test_a_finger_draws_and_two_pinch(notebook, board):
    devtools = board.page.context.new_cdp_session(board.page)

    def touch(kind, *positions):
        points = [{"x": x, "y": y} for x, y in board.screen_points(positions)]
        devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", (0.2, 0.5))
    touch("Move", (0.8, 0.5))
    touch("End")
    shows(board, "seeds", 320, 240, 1)
    drawn = seeds_of(notebook)
    with board.changing("photo"):
        touch("Start", (0.4, 0.2), (0.6, 0.2))
        touch("Move", (0.2, 0.2), (0.8, 0.2))
        touch("End")
    np.testing.assert_array_equal(seeds_of(notebook), drawn)


def test_labels_are_added_and_named_as_text(notebook, board):
    board.press("Add a label")
    expect(board.root.locator(".segcore-pen.mod-active")).to_have_text("label 3")
    board.root.get_by_placeholder("rename").press_sequentially("<b>x</b> $1$\n")
    board.pen("<b>x</b> $1$")
    board.drag((0.5, 0.5))
    shows(board, "seeds", 320, 240, 3)
    expect(board.root.locator("details button").last).to_have_text("Cut-out: <b>x</b> $1$")
    expect(board.root.locator("b")).to_have_count(0)


def test_the_replay_plays_and_both_sides_can_be_drawn_on(board):
    scribble(board)
    board.choose("view", "Replay: fronts")
    until(lambda: not board.pixels()[..., 3].all(), "an unfinished frame")
    board.root.locator(".widget-play button").first.click()
    until(lambda: board.pixels()[..., 3].all(), "the last frame")
    board.choose("view", "Side by side")
    expect(board.root.locator(".segcore-caption").nth(1)).to_contain_text("graph cut")
    board.drag((0.74, 0.5), panel=1)
    shows(board, "overlay", 474, 240, 2)


def test_downloads_reopen(notebook, board):
    scribble(board)
    labels = np.array(notebook.evaluate("board.result.labels.tolist()"))
    np.testing.assert_array_equal(Image.open(board.download("Labels")), labels)
    cutout = np.asarray(Image.open(board.download("Cut-out: object")))
    np.testing.assert_array_equal(cutout[..., 3] == 255, labels == 2)
    saved = board.download("Seeds")
    np.testing.assert_array_equal(read_seeds(saved, SCENE.image), seeds_of(notebook))
    board.press("Clear")
    shows(board, "overlay", 205, 200, 0)
    board.upload("Seeds…", saved)
    shows(board, "overlay", 205, 200, 2)
    assert notebook.evaluate("board.result.labels.tolist()") == labels.tolist()


def test_a_bad_upload_is_named_as_text_and_keeps_the_strokes(notebook, board):
    scribble(board)
    board.upload("Your photo…", {"name": "<i>x.png", "mimeType": "image/png", "buffer": b"words"})
    board.says("<i>x.png was not opened")
    assert seeds_of(notebook).any()


def test_a_phone_photo_uploads_past_the_message_limit_and_exports_in_full(board, tmp_path):
    photo = tmp_path / "phone.jpg"
    Image.fromarray(samples.shapes(3000, 4000).image).save(photo, quality=100, subsampling=0)
    assert photo.stat().st_size > 10 * 2**20
    board.drag((0.5, 0.5))
    board.upload("Your photo…", photo)
    board.root.get_by_role("button", name="Replace").click()
    board.says("phone.jpg")
    scribble(board)
    labels = np.asarray(Image.open(board.download("Labels")))
    assert labels.shape == (3000, 4000)
    assert (labels[1250, 1280], labels[2900, 2000]) == (2, 1)


def test_the_board_fits_a_narrow_window_and_strokes_still_land(notebook, board):
    size = board.page.viewport_size
    board.page.set_viewport_size({"width": 700, "height": 1100})
    until(lambda: board.root.bounding_box()["width"] < 500, "a narrow board")
    assert board.root.evaluate("root => root.scrollWidth <= root.clientWidth")
    board.drag((0.75, 0.25))
    shows(board, "seeds", 480, 120, 1)
    board.page.set_viewport_size(size)


def test_reload_second_view_and_second_board_lose_nothing(lab):
    cells = SETUP, "board", "other = Scribbler(scene.image)\nother"
    with lab.open("views.ipynb", *cells, viewport={"width": 1400, "height": 2400}) as notebook:
        notebook.run_all()
        scribble(notebook.widget(0))
        shows(notebook.widget(1), "overlay", 205, 200, 2)
        ink_follows_the_mouse(notebook.widget(2))
        assert set(np.unique(seeds_of(notebook, "other"))) == {0, 1}
        before = seeds_of(notebook)

        notebook.reload()
        # First the canvas that was drawn on last: the one that ipycanvas would not name again.
        notebook.widget(2).press("Undo")
        ink_follows_the_mouse(notebook.widget(2))
        shows(notebook.widget(0), "overlay", 205, 200, 2)
        np.testing.assert_array_equal(seeds_of(notebook), before)
        ink_follows_the_mouse(notebook.widget(1))
        shows(notebook.widget(0), "seeds", 320, 456, 1)

        downloads = []
        notebook.page.on("download", lambda download: downloads.append(download))
        notebook.widget(1).download("Seeds")
        notebook.widget(0).download("Labels")
        names = [download.suggested_filename for download in downloads]
        assert names == ["image-seeds.png", "image-labels.png"]


def test_run_all_reads_the_result_and_a_callback_follows_the_strokes(lab):
    first = SETUP.replace("Scribbler(scene.image)", "Scribbler(scene)")
    second = """
assert (board.result.labels == scene.truth).mean() > 0.95
board.on_result(lambda seeds, result: seeds > 0)
"""
    with lab.open("callback.ipynb", first, second) as notebook:
        notebook.run_all()
        board = notebook.widget()
        with board.changing("picture"):
            board.drag((0.55, 0.75))
        assert board.pixels("picture")[360, 352].tolist() == [255] * 4

        # Shift+Enter after drawing goes on to the next cell, and does not make a new board.
        notebook.page.keyboard.press("Shift+Enter")
        expect(notebook.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("on_result")
        assert seeds_of(notebook)[360, 352] == 1


def test_drawing_on_a_half_hidden_board_does_not_scroll_but_the_wheel_does(lab):
    with lab.open("scroll.ipynb", "\n" * 20 + "1", SETUP, "\n" * 60) as notebook:
        notebook.run_all()
        canvas = notebook.widget().root.locator("canvas").first
        notebook.page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 0)")
        box = until(lambda: (box := canvas.bounding_box())["y"] > 650 and box, "the top")
        notebook.page.mouse.move(box["x"] + 100, box["y"] + 50)
        notebook.page.mouse.down()
        notebook.page.mouse.move(box["x"] + 300, box["y"] + 50, steps=20)
        notebook.page.mouse.up()
        assert np.ptp(np.nonzero(seeds_of(notebook))[0]) == 8
        assert canvas.bounding_box() == box
        notebook.page.mouse.wheel(0, 200)
        until(lambda: canvas.bounding_box()["y"] < box["y"], "the page to scroll")
