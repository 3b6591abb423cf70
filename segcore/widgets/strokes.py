"""Strokes as seeds, with undo and redo. Nothing here needs a browser."""

import zlib
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from segcore.checks import check_seeds

UNDO_STEPS = 1000
ERASER = 0

Box = tuple[slice, slice]


class _Edit(NamedTuple):
    """Old XOR new seeds inside a box, compressed: one patch both undoes and redoes."""

    box: Box
    difference: bytes


class Strokes:
    """An (H, W) array of label ids that is painted on, 0 meaning unlabelled."""

    def __init__(self, seeds: np.ndarray, highest_label: int = 0) -> None:
        dtype = np.min_scalar_type(max(int(seeds.max()), highest_label))
        self.seeds = seeds.astype(dtype, order="C")
        self._done: deque[_Edit] = deque(maxlen=UNDO_STEPS)
        self._undone: deque[_Edit] = deque()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def paint(self, points: ArrayLike, label: int, radius: float) -> None:
        """Give `label` to each pixel within `radius` of the path through `points`.

        Points are (row, column) and may lie outside the image. Label 0 erases.
        """
        path = np.asarray(points, dtype=float)
        if path.shape[1:] != (2,) or not np.isfinite(path).all():
            raise ValueError("A stroke is a list of one or more finite (row, column) points.")
        # Half a pixel is the thinnest line that has no gaps.
        radius = max(radius, 0.5)
        painted = self.seeds.copy()
        for start, end in _short_segments(path):
            box = _box_around(np.array([start, end]), radius, painted.shape)
            painted[box][_distance_to_segment(box, start, end) <= radius + 1e-9] = label
        self._change(painted, _box_around(path, radius, painted.shape))

    def clear(self) -> None:
        """Remove every seed, as one step that can be undone."""
        self._change(np.zeros_like(self.seeds), np.s_[:, :])

    def undo(self) -> None:
        self._replay(self._done, self._undone)

    def redo(self) -> None:
        self._replay(self._undone, self._done)

    def _change(self, seeds: np.ndarray, box: Box) -> None:
        difference = self.seeds[box] ^ seeds[box]
        if difference.any():
            self._done.append(_Edit(box, zlib.compress(difference.tobytes(), 1)))
            self._undone.clear()
            # Replaced, never written to, so another thread can go on reading the old array.
            self.seeds = seeds

    def _replay(self, source: deque[_Edit], target: deque[_Edit]) -> None:
        if source:
            edit = source.pop()
            seeds = self.seeds.copy()
            patch = seeds[edit.box]
            difference = np.frombuffer(zlib.decompress(edit.difference), seeds.dtype)
            patch ^= difference.reshape(patch.shape)
            target.append(edit)
            self.seeds = seeds


def seeds_for(image: np.ndarray, seeds: ArrayLike | None) -> np.ndarray:
    """The caller's seeds, checked, or none at all."""
    shape = image.shape[:2]
    return np.zeros(shape, np.uint8) if seeds is None else check_seeds(seeds, shape)


def labels_in(seeds: np.ndarray) -> list[int]:
    """The ids that `seeds` uses, in order."""
    return np.unique(seeds[seeds > 0]).tolist()


def _short_segments(path: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The path in pieces, so that a long diagonal does not visit its whole bounding box."""
    for start, end in pairwise([path[0], *path]):
        pieces = 1 + int(np.hypot(*(end - start)) // 128)
        yield from pairwise(np.linspace(start, end, pieces + 1))


def _box_around(points: np.ndarray, margin: float, shape: tuple[int, ...]) -> Box:
    top, left = np.clip(np.floor(points.min(axis=0) - margin), 0, shape).astype(int)
    bottom, right = np.clip(np.ceil(points.max(axis=0) + margin) + 1, 0, shape).astype(int)
    return slice(top, bottom), slice(left, right)


def _distance_to_segment(box: Box, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    rows, columns = np.ogrid[box]
    y, x = rows - start[0], columns - start[1]
    dy, dx = end - start
    along = np.clip((y * dy + x * dx) / max(dy**2 + dx**2, 1e-12), 0, 1)
    return np.hypot(y - along * dy, x - along * dx)
