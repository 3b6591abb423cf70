"""Minimise E(f) = Σ_p cost[p, f_p] + Σ_(p,q) w_pq [f_p ≠ f_q] on any graph, by max-flow."""

import maxflow
import numpy as np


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
        return _min_cut(costs[:, 1] - costs[:, 0], edges, weights, weights).astype(np.intp)
    labels = costs.argmin(axis=1)
    least, alpha, failures = energy(labels, costs, edges, weights), 0, 0
    while failures < count:
        moved = expand(labels, alpha, costs, edges, weights)
        lowered = energy(moved, costs, edges, weights)
        failures += 1
        if lowered < least:
            labels, least, failures = moved, lowered, 1  # α itself has nothing left to gain
        alpha = (alpha + 1) % count
    return labels


def expand(
    labels: np.ndarray, alpha: int, costs: np.ndarray, edges: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The best labelling in which every node keeps its label or switches to α."""
    nodes = len(labels)
    first, second = labels[edges[:, 0]], labels[edges[:, 1]]
    # What an edge costs if neither end switches, only the first, or only the second.
    neither = weights * (first != second)
    only_first, only_second = weights * (second != alpha), weights * (first != alpha)
    # Switching both costs 0. Half of that saving goes to each end, and the edge holds the rest.
    switching = costs[:, alpha] - costs[np.arange(nodes), labels]
    switching = switching - np.bincount(edges.ravel(), (neither / 2).repeat(2), nodes)
    forward, backward = only_second - neither / 2, only_first - neither / 2
    # An end that is α already makes one capacity negative, which is a cost on the other end.
    shift = np.minimum(forward, 0) - np.minimum(backward, 0)
    switching += np.bincount(edges[:, 1], shift, nodes) - np.bincount(edges[:, 0], shift, nodes)
    return np.where(_min_cut(switching, edges, forward - shift, backward + shift), alpha, labels)


def _min_cut(
    sink_cost: np.ndarray, edges: np.ndarray, forward: np.ndarray, backward: np.ndarray
) -> np.ndarray:
    """True on the sink's side. An edge costs `forward` if only its second end is there."""
    if len(edges) == 0:
        return sink_cost < 0
    graph = maxflow.GraphFloat(len(sink_cost), len(edges))
    nodes = graph.add_nodes(len(sink_cost))
    graph.add_edges(edges[:, 0], edges[:, 1], forward, backward)
    graph.add_grid_tedges(nodes, np.maximum(sink_cost, 0), np.maximum(-sink_cost, 0))
    graph.maxflow()
    return graph.get_grid_segments(nodes)
