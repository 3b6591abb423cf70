"""Figures and checks for lesson 07, label propagation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from scipy import sparse
from scipy.spatial import KDTree

from segcore.graphs import adjacency, squared_distances
from segcore.propagation import normalized
from segcore.samples import Sample

from .exercises import Mistake, exercise, expect, expect_close
from .figures import COLORS, figure, heatmap, overlay, panels, picture


class Crowd(NamedTuple):
    """A small graph, laid out in the plane."""

    places: np.ndarray  # (nodes, 2): x and y
    weights: sparse.csr_array
    sides: np.ndarray  # each node's moon, 0 or 1
    seeds: list[int]  # one node of each moon
    star: int


def two_moons(count: int = 45) -> Crowd:
    """Two interlocking arcs of `count` nodes, with one weak edge between them."""
    along = np.arange(count)
    angle, radius = np.pi * along / (count - 1), 1 + 0.11 * (along % 3 - 1)
    upper = np.column_stack([np.cos(angle), np.sin(angle)]) * radius[:, None]
    places = np.vstack([upper, (1, 0.35) - upper])
    places += np.random.default_rng(0).normal(0, 0.015, places.shape)
    edges = KDTree(places).query_pairs(0.33, output_type="ndarray")
    weights = np.exp(-squared_distances(places, edges) / (2 * 0.2**2))
    bridge = [count // 2 - 1, count]
    graph = adjacency(np.vstack([edges, bridge]), np.append(weights, 0.002), len(places))
    return Crowd(places, graph, np.arange(2).repeat(count), [25, count + 22], count + 1)


# Figures.


def draw_crowd(ax: Axes, crowd: Crowd, **colors: object) -> PathCollection:
    edges = sparse.triu(crowd.weights).tocoo()
    ends = crowd.places[np.column_stack([edges.row, edges.col])]
    ax.add_collection(LineCollection(list(ends), colors="0.6", linewidths=0.4 + edges.data))
    sizes = np.full(len(crowd.places), 24)
    sizes[crowd.seeds] = 130
    style: dict = {"edgecolors": "0.25", "linewidths": 0.5, "zorder": 2, **colors}
    drawn = ax.scatter(crowd.places[:, 0], crowd.places[:, 1], sizes, **style)
    x, y = crowd.places[crowd.star]
    ax.plot(x, y, "*", markersize=21, markerfacecolor="none", markeredgecolor="black")
    ax.set_aspect("equal")
    ax.set_axis_off()
    return drawn


def network(crowd: Crowd, moments: Mapping[str, np.ndarray]) -> Figure:
    """The crowd, coloured by each table of scores in turn."""
    fig, axes = figure(len(moments), height=2.2 if len(moments) > 1 else 3.4, squeeze=False)
    for ax, (title, scores) in zip(axes.flat, moments.items(), strict=True):
        draw_crowd(ax, crowd, c=[COLORS[row.argmax()] if row.any() else "white" for row in scores])
        ax.set_title(title)
    return fig


def _by_beta(curves: Mapping[float, Sequence[float]], xlabel: str, ylabel: str) -> Figure:
    fig, ax = figure()
    for beta, curve in curves.items():
        ax.semilogy(curve, label=f"β = {beta}")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend()
    return fig


def convergence(gaps: Mapping[float, Sequence[float]]) -> Figure:
    return _by_beta(gaps, "round", "distance from the closed form")


def fading(tails: Mapping[float, Sequence[float]]) -> Figure:
    return _by_beta(tails, "nodes from the seed, $k$", "score $F_k$")


def footprints(crowd: Crowd, seen: np.ndarray, walked: np.ndarray, solved: np.ndarray) -> Figure:
    fig, (left, right) = figure(2, width_ratios=(2, 1))
    drawn = draw_crowd(left, crowd, c=np.maximum(seen, 1e-4), norm=LogNorm(1e-4, 10))
    fig.colorbar(drawn, label="visits by an average walker", shrink=0.8)
    for shift, name, scores, color in (-0.2, "walkers", walked, "0.7"), (0.2, "$F$", solved, "0.2"):
        bars = right.bar(np.arange(2) + shift, scores, 0.4, color=color, label=name)
        right.bar_label(bars, fmt="%.4f", fontsize=8)
    right.set(xticks=[0, 1], xticklabels=["blue", "orange"], ylabel="the star's score")
    right.legend(loc="upper left")
    return fig


def shares_along_a_chain(curves: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    fig, axes = figure(2, height=2.9, sharey=True)
    for ax, (title, (share, chance)) in zip(axes, curves.items(), strict=True):
        ax.axhline(0.5, color="0.8", linewidth=1)
        ax.plot(share, color=COLORS[1], label="propagation")
        ax.plot(chance, "--", color="0.3", label="random walker")
        ax.set(title=title, xlabel="node")
    axes[0].set_ylabel("orange's share of the scores")
    axes[0].legend()
    return fig


def _powers(scores: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """log₁₀ F on the pixels: (H, W, 2)."""
    return np.log10(np.maximum(scores[: shape[0] * shape[1]], 1e-300)).reshape(*shape[:2], 2)


def score_maps(scores: np.ndarray, result: np.ndarray) -> Figure:
    fig, axes = figure(3, height=2.2)
    powers = _powers(scores, result.shape)
    heatmap(axes[0], powers[..., 0], "background", vmin=-40, vmax=0)
    heatmap(axes[1], powers[..., 1], "object", r"$\log_{10} F$", vmin=-40, vmax=0)
    picture(axes[2], result, "the higher score")
    return fig


def evidence(scores: np.ndarray, result: np.ndarray) -> Figure:
    """The labels, above the ratio of the two scores."""
    fig, (top, bottom) = figure(1, 2, height=2.4, width=4.4)
    ratio = np.diff(_powers(scores, result.shape))[..., 0]
    picture(top, result)
    limit = np.percentile(abs(ratio), 95)
    label = r"$\log_{10}$ (object / background)"
    heatmap(bottom, ratio, "", label, cmap="RdBu_r", vmin=-limit, vmax=limit)
    return fig


def disagreements(sample: Sample, results: Mapping[str, np.ndarray]) -> Figure:
    """Each result, in red where it differs from the first."""
    exact = next(iter(results.values()))
    pictures = {}
    for name, labels in results.items():
        pictures[name] = overlay(sample.image, exact, sample.seeds, outline=False)
        pictures[name][labels != exact] = 255, 0, 0
    return panels(pictures)


def grid_of(pictures: Iterable[Mapping[str, np.ndarray]], columns: int) -> Figure:
    """Like `panels`, but titles may repeat."""
    titled = [item for one in pictures for item in one.items()]
    fig, axes = figure(columns, len(titled) // columns, height=2.4)
    for ax, (title, image) in zip(axes.flat, titled, strict=True):
        picture(ax, image, title)
    return fig


# Checks.


@exercise(
    Mistake("np.sqrt(np.outer(degrees, degrees))", "degrees[:, None]", "symmetric"),
    Mistake("np.sqrt(np.outer(degrees, degrees))", "np.outer(degrees, degrees)", "square root"),
    Mistake("weights.sum(axis=1)", "(weights > 0).sum(axis=1)", "sum of"),
)
def check_normalized(answer: Callable[[np.ndarray], np.ndarray]) -> str:
    weights = np.array([[0, 1, 3, 0], [1, 0, 2, 0], [3, 2, 0, 4], [0, 0, 4, 0.0]])
    got = np.asarray(answer(weights.copy()))
    expect(got.shape == weights.shape, f"S should have W's shape, (4, 4), not {got.shape}.")
    expect(np.allclose(got, got.T), "S should be symmetric: divide by both ends' degrees.")
    advice = "A degree is the sum of a row of W. Divide by the square root of two degrees' product."
    expect_close(got, normalized(sparse.csr_array(weights)).toarray(), "S", advice)
    return "Scaling all of W leaves S as it is. Only how edges compare with those nearby matters."


@exercise(
    Mistake("fade_per_node = 0.5", "fade_per_node = 0.8", "both neighbours"),
    Mistake("fade_per_node = 0.5", "fade_per_node = 2", "grow"),
    Mistake("0.5**100", "0.5 / 100", "100 times"),
)
def check_fading(fade_per_node: float, left_after_100: float) -> str:
    expect(fade_per_node < 1, "With that r the scores would not fade, and may even grow.")
    expect(
        abs(fade_per_node - 0.5) < 0.005,
        "A node hears both neighbours: put 1, r and r² in place of the three scores, and solve.",
    )
    expect(0.7 < left_after_100 / 0.5**100 < 1.4, "The score is multiplied by r, 100 times over.")
    return "And 100 pixels is not far, in a photo."


@exercise(
    Mistake("1e-6 * updated", "1e-12", "far from the seeds"),
    Mistake("1e-6 * updated", "1e-6 * updated.max()", "far from the seeds"),
)
def check_settled(settled: Callable[[sparse.csr_array, np.ndarray, float], np.ndarray]) -> str:
    similarity = normalized(sparse.diags_array([np.ones(299)] * 2, offsets=[-1, 1]).tocsr())
    sources = np.zeros((300, 2))
    sources[0, 0] = sources[-1, 1] = 1
    want = np.linalg.solve(np.eye(300) - 0.77 * similarity.toarray(), sources)
    got = np.asarray(settled(similarity, sources, 0.77))
    expect(got.shape == want.shape, "Return the scores, in the shape of `sources`.")
    wrong = ~np.isclose(got.max(axis=1), want.max(axis=1), rtol=0.05, atol=0)
    expect(
        not wrong.any(),
        f"On a chain of 300 nodes with a seed at each end, {wrong.sum()} nodes far from the seeds "
        f"are wrong. The middle one scores {got[150].max():.1g}, not {want[150].max():.1g}.",
    )
    return "When only ratios matter, only a relative error is a fair test."
