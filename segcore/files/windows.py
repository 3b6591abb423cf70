"""Extremes over square windows, in a few passes over the picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def window_max(values: NDArray[Any], radius: int) -> NDArray[Any]:
    """The largest value within this many rows and columns; for a mask, its dilation."""
    result = values.copy()
    for lines in (result, result.swapaxes(0, 1)):
        reached = 0
        while reached < radius:
            shift = min(reached + 1, radius - reached)
            np.maximum(lines[shift:], lines[:-shift], out=lines[shift:])
            np.maximum(lines[:-shift], lines[shift:], out=lines[:-shift])
            reached += shift
    return result


def window_min(values: NDArray[Any], radius: int) -> NDArray[Any]:
    """The same for the smallest unsigned value; for a mask, its erosion."""
    return ~window_max(~values, radius)
