import numpy as np

from segcore import METHODS, samples, segment
from segcore.palette import PALETTE
from segcore.widgets.viewport import Viewport
from tests.browser.lab import until


def labels_shown(board):
    """The label whose colour each overlay pixel has in the page, or 0 where it is clear."""
    overlay = board.pixels().astype(int)
    differences = np.abs(overlay[:, :, None, :3] - PALETTE).max(axis=3)
    return np.where(differences.min(axis=2) <= 3, differences.argmin(axis=2) + 1, 0)


def test_two_drags_segment_the_photo_with_each_method(lab):
    with lab.open("00_start_here.ipynb") as notebook:
        notebook.run_all()
        board = notebook.widget(kind="scribbler")
        until(lambda: labels_shown(board).all(), "the starter strokes' overlay")
        board.press("Clear")
        until(lambda: not board.pixels().any(), "a clear overlay")

        board.pen(0)
        board.drag((0.05, 0.9), (0.05, 0.08), (0.3, 0.02), (0.9, 0.05), (0.93, 0.9))
        board.says("second label")
        board.pen(1)
        board.drag((0.4, 0.1), (0.48, 0.35), (0.42, 0.62), (0.25, 0.7), (0.55, 0.85))
        board.says("Segmented in")

        seeds = np.array(notebook.evaluate("board.seeds.tolist()"))
        photo = samples.load("coffee").image
        for method in METHODS:
            board.choose("method", method.replace("_", " "))
            expected = Viewport(seeds.shape).sample(segment(photo, seeds, method).labels)
            until(lambda: np.array_equal(labels_shown(board), expected), method)  # noqa: B023
            # Away from the strokes: the table at the bottom right, and the coffee in the cup.
            assert (expected[-10, -10], expected[150, 285]) == (1, 2)
