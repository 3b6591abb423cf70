"""Large images are segmented at a reduced size, and only the boundary is redrawn at full size."""

import math

import numpy as np
from PIL import Image
from scipy import ndimage

from segcore.jit import kernel

WORKING_PIXELS = 400_000
REACH = 2  # how many working pixels away from the boundary a label may still change


def working_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """The image's own shape, or the largest like it with at most `WORKING_PIXELS`."""
    factor = min(1.0, math.sqrt(WORKING_PIXELS / (shape[0] * shape[1])))
    height, width = (min(max(int(side * factor), 1), WORKING_PIXELS) for side in shape[:2])
    return height, width


def reduce_image(image: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Average an RGB image down to `shape`, as a new array."""
    return np.array(Image.fromarray(image).resize(shape[::-1], Image.Resampling.BOX))


def reduce_seeds(seeds: np.ndarray, ids: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Seeds of `shape`, in which the i-th of the sorted `ids` is numbered i + 1.

    Every seed marks the cell that it falls in, so thin strokes survive. Where labels share a
    cell, the one with the fewest seeds wins.
    """
    seeded = np.flatnonzero(seeds != 0)
    numbers = np.searchsorted(ids, seeds.ravel()[seeded]).astype(np.uint8)
    reduced = np.zeros(shape, np.int32)
    if shape == seeds.shape:
        reduced.ravel()[seeded] = numbers + 1
        return reduced
    rows, columns = _cells(seeds.shape[0], shape[0]), _cells(seeds.shape[1], shape[1])
    for number in np.argsort(-np.bincount(numbers), kind="stable"):
        row, column = np.divmod(seeded[numbers == number], seeds.shape[1])
        reduced[rows[row], columns[column]] = number + 1
    return reduced


def resample(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """(H, W, d) values at another size, as float32: averaged going down, interpolated going up."""
    method = Image.Resampling.BOX if shape[0] <= len(values) else Image.Resampling.BILINEAR
    planes = np.moveaxis(values.astype(np.float32, copy=False), 2, 0)
    resized = (Image.fromarray(plane).resize((shape[1], shape[0]), method) for plane in planes)
    return np.dstack([np.asarray(plane) for plane in resized])


def enlarge(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Give each pixel of `shape` the value of the cell that it falls in."""
    wide = values.take(_cells(shape[1], values.shape[1]), axis=1)
    return wide.take(_cells(shape[0], values.shape[0]), axis=0)


def refine(labels: np.ndarray, reduced: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Enlarge the labels of the `reduced` image, so that they follow the full image's edges.

    Near a boundary, the cells round a pixel vote, weighted by nearness and by likeness of
    colour: joint bilateral upsampling (Kopf et al., 2007).
    """
    size = 2 * REACH + 1
    mixed = ndimage.maximum_filter(labels, size) != ndimage.minimum_filter(labels, size)
    refined = _vote(np.ascontiguousarray(labels, np.int32), mixed, reduced, image)
    _despeckle(refined)
    return refined


def _cells(pixels: int, cells: int) -> np.ndarray:
    return (2 * np.arange(pixels) + 1) * cells // (2 * pixels)


@kernel
def _vote(
    labels: np.ndarray, mixed: np.ndarray, reduced: np.ndarray, image: np.ndarray
) -> np.ndarray:
    (height, width), (rows, columns) = image.shape[:2], labels.shape
    refined, votes = np.empty((height, width), np.int32), np.zeros(labels.max() + 1)
    for row in range(height):
        y = (row + 0.5) * rows / height
        for column in range(width):
            x = (column + 0.5) * columns / width
            refined[row, column] = labels[int(y), int(x)]
            if not mixed[int(y), int(x)]:
                continue
            votes[:] = 0
            for i in range(max(int(y) - REACH, 0), min(int(y) + REACH + 1, rows)):
                for j in range(max(int(x) - REACH, 0), min(int(x) + REACH + 1, columns)):
                    unlike = 0.0
                    for channel in range(3):
                        unlike += (1.0 * image[row, column, channel] - reduced[i, j, channel]) ** 2
                    far = (i + 0.5 - y) ** 2 + (j + 0.5 - x) ** 2
                    # Heavy tails, so that some cell counts however unlike they all are.
                    votes[labels[i, j]] += 1 / ((1 + far) * (1 + unlike / 100) ** 2)
            refined[row, column] = votes.argmax()
    return refined


@kernel
def _despeckle(labels: np.ndarray) -> None:
    """Noise flips lone pixels: give them the label that seven of their neighbours share."""
    for row in range(1, labels.shape[0] - 1):
        for column in range(1, labels.shape[1] - 1):
            for other in (
                labels[row, column - 1],
                labels[row, column + 1],
                labels[row - 1, column],
            ):
                if other != labels[row, column]:
                    around = labels[row - 1 : row + 2, column - 1 : column + 2]
                    if np.count_nonzero(around == other) >= 7:
                        labels[row, column] = other
