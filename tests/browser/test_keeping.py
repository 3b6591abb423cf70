"""Each way of losing strokes, from the shipped and untrusted first notebook."""

import numpy as np
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import staleness_of

from segcore.palette import PALETTE
from tests.browser.board import Board, chromium_only, output_of
from tests.browser.lab import until
from tests.browser.proxy import Proxy

pytestmark = pytest.mark.slow
FIRST = "00_start_here.ipynb"
GREEN = PALETTE[2].tolist()


def run_as_far_as_the_canvas(notebook):
    notebook.run(notebook.cell_with("Scribbler("), above=True)
    return Board(notebook)


def dab(board, x):
    """Mark the bottom edge with the third pen, which shows whatever the kernel is doing."""
    board.drag((x, 0.985), (x + 0.02, 0.985))
    assert board.color_at(x + 0.01, 0.985) == GREEN


def dabs(board):
    """How many of them Python has."""
    board.settle()
    row = np.array(board.notebook.evaluate("board.seeds[int(0.985 * len(board.seeds))].tolist()"))
    return np.count_nonzero(np.diff(row == 3, prepend=False)) // 2


def test_strokes_outlive_the_cell_the_page_the_kernel_and_the_connection(lab, driver):
    with Proxy(lab.port) as proxy, lab._replace(port=proxy.port).open(driver, FIRST) as notebook:
        board = run_as_far_as_the_canvas(notebook)
        board.menu("method").select_by_value("fast_marching")
        board.press("Add a label")
        board.find(".segcore-rename").send_keys("<b>kite", Keys.ENTER)
        dab(board, 0.1)
        assert dabs(board) == 1

        # Ctrl+Enter. What comes back is one step.
        board.keys(Keys.ENTER, holding=Keys.CONTROL)
        until(lambda: staleness_of(board.root)(driver), "the old board to go")
        board = Board(notebook)
        board.says("drawing is back")
        assert (dabs(board), board.pens()[2]) == (1, "<b>kite")
        assert board.menu("method").first_selected_option.text == "fast marching"
        board.press("Undo")
        assert dabs(board) == 0
        board.press("Redo")

        # The line dies with one stroke on the way, and another is drawn while it is down.
        board.press("<b>kite")
        proxy.swallowing = True
        dab(board, 0.2)
        with proxy.down():
            board.says("connection is lost")
            dab(board, 0.3)
        assert dabs(board) == 3

        # An unsaved reload, with a stroke that the kernel never got.
        proxy.swallowing = True
        dab(board, 0.4)
        with proxy.down():
            board.says("connection is lost")
        notebook.reload(save=False)
        board = run_as_far_as_the_canvas(notebook)
        assert dabs(board) == 4

        # A saved reload. Lab shows no widget from this notebook until the cell runs again.
        notebook.reload()
        assert "run this cell again" in output_of(notebook, board.cell, ".jp-OutputArea pre").text
        board = run_as_far_as_the_canvas(notebook)
        assert dabs(board) == 4

        # A restart, and a stroke on the dead board.
        notebook.restart()
        board.says("kernel has stopped")
        board.press("<b>kite")
        dab(board, 0.5)
        board = run_as_far_as_the_canvas(notebook)
        assert dabs(board) == 5
        until(lambda: board.color_at(0.51, 0.985) == GREEN, "the strokes on screen")


PADS = """
import numpy as np
from segcore.widgets import Sketchpad
grey, start = np.full((60, 80), 128, np.uint8), np.zeros((60, 80), int)
def pad():
    count = lambda seeds: (None, f"{seeds.sum()} painted")
    return Sketchpad(grey, count, pens=["wall"], seeds=start, brush=1)
"""


@chromium_only
def test_boards_never_mix_and_new_seeds_from_python_win(lab, driver):
    def painted():
        return [Board(notebook, *place).settle() for place in [(1, 0), (1, 1), (2, 0)]]

    with lab.open(driver, "pads.ipynb", PADS, "display(pad(), pad())", "pad()") as notebook:
        notebook.run_all()
        Board(notebook, 1, 1).drag((0.5, 0.5))
        expected = ["0 painted", "1 painted", "0 painted"]
        assert painted() == expected
        notebook.reload()  # this notebook is trusted, so its boards come back alive
        assert painted() == expected
        notebook.run_all()
        assert painted() == expected
        notebook.evaluate("None", after="start[0, :7] = 1")
        notebook.run(1)
        assert painted() == ["7 painted", "7 painted", "0 painted"]

        # Under Binder's settings, it is closing a notebook that frees its memory.
        notebook.command("docmanager:save")
        notebook.script("panel.close()")
        count = """const {kernels} = jupyterapp.serviceManager;
            await kernels.refreshRunning();
            return kernels.runningCount"""
        until(lambda: notebook.script(count) == 0, "the kernel to stop")


# Each widget's script takes longer to load than the two seconds that anywidget allows.
SLOW_SCRIPTS = """const {URL, Blob} = window, make = URL.createObjectURL;
    const pause = "await new Promise(resolve => setTimeout(resolve, 2500));";
    window.slowed = 0;
    URL.createObjectURL = blob => {
        if (blob.type !== "text/javascript") return make(blob);
        window.slowed++;
        return make(new Blob([pause, blob], {type: blob.type}));
    }"""
FILM = """
from segcore.widgets import Replay
film = Replay(None, [grey] * 5, frame=0)
film.frame = 2
film
"""


def test_widgets_work_on_a_computer_too_slow_for_anywidget(lab, driver):
    def frame():
        player = output_of(notebook, 2, "segcore-player")
        return notebook.script("return args[0].frame", player)

    with lab.open(driver, "slow.ipynb", PADS, "pad()", FILM) as notebook:
        notebook.script(SLOW_SCRIPTS)
        notebook.run_all()
        board = Board(notebook, 1)
        board.drag((0.5, 0.5))
        board.says("1 painted")
        until(lambda: frame() == 2, "what Python sent meanwhile")
        notebook.evaluate("None", after="film.frame = 4")
        until(lambda: frame() == 4, "what Python sends later")
        assert notebook.script("return window.slowed") == 2
