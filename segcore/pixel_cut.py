"""Graph cuts on the pixel grid, with a boundary that is cheap along the image's edges."""

from collections.abc import Callable

import numpy as np

from segcore.cut import FORBIDDEN, minimize
from segcore.jit import kernel
from segcore.kmeans import thinned

# Right, down and the two diagonals: with their opposites, all eight neighbours.
DIRECTIONS = np.array([[0, 1], [1, 0], [1, 1], [1, -1]])
GLARING = 20.0  # times the median step: a speck or a slab, which must not dull the other edges
_SAMPLE = 20_011  # values enough for a median; a prime, so that they fall in no pattern


def typical(steps: np.ndarray, power: int = 1) -> float:
    """The mean of colour differences to this `power`, but for glaring ones. Always above 0."""
    median = np.median(thinned(steps.ravel(), _SAMPLE)) if steps.size else 0.0
    usual = steps <= GLARING**power * max(float(median), 1.0)  # 1 is the least visible step
    return max(float(np.vdot(steps, usual)) / max(int(np.count_nonzero(usual)), 1), 1e-3**power)


def boundary_weights(features: np.ndarray) -> np.ndarray:
    """(H, W, 4): exp(-‖Δ‖² / 2⟨‖Δ‖²⟩) / distance, towards each of `DIRECTIONS`; 0 off the image."""
    contrast = _contrast(np.ascontiguousarray(features, np.float32))
    weights = np.exp(contrast * np.float32(-0.5 / typical(contrast[contrast < np.inf], power=2)))
    weights[..., 2:] *= np.float32(0.5**0.5)
    return weights


def cut_pixels(
    costs: np.ndarray,
    boundary: np.ndarray,
    labels: np.ndarray,
    smoothness: float,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Fill in the pixels where `labels` is 0, minimising costs + smoothness × boundary.

    The other pixels keep their labels, 1..L. `costs` is (free pixels, L), in reading order.
    `start` is as for `minimize`.
    """
    free = labels == 0
    if labels.shape != boundary.shape[:2] or len(costs) != np.count_nonzero(free):
        raise ValueError("costs need one row for each free pixel, and boundary the labels' shape")
    if labels.max() > costs.shape[1]:
        raise ValueError("costs need one column for each label")
    filled = labels.astype(np.int32, order="C")
    edges, weights, pull = _free_graph(boundary, filled, *costs.shape)
    filled[free] = 1 + minimize(costs - smoothness * pull, edges, smoothness * weights, start)
    return filled


def cut_band(
    costs: Callable[[np.ndarray], np.ndarray],
    boundary: np.ndarray,
    labels: np.ndarray,
    seeds: np.ndarray,
    radius: int,
    smoothness: float,
    lead: float = np.inf,
) -> np.ndarray:
    """Redraw rough (H, W) labels, 1..L, within `radius` of their boundaries. Seeds keep theirs.

    `costs` is called with the band, as a mask, and gives (its pixels, L) in reading order. A pixel
    can take only a label that lies within `radius` of it. One whose own label is cheaper than any
    other by `lead` keeps it, which makes the graph smaller.
    """
    labels = np.where(seeds > 0, seeds, labels).astype(np.int32, order="C")
    near = _labels_near(labels, radius)
    band = (near.sum(axis=0, dtype=np.uint8) > 1) & (seeds == 0)
    pixels = np.flatnonzero(band)
    if len(pixels) == 0:
        return labels
    # Twice, so that the pull of fixed neighbours cannot bring a label back within bounds.
    allowed = near.reshape(len(near), -1).take(pixels, axis=1)
    limited = np.where(allowed, costs(band).T[: len(near)], 2 * FORBIDDEN)
    own = limited[labels.take(pixels) - 1, np.arange(len(pixels))]
    doubtful = (limited <= own + min(lead, FORBIDDEN)).sum(axis=0, dtype=np.uint8) > 1
    band.put(pixels, doubtful)
    limited = limited.compress(doubtful, axis=1).T
    return cut_pixels(limited, boundary, labels * ~band, smoothness, start=labels[band] - 1)


@kernel
def _labels_near(labels: np.ndarray, radius: int) -> np.ndarray:
    """(L, H, W): True within `radius` rows and columns of each label's boundary pixels."""
    height, width = labels.shape
    near = np.zeros((labels.max(), height, width), np.bool_)
    for row in range(height):
        for column in range(width):
            label = labels[row, column]
            if (
                label != labels[max(row - 1, 0), column]
                or label != labels[min(row + 1, height - 1), column]
                or label != labels[row, max(column - 1, 0)]
                or label != labels[row, min(column + 1, width - 1)]
            ):
                rows = slice(max(row - radius, 0), row + radius + 1)
                near[label - 1, rows, max(column - radius, 0) : column + radius + 1] = True
    return near


@kernel
def _contrast(features: np.ndarray) -> np.ndarray:
    height, width, channels = features.shape
    contrast = np.full((height, width, 4), np.inf, np.float32)
    for row in range(height):
        for column in range(width):
            for direction in range(4):
                y, x = row + DIRECTIONS[direction, 0], column + DIRECTIONS[direction, 1]
                if y < height and 0 <= x < width:
                    total = 0.0
                    for channel in range(channels):
                        total += (features[row, column, channel] - features[y, x, channel]) ** 2
                    contrast[row, column, direction] = total
    return contrast


@kernel
def _free_graph(
    boundary: np.ndarray, labels: np.ndarray, nodes: int, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The edges between free pixels. An edge to a fixed pixel becomes a pull to its label."""
    height, width = labels.shape
    node = (np.cumsum(labels.ravel() == 0) - 1).reshape(height, width)
    edges, weights = np.empty((4 * nodes, 2), np.int32), np.empty(4 * nodes)
    pull, size = np.zeros((nodes, count)), 0
    for row in range(height):
        for column in range(width):
            if labels[row, column] != 0:
                continue
            for direction in range(4):
                for sign in (1, -1):
                    y = row + sign * DIRECTIONS[direction, 0]
                    x = column + sign * DIRECTIONS[direction, 1]
                    if not (0 <= y < height and 0 <= x < width):
                        continue
                    weight = boundary[(row, column, direction) if sign > 0 else (y, x, direction)]
                    if labels[y, x] != 0:
                        pull[node[row, column], labels[y, x] - 1] += weight
                    elif sign > 0:
                        edges[size, 0], edges[size, 1] = node[row, column], node[y, x]
                        weights[size] = weight
                        size += 1
    return edges[:size], weights[:size], pull
