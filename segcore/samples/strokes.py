"""Write strokes as a few points, and get a seed array."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Line = Sequence[tuple[float, float]]


def draw_strokes(
    shape: tuple[int, ...],
    strokes: Mapping[int, Sequence[Line]],
    radius: int = 3,
    smooth: bool = False,
) -> NDArray[np.integer]:
    """Turn ``{label: [line, ...]}`` into seeds for an image of this shape.

    A line is a list of (x, y) points, as read off a figure's axes; one point is a dab.
    Strokes are ``2 * radius + 1`` pixels wide, and later ones cover earlier ones.
    With ``smooth``, a line curves through its points as if drawn by hand.

    >>> draw_strokes((2, 4), {1: [[(0, 0), (2, 0)]], 2: [[(3, 1)]]}, radius=0).tolist()
    [[1, 1, 1, 0], [0, 0, 0, 2]]
    """
    if min(strokes, default=0) < 0 or radius < 0:
        raise ValueError("Labels and the radius cannot be negative.")
    layer = Image.new("L" if max(strokes, default=0) <= 255 else "I", (shape[1], shape[0]))
    pen = ImageDraw.Draw(layer)
    for label, lines in strokes.items():
        for line in lines:
            points = np.asarray(line, float)
            if points.ndim != 2 or points.shape[1] != 2:
                raise ValueError(
                    f"Label {label} needs a list of lines, each a list of (x, y) points, "
                    f"such as [[(10, 20), (50, 20)]]; one of its lines is {line!r}."
                )
            path = np.rint(_curve_through(points) if smooth else points).tolist()
            pen.line(path, fill=int(label), width=2 * radius + 1)
            for x, y in path:  # round ends and joints
                pen.point((x, y), fill=int(label))
                pen.circle((x, y), radius, fill=int(label))
    return np.array(layer)


def _curve_through(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Halve every segment three times by the four-point rule, which keeps the given points."""
    for _ in range(3):
        padded = np.pad(points, ((1, 1), (0, 0)), mode="edge")
        middles = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        points = np.insert(points, np.arange(1, len(points)), middles, axis=0)
    return points
