"""The check for the first notebook's practice exercise."""

from collections.abc import Callable

import numpy as np

from .exercises import Mistake, exercise, expect_close


@exercise(
    Mistake(".mean()", ".sum()", "Divide"),
    Mistake("labels == label", "labels == 2", "whichever label"),
)
def check_share(share: Callable[[np.ndarray, int], float]) -> str:
    labels = np.array([[1, 1, 1, 2], [1, 1, 2, 2]])
    advice = "Divide the count by the number of pixels."
    expect_close(share(labels, 2), 3 / 8, "The share of a label on 3 pixels in 8", advice)
    advice = "It must work for whichever label is given."
    expect_close(share(labels, 1), 5 / 8, "The share of a label on 5 pixels in 8", advice)
    return "Now try it on your own strokes: `my_share(board.result.labels, 2)`."
