"""What `combined` knows about an image before any stroke: a graph of superpixels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from segcore.graphs import adjacency, nearest_edges, squared_distances
from segcore.pixel_cut import typical
from segcore.propagation import absorbing_solver, normalized
from segcore.region_cut import Borders
from segcore.superpixels import region_centres

LOOKALIKES = 9  # how many superpixels each is joined to, besides those that it touches
IMAGE_SPAN = 60.0  # in the search for them, crossing the image counts as this much colour
JUMP = 0.3  # the weight of an edge to a perfect look-alike, beside 1 for a neighbour
FALLOFF = 3.3  # a typical step in colour divides a weight by e to this power
LEAK = 0.00025  # the weight left across the strongest edge, which keeps the graph connected
CONTACT = 1.3  # the power of a border's length: a chance contact counts for little
EXIT, SHORT = 0.055, 0.003  # a short walk's weights of leaving by the frame, and of giving up
AROUND = 12  # superpixels: about the two rings round a pixel
BETA = 0.99  # β: on so few nodes, labels can afford to spread far
TOUCH = 0.1  # the weight in propagation of a neighbour, beside a look-alike


class Regions(NamedTuple):
    """Superpixels as a graph."""

    centres: np.ndarray  # (n, 2), on a scale where the image has area 1
    around: np.ndarray  # (n, AROUND): the nearest to each, itself included
    on_frame: np.ndarray  # (n,) booleans
    escape: np.ndarray  # (n,): the probability that a short walk leaves by the frame
    solve: Callable[..., np.ndarray]  # `absorbing_solver`, over neighbours and look-alikes


def region_graph(index: np.ndarray, borders: Borders, descriptors: np.ndarray) -> Regions:
    """The graph of the (H, W) superpixels `index`, each described by a row of `descriptors`."""
    count, edges = len(descriptors), borders.edges
    centres = region_centres(index) / index.size**0.5
    around = KDTree(centres).query(centres, np.arange(min(AROUND, count)) + 1)[1].astype(np.int32)
    on_frame = np.zeros(count, bool)
    on_frame[index[[0, -1]]] = on_frame[index[:, [0, -1]]] = True

    steps = _relative_steps(descriptors, edges)
    # A step that is an edge in a smooth sky is nothing in foliage, so judge it by its neighbours.
    usual = np.bincount(edges.ravel(), steps.repeat(2)) / np.bincount(edges.ravel())
    touching = np.exp(-FALLOFF * 2 * steps / (1 + usual[edges].mean(axis=1))) + LEAK
    alike = nearest_edges(np.hstack([descriptors, IMAGE_SPAN * centres]), LOOKALIKES)
    jumping = JUMP * np.exp(-FALLOFF * _relative_steps(descriptors, alike))
    weights = adjacency(edges, borders.lengths**CONTACT * touching, count)
    weights += adjacency(alike, jumping, count)
    solve = absorbing_solver(sparse.diags_array(weights.sum(axis=1)) - weights)
    escape = solve(EXIT * on_frame + SHORT, EXIT * on_frame).clip(0, 1)
    return Regions(centres, around, on_frame, escape, solve)


def propagation_system(
    descriptors: np.ndarray, centres: np.ndarray, borders: Borders
) -> sparse.sparray:
    """I - βS, on a graph that is mostly of look-alikes."""
    count = len(descriptors)
    alike = nearest_edges(np.hstack([descriptors, IMAGE_SPAN * centres]), LOOKALIKES)
    weights = sum(
        adjacency(
            edges, scale * (np.exp(-FALLOFF * _relative_steps(descriptors, edges)) + LEAK), count
        )
        for edges, scale in ((alike, 1.0), (borders.edges, TOUCH))
    )
    return sparse.eye_array(count) - BETA * normalized(weights)


def _relative_steps(descriptors: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """In units of the typical one, so that a dull image acts like a vivid one."""
    steps = np.sqrt(squared_distances(descriptors, edges))
    return steps / typical(steps)
