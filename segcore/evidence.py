"""What the seeds say about each superpixel. Every function gives one column a label."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.special import softmax

from segcore.graphs import adjacency, nearest_edges, squared_distances
from segcore.layers import IMAGE_SPAN
from segcore.mixtures import Mixtures, log_speeds
from segcore.propagation import random_walker
from segcore.regions import Regions, relative


def similarity_graph(regions: Regions, looks: np.ndarray, touch: float = 1.0) -> sparse.csr_array:
    """W over regions that touch, times `touch`, and over each region's nine look-alikes."""
    count, edges = len(looks), regions.edges
    step = relative(np.sqrt(squared_distances(looks, edges)))
    # A step that is an edge in a smooth sky is nothing in foliage, so judge it by its neighbours.
    usual = np.bincount(edges.ravel(), step.repeat(2)) / np.bincount(edges.ravel())
    step = 2 * step / (1 + usual[edges].mean(axis=1))
    alike = nearest_edges(np.hstack([looks, IMAGE_SPAN * regions.centres]), 9)
    jump = relative(np.sqrt(squared_distances(looks, alike)))
    weights = [touch * regions.lengths * (np.exp(-4 * step) + 1e-3), 0.2 * np.exp(-3 * jump)]
    return adjacency(np.concatenate([edges, alike]), np.concatenate(weights), count)


def walk_chances(
    graph: sparse.csr_array, shares: np.ndarray, exits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chance that a random walk ends on each label's seeds, and that it leaves the image.

    `exits` weighs each region's edge to one more node, the world outside.
    """
    outside = sparse.csr_array(exits[None])
    graph = sparse.block_array([[graph, outside.T], [outside, None]], format="csr")
    seeds = np.pad(shares, (0, 1))
    seeds[-1, -1] = 1
    chances = random_walker(graph, seeds)[:-1]
    return chances[:, :-1], chances[:, -1:]


def frame_owner(regions: Regions, chances: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """How likely each label is to be the background; no label is told that it is.

    The background is where walks from the image's frame end, and its strokes lie far apart.
    """
    held = chances[regions.on_frame].mean(axis=0)
    scatters = [np.cov(regions.centres[share > 0].T, bias=True) for share in shares.T]
    spread = np.sqrt(np.linalg.det(np.array(scatters) + 0.06**2 * np.eye(2)))
    return softmax(7 * np.log(held + 1e-9) + np.log(spread))


def color_chances(mixtures: Mixtures, points: np.ndarray) -> np.ndarray:
    """Each label's posterior at (..., d) points. Points unlike every label get even odds."""
    outlier = -5.0 * points.shape[-1]
    densities = np.exp(np.maximum(log_speeds(mixtures, points), outlier))
    return densities / densities.sum(axis=-1, keepdims=True)


def geodesic_distances(regions: Regions, chances: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The cost of the best path from each label's seeds: fast marching's idea, on the graph.

    A path is nearly free where the label's colours are likely, and dear where they are not.
    """
    distances = []
    for chance, share in zip(chances.T, shares.T, strict=True):
        unlikely = 1 - chance[regions.edges].mean(axis=1)
        costs = unlikely**4 + 0.02 * regions.contrast**2 + 0.005
        graph = adjacency(regions.edges, costs, len(chance))
        distances.append(dijkstra(graph, indices=np.flatnonzero(share), min_only=True))
    return np.column_stack(distances)


def linear_probe(looks: np.ndarray, shares: np.ndarray, ridge: float = 50.0) -> np.ndarray:
    """A ridge regression from looks to labels, in which every label's seeds weigh the same."""
    weights = (shares / shares.sum(axis=0)).mean(axis=1)
    centred = looks - weights @ looks
    weighted = centred.T * weights
    slopes = np.linalg.solve(weighted @ centred + ridge * np.eye(looks.shape[1]), weighted @ shares)
    return (centred @ slopes).clip(-0.5, 0.5)


def islands(regions: Regions, chosen: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """True for the label of each piece that touches neither its own seeds nor the frame.

    The label that holds most of the frame is exempt: an object may have holes.
    """
    joined = regions.edges[chosen[regions.edges[:, 0]] == chosen[regions.edges[:, 1]]]
    _, piece = connected_components(adjacency(joined, np.ones(len(joined)), len(chosen)))
    own = chosen[:, None] == np.arange(shares.shape[1])
    anchored = np.bincount(piece, shares[own] + regions.on_frame)[piece] > 0
    background = np.bincount(chosen[regions.on_frame]).argmax()
    return own & (~anchored & (chosen != background))[:, None]


def log_chance(chances: np.ndarray, doubt: float = 0.02) -> np.ndarray:
    """The logarithm, bounded below so that no one term can overrule all the others."""
    return np.log(chances + doubt)
