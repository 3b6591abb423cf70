"""Yuan's graph: the pixels, and above them several layers of superpixels."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from segcore.graphs import adjacency, grid_edges, squared_distances, touching
from segcore.superpixels import region_means


def layered_graph(
    features: np.ndarray, layers: Sequence[np.ndarray], alpha: float = 0.12, sigma: float = 2.0
) -> sparse.csr_array:
    """W over the pixels, in reading order, and then each layer's superpixels."""
    points = [features.reshape(-1, features.shape[2])]
    within, between = [grid_edges(features.shape)], []
    for regions in layers:
        offset = sum(map(len, points))
        within.append(touching(regions)[0] + offset)
        between.append(np.column_stack([np.arange(regions.size), regions.ravel() + offset]))
        points.append(region_means(features, regions))
    nodes, edges = np.concatenate(points), np.concatenate(within + between).astype(np.int32)
    weights = np.exp(-squared_distances(nodes, edges) / (2 * sigma**2)) + 1e-30
    weights[: sum(map(len, within))] *= alpha
    return adjacency(edges, weights, len(nodes))
