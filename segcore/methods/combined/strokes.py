"""From seeds back to the strokes that the pointer made."""

import numpy as np
from scipy import ndimage

from segcore.jit import kernel
from segcore.pieces import connected_pieces

WIDEST = 16.0  # a brush's radius in pixels; deeper seeds were filled in, and their rim is meant
DAB = 0.06  # of the image's side: a stroke this short is a dab


@kernel
def medial_axes(seeds: np.ndarray) -> np.ndarray:
    """The seeds without their rims, which are those with a neighbour well deeper in the stroke.

    A wide brush's rim often spills over an edge, and its path seldom does.
    """
    height, width = seeds.shape
    rows, columns = np.divmod(np.flatnonzero(seeds), width)
    depth = np.full(seeds.shape, WIDEST, np.float32)
    # The chamfer distance to the stroke's edge: one sweep down the image, and one back up.
    for sweep in (1, -1):
        for row, column in zip(rows[::sweep], columns[::sweep]):  # noqa: B905  # numba
            for y in range(max(row - 1, 0), min(row + 2, height)):
                for x in range(max(column - 1, 0), min(column + 2, width)):
                    before = depth[y, x] if seeds[y, x] == seeds[row, column] else 0.0
                    step = 1.0 if y == row or x == column else 2**0.5
                    depth[row, column] = min(depth[row, column], before + step)
    axes, filled = seeds.copy(), np.zeros(seeds.max() + 1, np.bool_)
    for row, column in zip(rows, columns):  # noqa: B905
        filled[seeds[row, column]] |= depth[row, column] == WIDEST
    for row, column in zip(rows, columns):  # noqa: B905
        if filled[seeds[row, column]]:
            continue
        for y in range(max(row - 1, 0), min(row + 2, height)):
            for x in range(max(column - 1, 0), min(column + 2, width)):
                if seeds[y, x] == seeds[row, column] and depth[y, x] > depth[row, column] + 0.5:
                    axes[row, column] = 0
    return axes


def separate_strokes(seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(H, W) numbers for the connected strokes; and which are dabs, in a label with longer ones."""
    strokes = connected_pieces(seeds, diagonal=True)
    boxes = ndimage.find_objects(strokes + 1)
    short = np.array([max(strokes[box].shape) < DAB * seeds.size**0.5 for box in boxes])
    owners, seeded = np.zeros(len(boxes), int), np.flatnonzero(seeds > 0)
    owners[strokes.take(seeded)] = seeds.take(seeded)
    return strokes, short & (owners > 0) & np.isin(owners, owners[~short])
