"""Minimise E(f) = Σ_p cost[p, f_p] + Σ_(p,q) w_pq [f_p ≠ f_q] on any graph, by max-flow."""

import maxflow
import numpy as np

FORBIDDEN = 1e9  # a cost that no node will pay; expansions leave such nodes out of the graph


def energy(labels: np.ndarray, costs: np.ndarray, edges: np.ndarray, weights: np.ndarray) -> float:
    """E(f), for labels that index the columns of (nodes, labels) costs."""
    cut = labels[edges[:, 0]] != labels[edges[:, 1]]
    return float(costs[np.arange(len(labels)), labels].sum() + weights[cut].sum())


def minimize(costs: np.ndarray, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each node's column of `costs`: exact for two labels, by α-expansion for more.

    α-expansion (Boykov, Veksler and Zabih, 2001) ends within twice the least energy.
    """
    if not (np.isfinite(costs).all() and np.isfinite(weights).all()):
        raise ValueError("costs and weights must be finite")  # max-flow would accept NaN silently
    count = costs.shape[1]
    if count == 2:
        return min_cut(costs[:, 1] - costs[:, 0], edges, weights).astype(np.intp)
    labels = costs.argmin(axis=1)
    least, alpha, failures = energy(labels, costs, edges, weights), 0, 0
    while failures < count:
        moved = expand(labels, alpha, costs, edges, weights)
        lowered = energy(moved, costs, edges, weights) if (moved != labels).any() else least
        failures += 1
        if lowered < least:
            labels, least, failures = moved, lowered, 1  # α itself has nothing left to gain
        alpha = (alpha + 1) % count
    return labels


def expand(
    labels: np.ndarray, alpha: int, costs: np.ndarray, edges: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The best labelling in which every node keeps its label or switches to α."""
    free = (labels != alpha) & (costs[:, alpha] < FORBIDDEN)
    involved = np.flatnonzero(free[edges[:, 0]] | free[edges[:, 1]])
    edges, weights = edges[involved], weights[involved]
    now = weights * (labels[edges[:, 0]] != labels[edges[:, 1]])  # what each edge costs at present
    inner = free[edges[:, 0]] & free[edges[:, 1]]

    switching = costs[:, alpha] - costs[np.arange(len(labels)), labels]
    for end, other in (edges.T, edges.T[::-1]):
        # If both ends switch, the edge costs nothing: each end is credited with half the saving.
        change = np.where(inner, -now / 2, weights * (labels[other] != alpha) - now)
        switching = switching + np.bincount(end, change, len(labels))
    node = np.cumsum(free) - 1
    moved = labels.copy()
    switched = min_cut(switching[free], node[edges[inner]], (weights - now / 2)[inner])
    moved[np.flatnonzero(free)[switched]] = alpha
    return moved


def min_cut(sink_cost: np.ndarray, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The nodes to put on the sink's side, for `sink_cost` each plus the weights of cut edges."""
    if len(edges) == 0:
        return sink_cost < 0
    graph = maxflow.GraphFloat(len(sink_cost), len(edges))
    nodes = graph.add_nodes(len(sink_cost))
    graph.add_edges(edges[:, 0], edges[:, 1], weights, weights)
    graph.add_grid_tedges(nodes, np.maximum(sink_cost, 0), np.maximum(-sink_cost, 0))
    graph.maxflow()
    return graph.get_grid_segments(nodes)
