"""Graph cuts on the pixel grid, with a boundary that is cheap along the image's edges."""

import numpy as np

from segcore.cut import minimize
from segcore.jit import kernel

# Right, down and the two diagonals: with their opposites, all eight neighbours.
DIRECTIONS = np.array([[0, 1], [1, 0], [1, 1], [1, -1]])


def boundary_weights(features: np.ndarray) -> np.ndarray:
    """(H, W, 4): exp(-‖Δ‖² / 2⟨‖Δ‖²⟩) / distance, towards each of `DIRECTIONS`; 0 off the image."""
    contrast = _contrast(np.ascontiguousarray(features, np.float32))
    inside = contrast < np.inf
    typical = float(contrast.sum(where=inside)) / max(int(np.count_nonzero(inside)), 1)
    weights = np.exp(contrast * np.float32(-0.5 / max(typical, 1e-6)))
    weights[..., 2:] *= np.float32(0.5**0.5)
    return weights


def cut_pixels(
    costs: np.ndarray, boundary: np.ndarray, labels: np.ndarray, smoothness: float
) -> np.ndarray:
    """Fill in the pixels where `labels` is 0, minimising costs + smoothness × boundary.

    The other pixels keep their labels, 1..L. `costs` is (free pixels, L), in reading order.
    """
    free = labels == 0
    if labels.shape != boundary.shape[:2] or len(costs) != np.count_nonzero(free):
        raise ValueError("costs need one row for each free pixel, and boundary the labels' shape")
    if labels.max() > costs.shape[1]:
        raise ValueError("costs need one column for each label")
    filled = labels.astype(np.int32, order="C")
    edges, weights, pull = _free_graph(boundary, filled, *costs.shape)
    filled[free] = 1 + minimize(costs - smoothness * pull, edges, smoothness * weights)
    return filled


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
