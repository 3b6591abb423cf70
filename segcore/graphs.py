"""Graphs as (m, 2) arrays of edges, each edge listed once."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from segcore.jit import kernel


def grid_edges(shape: tuple[int, ...]) -> np.ndarray:
    """Each pixel, by its flat index, with its right and its lower neighbour."""
    index = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape[:2])
    first = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    second = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    return np.column_stack([first, second])


def touching(regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of regions that share a border, and each border's length in pixel sides."""
    pairs = regions.ravel()[border_edges(regions)]
    return distinct(pairs)


def nearest_edges(points: np.ndarray, count: int) -> np.ndarray:
    """Each of (n, d) points with its `count` nearest others."""
    ranks = np.arange(1, min(count + 1, len(points)) + 1)
    nearest = KDTree(points).query(points, ranks)[1]
    pairs = np.column_stack([np.arange(len(points)).repeat(len(ranks)), nearest.ravel()])
    return distinct(pairs[pairs[:, 0] != pairs[:, 1]])[0]


def adjacency(edges: np.ndarray, weights: np.ndarray, nodes: int) -> sparse.csr_array:
    """The symmetric weight matrix W. The weights of a repeated edge add up."""
    half = sparse.csr_array((weights, (edges[:, 0], edges[:, 1])), shape=(nodes, nodes))
    return half + half.T


@kernel
def squared_distances(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """‖x_i - x_j‖² along each edge, for (n, d) points."""
    distances = np.zeros(len(edges))
    for edge in range(len(edges)):
        first, second = edges[edge, 0], edges[edge, 1]
        for axis in range(points.shape[1]):
            distances[edge] += (points[first, axis] - points[second, axis]) ** 2
    return distances


def border_edges(regions: np.ndarray) -> np.ndarray:
    """The grid edges whose two pixels lie in different regions."""
    width = regions.shape[1]
    flat = regions.ravel()
    left = np.flatnonzero(flat[:-1] != flat[1:])
    left = left[left % width != width - 1]
    upper = np.flatnonzero(flat[:-width] != flat[width:])
    first, second = np.concatenate([left, upper]), np.concatenate([left + 1, upper + width])
    return np.column_stack([first, second]).astype(np.int32)


def distinct(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct unordered pairs, and how often each occurs."""
    first, second = pairs.T.astype(np.int64)
    keys = np.minimum(first, second) << 32 | np.maximum(first, second)
    keys, repeats = np.unique(keys, return_counts=True)
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32), repeats
