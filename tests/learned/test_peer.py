"""Segment Anything as the benchmarks' peer, with made-up masks."""

import numpy as np
import pytest

pytest.importorskip("tqdm", reason="needs the benchmarks extra")

from benchmarks.clicks import BACKGROUND, OBJECT, clicked
from benchmarks.sam import ClickedSegmentAnything
from segcore import learned
from segcore.learned.prompts import INSIDE, OUTSIDE, Answer


def test_each_click_is_one_point_and_comes_with_the_last_mask(monkeypatch):
    asked = []

    def ask(points, last):
        asked.append(([(int(50 * y), int(80 * x), kind) for y, x, kind in points], set(last.flat)))
        return Answer(np.arange(4.0).repeat(64).reshape(4, 8, 8), np.ones(4))

    monkeypatch.setattr(learned, "mask_decoder", lambda _: ask)
    solve, nothing = (
        ClickedSegmentAnything(np.zeros((50, 80, 3), np.uint8)),
        np.zeros((50, 80), int),
    )
    seeds = np.pad(nothing[1:-1, 1:-1], 1, constant_values=BACKGROUND)
    for centre, label in ((20, 30), OBJECT), ((22, 36), OBJECT), ((26, 38), BACKGROUND):
        solve(seeds := clicked(seeds, centre, label))
    solve(clicked(nothing, (9, 9), OBJECT))
    points = [(20, 30, INSIDE), (22, 36, INSIDE), (26, 38, OUTSIDE)]
    assert asked == [
        (points[:1], set()),
        (points[:2], {learned.WHOLE}),
        (points, {0}),
        ([(9, 9, INSIDE)], set()),
    ]
