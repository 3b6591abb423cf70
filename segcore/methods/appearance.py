"""What a pixel looks like, wherever it is: its colour, its contrast, and any line through it."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from segcore.jit import kernel
from segcore.kmeans import thinned
from segcore.scale import resample
from segcore.texture import ridges

KNEE = 60.0  # in Lab, from the median: past this, ratios of brightness count, not differences
RIDGE_KNEE = 0.16  # the same for ridges, so that a faint, thin one is like a bold one
CELL, SURROUND = 16, 7  # the median of 7 × 7 cells of 16 pixels shows how a place is lit
SAMPLE = 10_007  # pixels enough for a statistic; a prime, so that they fall in no pattern


class Appearance(NamedTuple):
    """The makings of each pixel's features, which all at once would be several times the size."""

    colors: np.ndarray  # (H, W, own), compressed
    context: np.ndarray  # (H/2, W/2, own + 2): the lighting and the ridges, which are smooth
    extras: np.ndarray  # (H, W, any): texture or learned features

    @classmethod
    def of(cls, features: np.ndarray, own: int) -> "Appearance":
        """From (H, W, d) features, the first `own` of them the pixel's own."""
        colors = np.ascontiguousarray(features[..., :own], np.float32)
        medians = np.median(thinned(colors.reshape(-1, own), SAMPLE), axis=0)
        colors = _compressed(colors, medians, KNEE)
        half, grid = (tuple(-(-side // step) for side in colors.shape[:2]) for step in (2, CELL))
        small = resample(colors, half)
        lighting = ndimage.median_filter(resample(small, grid), SURROUND, axes=(0, 1))
        lighting = resample(lighting, half)
        # Lines are sought in the mix of channels that has the most contrast.
        contrast = np.subtract(*(thinned(v.reshape(-1, own), SAMPLE) for v in (small, lighting)))
        axis = np.linalg.eigh(contrast.T @ contrast)[1][:, -1]
        lines = _compressed(ridges(small @ axis), np.zeros(2, np.float32), RIDGE_KNEE)
        return cls(colors, np.dstack([lighting, lines]), features[..., own:].astype(np.float32))

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(..., d) features: colour, the same less the lighting, two ridges, and the extras."""
        rows, columns = np.broadcast_arrays(rows, columns)
        return _features(*self, rows.flatten(), columns.flatten()).reshape(*rows.shape, -1)


@kernel
def _compressed(values: np.ndarray, centres: np.ndarray, knee: float) -> np.ndarray:
    """Each channel from its centre: linear up to the knee, and logarithmic past it."""
    compressed = np.empty_like(values)
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            for channel, centre in enumerate(centres):
                x = values[row, column, channel] - centre
                if abs(x) > knee:
                    x = math.copysign(knee * (1 + math.log(np.float32(abs(x) / knee))), x)
                compressed[row, column, channel] = x
    return compressed


@kernel
def _features(
    colors: np.ndarray, context: np.ndarray, extras: np.ndarray, ys: np.ndarray, xs: np.ndarray
) -> np.ndarray:
    height, width, own = colors.shape
    features = np.empty((len(ys), 2 * own + 2 + extras.shape[2]), np.float32)
    for index in range(len(ys)):
        row, column = int(ys[index]), int(xs[index])
        # Unsigned indices spare the kernel a check for negative ones.
        y, x = np.uint32(row), np.uint32(column)
        up, down = np.uint32(max(row - 1, 0)), np.uint32(min(row + 1, height - 1))
        left, right = np.uint32(max(column - 1, 0)), np.uint32(min(column + 1, width - 1))
        # Bilinear: a pixel lies a quarter of the way from its own cell to the next.
        i, j = y >> 1, x >> 1
        k, m = (down if y & 1 else up) >> 1, (right if x & 1 else left) >> 1
        for c in range(own + 2):
            beside = context[k, j, c] + context[i, m, c]
            features[index, own + c] = (9 * context[i, j, c] + 3 * beside + context[k, m, c]) / 16
        for c in range(own):
            around = (
                colors[up, x, c] + colors[down, x, c] + colors[y, left, c] + colors[y, right, c]
            )
            features[index, c] = (around + 2 * colors[y, x, c]) / 6  # against noise
            features[index, own + c] = features[index, c] - features[index, own + c]
        for c in range(extras.shape[2]):
            features[index, 2 * own + 2 + c] = extras[y, x, c]
    return features
