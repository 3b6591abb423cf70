"""The part of a large image that the strokes are about."""

import math
from typing import NamedTuple

import numpy as np

MARGIN = 0.2  # of the marks' longer side, all round: an object is larger than its strokes
SMALLEST = 384  # pixels a side; in less, a method has too little to go on
LARGEST_SHARE = 1 / 4  # of the image; a larger window would not even double the resolution
FRINGE = MARGIN / (1 + 2 * MARGIN)  # the same margin, as a share of the window
STEPS = 16  # sides snap to about this many a window, so most new strokes leave it as it is


class Window(NamedTuple):
    """Rows `top` to `bottom` and columns `left` to `right`, the ends left out."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def scaled(self, old: tuple[int, ...], new: tuple[int, ...]) -> "Window":
        """What covers this window, once its image is resized from one shape to another."""
        top, left = self.top * new[0] // old[0], self.left * new[1] // old[1]
        bottom, right = self.bottom * new[0] / old[0], self.right * new[1] / old[1]
        return Window(top, left, math.ceil(bottom), math.ceil(right))

    def grown(self, rows: int, columns: int, shape: tuple[int, ...]) -> "Window":
        """With a margin on every side, as far as an image of this shape allows."""
        top, left = max(self.top - rows, 0), max(self.left - columns, 0)
        bottom, right = min(self.bottom + rows, shape[0]), min(self.right + columns, shape[1])
        return Window(top, left, bottom, right)

    def within(self, outer: "Window") -> "Window":
        """Counted from the corner of an outer window."""
        return Window(*(side - corner for side, corner in zip(self, outer[:2] * 2, strict=True)))

    def core(self, shape: tuple[int, ...]) -> "Window":
        """Without the fringe where the image goes on, which a method saw out of context."""
        rows, columns = (int(FRINGE * side) for side in self.shape)
        moves = zip(self, (rows, columns, -rows, -columns), whole(shape), strict=True)
        return Window(*(side + move * (side != limit) for side, move, limit in moves))

    def sides(self, values: np.ndarray, shape: tuple[int, ...]) -> list[np.ndarray]:
        """Views of the outermost of this window's `values`, wherever the image goes on."""
        sides = values[0], values[:, 0], values[-1], values[:, -1]
        return [side for side, a, b in zip(sides, self, whole(shape), strict=True) if a != b]


def whole(shape: tuple[int, ...]) -> Window:
    return Window(0, 0, shape[0], shape[1])


def window_round(marks: np.ndarray) -> Window | None:
    """A window round the nonzero `marks`, unless it would be too large to help."""
    shape = marks.shape
    rows, columns = (np.flatnonzero(marks.max(axis=axis)).tolist() for axis in (1, 0))
    if not rows:
        return None
    box = Window(rows[0], columns[0], rows[-1] + 1, columns[-1] + 1)
    margins = (max(int(MARGIN * max(box.shape)), (SMALLEST - side) // 2) for side in box.shape)
    box = box.grown(next(margins), next(margins), shape)
    step = 2 ** int(math.log2(max(*box.shape, STEPS) / STEPS))
    top, left, bottom, right = (side // step * step for side in box)
    window = Window(top, left, min(bottom + step, shape[0]), min(right + step, shape[1]))
    return window if math.prod(window.shape) <= LARGEST_SHARE * shape[0] * shape[1] else None
