"""SLIC superpixels (Achanta et al.): k-means in colour and position, searched locally."""

import numpy as np

from segcore.graphs import squared_distances, touching
from segcore.jit import kernel
from segcore.kmeans import group_means
from segcore.pieces import connected_pieces, find_root


def slic(lab: np.ndarray, count: int, compactness: float = 10.0, steps: int = 4) -> np.ndarray:
    """About `count` connected superpixels of an (H, W, d) image, such as Lab, numbered from 0.

    Being one grid spacing from a centre costs as much as differing by `compactness` in colour.
    """
    clusters = local_kmeans(lab, count, compactness, steps)
    return _without_crumbs(lab, clusters, smallest=clusters.size / (clusters.max() + 1) / 4)


def local_kmeans(lab: np.ndarray, count: int, compactness: float, steps: int) -> np.ndarray:
    """SLIC's clusters, numbered from 0, before they are made connected."""
    if lab.ndim != 3:
        raise ValueError(f"slic needs an (H, W, d) image, such as Lab, not {lab.shape}")
    height, width = lab.shape[:2]
    rows = int(np.clip(round((count * height / width) ** 0.5), 1, min(count, height)))
    columns = int(np.clip(round(count / rows), 1, width))
    # By the pixels' centres, so that a mirrored image gets the mirrored grid.
    down = (2 * np.arange(height) + 1) * rows // (2 * height)
    across = (2 * np.arange(width) + 1) * columns // (2 * width)
    grid = np.add.outer(down * columns, across).astype(np.int32)
    spacing = max(height / rows, width / columns)
    # As a tuple, they tell the compiler how many there are.
    planes = tuple(np.ascontiguousarray(np.moveaxis(lab, 2, 0), np.float32))
    for _ in range(steps):
        _assign(planes, _centres(planes, grid, rows * columns), spacing, compactness, grid)
    return (np.cumsum(np.bincount(grid.ravel()) > 0, dtype=np.int32) - 1).take(grid)


def region_means(values: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """(regions, d): the mean of (H, W, d) values over each region."""
    flat = np.ascontiguousarray(values, np.float32).reshape(regions.size, values.shape[2])
    return group_means(flat, regions.ravel(), int(regions.max()) + 1)[0].astype(np.float32)


def region_centres(regions: np.ndarray) -> np.ndarray:
    """(regions, 2): the mean row and column of each region."""
    return _centres((np.zeros(regions.shape, np.float32),), regions, int(regions.max()) + 1)[:, 1:3]


@kernel
def _centres(planes: tuple[np.ndarray, ...], clusters: np.ndarray, count: int) -> np.ndarray:
    """Each cluster's size, then its mean row, column and channels."""
    centres = np.zeros((count, 3 + len(planes)), np.float32)
    for row in range(clusters.shape[0]):
        for column in range(clusters.shape[1]):
            cluster = clusters[row, column]
            centres[cluster, 0] += 1
            centres[cluster, 1] += row
            centres[cluster, 2] += column
            for channel in range(len(planes)):
                centres[cluster, 3 + channel] += planes[channel][row, column]
    for cluster in range(count):
        for axis in range(1, centres.shape[1]):
            centres[cluster, axis] /= max(centres[cluster, 0], 1)
    return centres


@kernel
def _assign(
    planes: tuple[np.ndarray, ...],
    centres: np.ndarray,
    reach: float,
    compactness: float,
    clusters: np.ndarray,
) -> None:
    """Give each pixel to the nearest centre within reach."""
    height, width = clusters.shape
    least = np.full((height, width), np.inf, np.float32)
    stiffness = np.float32((compactness / reach) ** 2)
    for cluster in range(len(centres)):
        centre = centres[cluster].copy()
        size, y, x = centre[:3]
        if size == 0:
            continue
        # Unsigned indices cannot wrap round, so the compiler can vectorise the inner loop.
        left, right = np.uint32(max(np.ceil(x - reach), 0)), np.uint32(min(x + reach + 1, width))
        for row in range(
            np.uint32(max(np.ceil(y - reach), 0)), np.uint32(min(y + reach + 1, height))
        ):
            for column in range(left, right):
                distance = stiffness * ((np.float32(row) - y) ** 2 + (np.float32(column) - x) ** 2)
                for channel in range(len(planes)):
                    distance += (planes[channel][row, column] - centre[3 + channel]) ** 2
                nearer = distance < least[row, column]
                clusters[row, column] = cluster if nearer else clusters[row, column]
                least[row, column] = min(distance, least[row, column])


def _without_crumbs(lab: np.ndarray, clusters: np.ndarray, smallest: float) -> np.ndarray:
    """Split clusters into connected pieces, and join small ones to their likest neighbour."""
    pieces = connected_pieces(clusters, diagonal=False)
    edges, _ = touching(pieces)
    edges = edges[np.argsort(squared_distances(region_means(lab, pieces), edges), kind="stable")]
    roots = _join_small(edges, np.bincount(pieces.ravel()), smallest)
    return np.unique(roots, return_inverse=True)[1].astype(np.int32)[pieces]


@kernel
def _join_small(edges: np.ndarray, sizes: np.ndarray, smallest: float) -> np.ndarray:
    parent = np.arange(len(sizes))
    for edge in range(len(edges)):
        first, second = find_root(parent, edges[edge, 0]), find_root(parent, edges[edge, 1])
        if first != second and min(sizes[first], sizes[second]) < smallest:
            parent[second] = first
            sizes[first] += sizes[second]
    for piece in range(len(sizes)):
        parent[piece] = find_root(parent, piece)
    return parent
