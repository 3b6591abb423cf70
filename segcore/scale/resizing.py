"""Images, seeds and labels at another size."""

import math

import numpy as np
from PIL import Image

from segcore.jit import kernel

WORKING_PIXELS = 400_000  # as many as a method can label between two strokes of the brush


def working_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """The image's own shape, or the largest like it with at most `WORKING_PIXELS`."""
    factor = min(1.0, math.sqrt(WORKING_PIXELS / (shape[0] * shape[1])))
    height, width = (min(max(int(side * factor), 1), WORKING_PIXELS) for side in shape[:2])
    return height, width


def reduce_image(image: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Average 8-bit RGB or float32 channels down to `shape`."""
    if image.shape[:2] == shape:
        return image
    if image.dtype != np.uint8:
        return resample(image, shape)
    return np.array(Image.fromarray(image).resize((shape[1], shape[0]), Image.Resampling.BOX))


def reduce_seeds(seeds: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Numbered seeds at `shape`, as a new array.

    Every seed marks the cell that it falls in, so thin strokes survive. Where labels share a
    cell, the one with the fewest seeds wins.
    """
    if shape == seeds.shape:
        return seeds.copy()
    reduced = np.zeros(shape, seeds.dtype)
    rows, columns = cells(seeds.shape[0], shape[0]), cells(seeds.shape[1], shape[1])
    _mark_cells(reduced, np.ascontiguousarray(seeds), rows, columns)
    return reduced


def seed_colors(reduced: np.ndarray, image: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """A reduced image, in which each cell that holds seeds has their mean colour for its own."""
    colors = reduced.astype(np.float32)
    rows, columns = cells(len(image), len(reduced)), cells(image.shape[1], reduced.shape[1])
    _average_seeds(colors, np.ascontiguousarray(image), np.ascontiguousarray(seeds), rows, columns)
    return colors.round().astype(np.uint8) if reduced.dtype == np.uint8 else colors


def without_gaps(seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers in use, and int32 seeds that count 1, 2, ... though a label has dropped out."""
    used = np.bincount(seeds[seeds != 0]) > 0
    return np.flatnonzero(used), np.cumsum(used, dtype=np.int32).take(seeds)


def resample(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """(H, W, d) values at another size, as float32: averaged going down, interpolated going up."""
    method = Image.Resampling.BOX if shape[0] <= len(values) else Image.Resampling.BILINEAR
    planes = np.moveaxis(values.astype(np.float32, copy=False), 2, 0)
    resized = (Image.fromarray(plane).resize((shape[1], shape[0]), method) for plane in planes)
    return np.dstack([np.asarray(plane) for plane in resized])


def enlarge(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Give each pixel of `shape` the value of the cell that it falls in."""
    if values.shape[:2] == shape[:2]:
        return values
    wide = values.take(cells(shape[1], values.shape[1]), axis=1)
    return wide.take(cells(shape[0], values.shape[0]), axis=0)


def cells(pixels: int, count: int) -> np.ndarray:
    """Which of `count` cells along an axis each pixel's centre falls in."""
    return (2 * np.arange(pixels) + 1) * count // (2 * pixels)


@kernel
def _mark_cells(
    reduced: np.ndarray, seeds: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    counts = np.zeros(int(seeds.max()) + 1, np.int64)
    for number in seeds.flat:
        if number:
            counts[number] += 1
    for row, i in enumerate(rows):
        for column, j in enumerate(columns):
            number = seeds[row, column]
            if number and (reduced[i, j] == 0 or counts[number] < counts[reduced[i, j]]):
                reduced[i, j] = number


@kernel
def _average_seeds(
    colors: np.ndarray, image: np.ndarray, seeds: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    counts = np.zeros(colors.shape[:2], np.int32)
    for row, i in enumerate(rows):
        for column, j in enumerate(columns):
            if seeds[row, column]:
                counts[i, j] += 1
                for channel in range(colors.shape[2]):
                    change = image[row, column, channel] - colors[i, j, channel]
                    colors[i, j, channel] += change / counts[i, j]
